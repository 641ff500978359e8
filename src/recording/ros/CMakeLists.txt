find_package(fastcdr REQUIRED)
hadley_library(PUBLIC hadley_capture hadley_mcap hadley_messages hadley_realtime hadley_sensors Boost::headers fastcdr)
