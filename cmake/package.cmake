# `cmake --install` and the Debian package. The cockpit and the assets are inside the program.
include(GNUInstallDirs)

set(described ${PROJECT_BINARY_DIR}/share)
add_custom_command(
  OUTPUT ${described}/hadley.1.gz ${described}/hadley.bash
  DEPENDS hadley
  COMMAND hadley describe-for-build ${described}
  COMMAND gzip -9 --no-name --force ${described}/hadley.1
  COMMENT "Writing the man page and the shell's completion"
  VERBATIM)
add_custom_target(hadley_manual DEPENDS ${described}/hadley.1.gz)
# All that is installed.
add_custom_target(product ALL DEPENDS hadley hadley_manual)

include(cmake/library.cmake)
# A wheel holds this component and `python`.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
install(TARGETS hadley)
install(FILES ${described}/hadley.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${described}/hadley.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME hadley)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN __pycache__ EXCLUDE)
# As examples to copy: the program reads its own.
install(DIRECTORY assets/ DESTINATION ${CMAKE_INSTALL_DATADIR}/hadley)

set(needs ${HADLEY_PYTHON_PACKAGES})
if(TARGET hadley_python)
  add_dependencies(product hadley_python)
endif()
if(HADLEY_VOICE AND HADLEY_SPEECH_MODEL)
  list(APPEND needs pocketsphinx-en-us)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Hadley project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "real-time lunar driving simulator")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Drive a rover over real lunar terrain and soft regolith, in a browser cockpit and on a
motion platform, or run the same engine headless and from Python.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
list(JOIN needs ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, xdg-utils")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libeigen3-dev, libfmt-dev, python3-distributed, python3-websocket")
include(CPack)
