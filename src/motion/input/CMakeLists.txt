find_package(SDL2 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(audio REQUIRED IMPORTED_TARGET sndfile soxr)
hadley_library(PUBLIC hadley_core hadley_messages hadley_realtime hadley_terrain PRIVATE SDL2::SDL2 PkgConfig::audio)

option(HADLEY_VOICE "Understand speech, if PocketSphinx is installed" ON)
if(NOT HADLEY_VOICE)
  return()
endif()

# Found piece by piece, since its pkg-config file names a folder that does not exist.
find_library(POCKETSPHINX_LIBRARY pocketsphinx)
find_library(SPHINXBASE_LIBRARY sphinxbase)
find_path(POCKETSPHINX_HEADERS pocketsphinx.h PATH_SUFFIXES pocketsphinx)
find_path(SPHINXBASE_HEADERS sphinx_config.h PATH_SUFFIXES sphinxbase)
if(NOT (POCKETSPHINX_LIBRARY AND SPHINXBASE_LIBRARY AND POCKETSPHINX_HEADERS AND SPHINXBASE_HEADERS))
  message(WARNING "PocketSphinx is missing, so voice commands are left out. Debian and Ubuntu have it, as "
                  "libpocketsphinx-dev, libsphinxbase-dev and pocketsphinx-en-us.")
  return()
endif()

set(HADLEY_SPEECH_MODEL /usr/share/pocketsphinx/model/en-us CACHE PATH "The folder of PocketSphinx's English model")
target_compile_definitions(hadley_input PRIVATE HADLEY_SPEECH_MODEL="${HADLEY_SPEECH_MODEL}")
target_include_directories(hadley_input SYSTEM PRIVATE ${POCKETSPHINX_HEADERS} ${SPHINXBASE_HEADERS}
                                                          ${SPHINXBASE_HEADERS}/..)
target_link_libraries(hadley_input PRIVATE ${POCKETSPHINX_LIBRARY} ${SPHINXBASE_LIBRARY})
