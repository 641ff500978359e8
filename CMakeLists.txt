cmake_minimum_required(VERSION 3.25)
project(hadley VERSION 0.2.0 LANGUAGES C CXX)

option(HADLEY_TESTS "Build the tests" OFF)
set(HADLEY_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Libraries outside the system's folders are found where they were at the build. Set once, the path needs no padding,
# which the loader would take for the current folder.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# One translation unit a room: library headers are parsed once, by the compiler and by clang-tidy.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers -fno-math-errno -fno-semantic-interposition)
# GCC takes each source of a unity build for a header.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
if(HADLEY_SANITIZE)
  add_compile_options(-fsanitize=${HADLEY_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${HADLEY_SANITIZE})
endif()

include(cmake/hadley.cmake)
find_package(Threads REQUIRED)
# Only its headers are used, which conda-forge serves without a CMake package.
find_path(BOOST_HEADERS boost/version.hpp REQUIRED)
add_library(Boost::headers INTERFACE IMPORTED)
target_include_directories(Boost::headers INTERFACE ${BOOST_HEADERS})
find_path(TOML_HEADERS toml++/toml.h REQUIRED)
add_library(toml::headers INTERFACE IMPORTED)
target_include_directories(toml::headers INTERFACE ${TOML_HEADERS})
if(HADLEY_SANITIZE)
  target_compile_options(toml::headers INTERFACE -fsanitize-ignorelist=${PROJECT_SOURCE_DIR}/tests/support/unchecked.txt)
endif()

# Each is WING/ROOM.
file(GLOB HADLEY_ROOMS CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src src/*/*/CMakeLists.txt)
list(TRANSFORM HADLEY_ROOMS REPLACE "/CMakeLists.txt" "")
list(TRANSFORM HADLEY_ROOMS REPLACE ".*/" hadley_ OUTPUT_VARIABLE HADLEY_LIBRARIES)
list(REMOVE_ITEM HADLEY_LIBRARIES hadley_cli)
# A header is named by its room, as in "soil/wheel.hpp". scripts/check_layers.py says who may include it.
foreach(wing base world rover motion simulation recording analysis live tools)
  include_directories(src/${wing})
  list(APPEND HADLEY_TEST_WINGS ${PROJECT_SOURCE_DIR}/tests/${wing})
endforeach()
foreach(room IN LISTS HADLEY_ROOMS)
  add_subdirectory(src/${room})
endforeach()

# The Python on PATH may not be the one that the system's packages are for.
if(NOT Python3_EXECUTABLE AND EXISTS /usr/bin/python3)
  set(Python3_EXECUTABLE /usr/bin/python3 CACHE FILEPATH "The Python to build the package for, and to test with")
endif()
add_subdirectory(python)
include(cmake/package.cmake)

if(HADLEY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
