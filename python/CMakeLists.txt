# The package `hadley`, in build/python. Without pybind11 it is left out.
find_package(Python3 QUIET COMPONENTS Interpreter Development.Module)
if(Python3_FOUND)
  set(PYBIND11_NOPYTHON ON)
  find_package(pybind11 CONFIG QUIET)
endif()
if(NOT pybind11_FOUND)
  message(WARNING "Python's headers or pybind11 are missing, so the Python package will not be built")
  return()
endif()

set(package ${PROJECT_BINARY_DIR}/python/hadley)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
Python3_add_library(hadley_python MODULE WITH_SOABI ${sources})
set_target_properties(hadley_python PROPERTIES OUTPUT_NAME _engine LIBRARY_OUTPUT_DIRECTORY ${package}
                                               CXX_VISIBILITY_PRESET hidden)
target_link_libraries(hadley_python PRIVATE hadley_dataset hadley_inspect hadley_mission hadley_publish hadley_sweep
                                            hadley_traverse pybind11::headers)
target_compile_definitions(hadley_python PRIVATE HADLEY_VERSION="${PROJECT_VERSION}")
# Nothing here is hot, and pybind11 is slow to optimise.
target_compile_options(hadley_python PRIVATE -O1 -Wno-attributes)

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/hadley hadley/*.py hadley/*.pyi hadley/py.typed)
foreach(module IN LISTS modules)
  configure_file(hadley/${module} ${package}/${module} COPYONLY)
endforeach()

set(python python${Python3_VERSION_MAJOR}.${Python3_VERSION_MINOR})
cmake_path(GET Python3_SITEARCH FILENAME packages)
set(destination lib/${python}/${packages}/hadley)
install(TARGETS hadley_python DESTINATION ${destination} COMPONENT python)
install(DIRECTORY hadley/ DESTINATION ${destination} COMPONENT python PATTERN __pycache__ EXCLUDE)

# Their drivers, handlers and hooks are for the whole process, which may also import osgeo.gdal and mujoco.
include(${PROJECT_SOURCE_DIR}/cmake/private_copy.cmake)
hadley_private_copy(hadley_python ${destination} ${GDAL_LIBRARY} ${MUJOCO_LIBRARY})
# With RPATH and not RUNPATH, a conda Python's newer libraries serve this module too. Else ours, if loaded first, would
# be too old for its other packages.
target_link_options(hadley_python PRIVATE LINKER:--disable-new-dtags)

set(HADLEY_PYTHON_PACKAGES ${python} python3-numpy PARENT_SCOPE)
