find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

include_directories(. ${HADLEY_TEST_WINGS})

# For support/bags.hpp and support/zips.hpp.
find_package(zstd REQUIRED)
add_library(test_archives INTERFACE)
target_link_libraries(test_archives INTERFACE zstd::libzstd_shared ${LZ4_LIBRARY} ${ZIP_LIBRARY})

# tests/WING/ROOM/*.cpp tests src/WING/ROOM, and links that library with all that it uses.
foreach(path IN LISTS HADLEY_ROOMS)
  cmake_path(GET path FILENAME room)
  file(GLOB sources CONFIGURE_DEPENDS ${path}/*.cpp)
  if(NOT sources)
    continue()
  endif()
  add_executable(${room}_test ${sources})
  set_target_properties(${room}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_options(${room}_test PRIVATE -O1)
  target_compile_definitions(${room}_test PRIVATE HADLEY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${room}_test PRIVATE hadley_${room} GTest::gmock GTest::gtest_main rapidcheck)
  # A room whose tests need more names it here.
  include(${path}/extra.cmake OPTIONAL)
  gtest_discover_tests(${room}_test TEST_PREFIX ${room}. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT 600)
endforeach()

add_subdirectory(fuzz)

# tests/cli/test_*.py use the built program as a person would. Only through `discover` can a whole module be skipped.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
# Where ./test puts Gymnasium.
set(conda_packages ${PROJECT_BINARY_DIR}/conda/packages)
file(GLOB modules CONFIGURE_DEPENDS cli/test_*.py)
foreach(module IN LISTS modules)
  cmake_path(GET module STEM name)
  add_test(NAME cli.${name} COMMAND Python3::Interpreter -B -m unittest discover -v -p ${name}.py
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
  set_tests_properties(cli.${name} PROPERTIES TIMEOUT 1200 ENVIRONMENT
    "HADLEY=$<TARGET_FILE:hadley>;HADLEY_SANITIZE=${HADLEY_SANITIZE};PYTHONPATH=${conda_packages}")
endforeach()

# tests/python/test_*.py use the package and its examples.
if(NOT TARGET hadley_python)
  return()
endif()
set(interpreter Python3::Interpreter)
if(HADLEY_SANITIZE)
  find_package(Python3 REQUIRED COMPONENTS Interpreter Development.Embed)
  set(interpreter sanitized_python)
  add_executable(${interpreter} python/interpreter.cpp)
  target_link_libraries(${interpreter} PRIVATE Python3::Python)
  # The runtime passes each of the module's exceptions on to libstdc++, which it looks for at the start.
  target_link_options(${interpreter} PRIVATE LINKER:--no-as-needed)
endif()
file(GLOB modules CONFIGURE_DEPENDS python/test_*.py)
foreach(module IN LISTS modules)
  cmake_path(GET module STEM name)
  add_test(NAME python.${name} COMMAND ${interpreter} -B -m unittest discover -v -p ${name}.py
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/python)
  set_tests_properties(python.${name} PROPERTIES TIMEOUT 1200)
  set_property(TEST python.${name} PROPERTY ENVIRONMENT HADLEY=$<TARGET_FILE:hadley> HADLEY_SANITIZE=${HADLEY_SANITIZE}
               MUJOCO_LIBRARY=${MUJOCO_LIBRARY}
               PYTHONPATH=${PROJECT_BINARY_DIR}/python:${CMAKE_CURRENT_SOURCE_DIR}/cli:${conda_packages})
endforeach()
