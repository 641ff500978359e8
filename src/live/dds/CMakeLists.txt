option(HADLEY_ROS "Offer --ros, if Fast DDS is installed" ON)
if(HADLEY_ROS)
  # Its name changed with version 3.
  find_package(fastdds 3 QUIET)
  if(NOT fastdds_FOUND)
    find_package(fastrtps 2.6 QUIET)
  endif()
  if(NOT fastdds_FOUND AND NOT fastrtps_FOUND)
    message(WARNING "Building without --ros: install libfastrtps-dev or libfastdds-dev to have it, or give "
                    "-DHADLEY_ROS=OFF to silence this.")
  endif()
endif()

find_package(OpenSSL QUIET COMPONENTS Crypto)
hadley_library(PUBLIC hadley_session PRIVATE hadley_server)
if(fastdds_FOUND OR fastrtps_FOUND)
  target_link_libraries(hadley_dds PRIVATE $<IF:$<BOOL:${fastdds_FOUND}>,fastdds,fastrtps> OpenSSL::Crypto)
else()
  set_target_properties(hadley_dds PROPERTIES SOURCES absent/node.cpp)
endif()
# The kernel does most of the work here.
target_compile_options(hadley_dds PRIVATE -O1 $<$<CXX_COMPILER_ID:Clang>:-Wno-inconsistent-missing-override>)
