find_package(Boost REQUIRED)
hadley_library(PUBLIC hadley_cueing hadley_drive hadley_recording hadley_scenario hadley_terrain PRIVATE Boost::headers)
