# Bundles the cockpit into COCKPIT_FILES under COCKPIT_FOLDER. It works on a copy in the build tree, so that it neither
# needs nor disturbs the checkout's node_modules, which holds the linters too.
find_program(NPM npm REQUIRED)
find_program(NODE NAMES node nodejs REQUIRED)
set(stage ${PROJECT_BINARY_DIR}/cockpit)
set(COCKPIT_FOLDER ${stage}/site)
set(pages ${CMAKE_CURRENT_LIST_DIR}/pages)
file(GLOB COCKPIT_FILES CONFIGURE_DEPENDS RELATIVE ${pages} ${pages}/*.*)
list(TRANSFORM COCKPIT_FILES REPLACE "\\.ts$" ".js")
# A copy keeps its date while its content stays the same, so switching branches does not install again.
foreach(name package.json package-lock.json .npmrc)
  configure_file(${PROJECT_SOURCE_DIR}/${name} ${stage}/${name} COPYONLY)
endforeach()

add_custom_command(
  OUTPUT ${stage}/installed.stamp
  DEPENDS ${stage}/package-lock.json
  COMMAND ${NPM} ci --omit=dev --loglevel=error
  COMMAND ${CMAKE_COMMAND} -E touch installed.stamp
  WORKING_DIRECTORY ${stage}
  COMMENT "Installing the cockpit's npm packages"
  VERBATIM)

file(GLOB_RECURSE cockpit_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*)
list(TRANSFORM COCKPIT_FILES PREPEND ${COCKPIT_FOLDER}/ OUTPUT_VARIABLE cockpit_outputs)
add_custom_command(
  OUTPUT ${cockpit_outputs}
  DEPENDS ${cockpit_sources} ${stage}/installed.stamp
  COMMAND ${CMAKE_COMMAND} -E rm -rf source
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_LIST_DIR} source
  COMMAND ${NODE} source/bundle.mjs site
  # esbuild leaves an unchanged output alone, and Ninja would then run it for ever.
  COMMAND ${CMAKE_COMMAND} -E touch_nocreate ${cockpit_outputs}
  WORKING_DIRECTORY ${stage}
  COMMENT "Bundling the cockpit"
  VERBATIM)
