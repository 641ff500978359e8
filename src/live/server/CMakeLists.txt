hadley_library(PUBLIC hadley_training hadley_input hadley_messages hadley_session hadley_terrain PRIVATE hadley_inspect Boost::headers)
target_compile_definitions(hadley_server PRIVATE BOOST_ASIO_DISABLE_BOOST_DATE_TIME BOOST_ASIO_NO_TS_EXECUTORS
                                                 BOOST_ASIO_NO_DEPRECATED)
# From Boost 1.81, Beast's string_view converts to the standard one by itself.
file(STRINGS ${BOOST_HEADERS}/boost/version.hpp old_boost REGEX "define BOOST_VERSION 10(7[0-9]|80)")
target_compile_definitions(hadley_server PRIVATE $<$<BOOL:${old_boost}>:BOOST_BEAST_USE_STD_STRING_VIEW>)
# The kernel does most of the work here, and Beast is slow to optimise.
target_compile_options(hadley_server PRIVATE -O1)

include(${PROJECT_SOURCE_DIR}/cockpit/bundle.cmake)
hadley_embed(hadley_server embedded_cockpit ${COCKPIT_FOLDER} ${COCKPIT_FILES})
