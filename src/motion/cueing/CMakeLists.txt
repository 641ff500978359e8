find_package(PkgConfig REQUIRED)
pkg_check_modules(nlopt REQUIRED IMPORTED_TARGET nlopt)
hadley_library(IN_TICK PUBLIC hadley_core hadley_messages hadley_realtime hadley_rig PRIVATE Boost::headers PkgConfig::nlopt)
