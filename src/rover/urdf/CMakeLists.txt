find_package(urdfdom REQUIRED)
find_package(console_bridge REQUIRED)
find_package(assimp REQUIRED)
find_package(pugixml REQUIRED)
hadley_library(PUBLIC hadley_mesh hadley_vehicle
               PRIVATE urdfdom::urdfdom_model console_bridge::console_bridge assimp::assimp pugixml::pugixml)
# It runs once, at loading, so a quick build is worth more than speed.
target_compile_options(hadley_urdf PRIVATE -O1)
