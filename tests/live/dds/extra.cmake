get_target_property(dds_sources hadley_dds SOURCES)
if(dds_sources MATCHES absent)
  set_target_properties(dds_test PROPERTIES SOURCES "${CMAKE_CURRENT_LIST_DIR}/absent/node_test.cpp")
endif()
