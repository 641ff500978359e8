hadley_library(PUBLIC hadley_publish hadley_report hadley_terrain_io)

# All sources and built-in files, but for the folders that cannot change the result of a headless run.
file(GLOB_RECURSE physics CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/src/*.[ch]pp ${PROJECT_SOURCE_DIR}/assets/*.toml)
list(FILTER physics EXCLUDE REGEX "^src/(live|tools|analysis/(dataset|inspect|trials))/|/(capture|devices|input)/")
list(TRANSFORM physics PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE physics_paths)
set(digest ${CMAKE_CURRENT_BINARY_DIR}/physics_digest.cpp)
add_custom_command(OUTPUT ${digest} DEPENDS ${physics_paths} VERBATIM COMMENT "Digesting the physics"
                   COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${physics}" -DOUT=${digest}
                           -P ${PROJECT_SOURCE_DIR}/cmake/source_digest.cmake)
target_sources(hadley_sweep PRIVATE ${digest})
set_source_files_properties(${digest} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
