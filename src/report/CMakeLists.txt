find_package(PNG REQUIRED)
find_package(Boost REQUIRED)
hadley_library(PUBLIC hadley_cueing hadley_drive hadley_recording hadley_terrain PRIVATE PNG::PNG Boost::headers)
