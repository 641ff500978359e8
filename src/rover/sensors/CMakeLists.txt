# Where both versions are installed, 4 is taken, as in embree.hpp.
find_path(EMBREE_INCLUDE_DIR NAMES embree4/rtcore.h embree3/rtcore.h REQUIRED)
find_library(EMBREE_LIBRARY NAMES embree4 embree3 REQUIRED)
# Not in the tick, but each ray is as worth the inlining.
find_package(hwy REQUIRED)
hadley_library(IN_TICK PUBLIC hadley_core hadley_light hadley_messages hadley_realtime hadley_terrain hadley_vehicle
               PRIVATE ${EMBREE_LIBRARY} hwy::hwy)
# Highway includes this file again for each instruction set. It shares the law of reflectance with the cockpit.
set_source_files_properties(shading.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                                                   INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/cockpit/view/light)
target_include_directories(hadley_sensors SYSTEM PUBLIC ${EMBREE_INCLUDE_DIR})
