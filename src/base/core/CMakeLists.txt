find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(PNG REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(UTF8_HEADERS utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
# Debian's CMake configuration for libzip needs its command-line tools too.
find_library(ZIP_LIBRARY zip REQUIRED)
hadley_library(PUBLIC Eigen3::Eigen fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
               PRIVATE Boost::headers PNG::PNG toml::headers ${ZIP_LIBRARY})
target_include_directories(hadley_core SYSTEM PRIVATE ${UTF8_HEADERS})

file(GLOB_RECURSE assets CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/assets ${PROJECT_SOURCE_DIR}/assets/*.toml)
hadley_embed(hadley_core embedded_assets ${PROJECT_SOURCE_DIR}/assets ${assets})
