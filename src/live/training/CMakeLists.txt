hadley_library(PUBLIC hadley_sweep PRIVATE hadley_input toml::headers)
target_compile_options(hadley_training PRIVATE -O1)
