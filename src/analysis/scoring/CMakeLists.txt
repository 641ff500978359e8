hadley_library(PUBLIC hadley_ros hadley_scenario PRIVATE Boost::headers)
