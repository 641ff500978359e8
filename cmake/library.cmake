# libhadley, its headers, and the CMake package that finds them: find_package(hadley), then hadley::hadley.
include(CMakePackageConfigHelpers)

# The rooms that the public headers declare go in whole, and the rest as far as those use them.
add_library(hadley_shared SHARED)
foreach(room api core messages publish)
  target_sources(hadley_shared PRIVATE $<TARGET_OBJECTS:hadley_${room}>)
endforeach()
set_target_properties(hadley_shared PROPERTIES OUTPUT_NAME hadley EXPORT_NAME hadley VERSION ${PROJECT_VERSION}
                                               SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
target_link_libraries(hadley_shared PRIVATE hadley_publish INTERFACE Eigen3::Eigen fmt::fmt)
target_compile_features(hadley_shared INTERFACE cxx_std_20)
# Or a program built for AVX would lay out the states differently.
target_compile_definitions(hadley_shared INTERFACE EIGEN_MAX_STATIC_ALIGN_BYTES=16)
add_dependencies(product hadley_shared)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/hadley)
install(TARGETS hadley_shared EXPORT hadley INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT hadley NAMESPACE hadley:: FILE hadley-targets.cmake DESTINATION ${package})
# A program for an earlier release builds with this one, though it must be built again.
write_basic_package_version_file(hadley-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/hadley-config.cmake ${PROJECT_BINARY_DIR}/hadley-config-version.cmake DESTINATION ${package})

install(CODE "set(ROOT \"${PROJECT_SOURCE_DIR}\")\nset(OUT \"${PROJECT_BINARY_DIR}/include/hadley\")")
install(SCRIPT cmake/public_headers.cmake)
install(DIRECTORY ${PROJECT_BINARY_DIR}/include/hadley DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
