cmake_minimum_required(VERSION 3.25)
project(hadley VERSION 0.1.0 LANGUAGES C CXX)

option(HADLEY_TESTS "Build the tests" OFF)
set(HADLEY_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# One translation unit a folder: library headers are parsed once, by the compiler and by clang-tidy.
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

file(GLOB HADLEY_FOLDERS CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src src/*/CMakeLists.txt)
list(TRANSFORM HADLEY_FOLDERS REPLACE "/CMakeLists.txt" "")
list(TRANSFORM HADLEY_FOLDERS PREPEND hadley_ OUTPUT_VARIABLE HADLEY_LIBRARIES)
list(REMOVE_ITEM HADLEY_LIBRARIES hadley_cli)
foreach(folder IN LISTS HADLEY_FOLDERS)
  add_subdirectory(src/${folder})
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
