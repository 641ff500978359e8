hadley_library(PUBLIC hadley_scenario PRIVATE hadley_realtime hadley_sweep toml::headers)
