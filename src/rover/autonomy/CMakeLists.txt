include(${PROJECT_SOURCE_DIR}/cmake/opencv.cmake)
find_package(pugixml REQUIRED)
hadley_library(PUBLIC hadley_sensors hadley_core hadley_messages hadley_soil hadley_terrain hadley_vehicle
               PRIVATE hadley_terrain_io ${opencv} pugixml::pugixml)
target_include_directories(hadley_autonomy SYSTEM PRIVATE ${OPENCV_INCLUDE_DIR})
