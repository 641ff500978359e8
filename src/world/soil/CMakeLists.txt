find_package(hwy REQUIRED)
hadley_library(IN_TICK PUBLIC hadley_core PRIVATE hwy::hwy Boost::headers)
# Highway includes this file again for each instruction set.
set_source_files_properties(stress.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
