# hadley_private_copy(MODULE DESTINATION LIBRARY...): links MODULE to copies of these shared libraries, beside it and under
# other names. The loader then gives it instances of its own, whatever else the process has loaded.
function(hadley_private_copy module destination)
  find_program(PATCHELF patchelf REQUIRED)
  get_target_property(folder ${module} LIBRARY_OUTPUT_DIRECTORY)
  foreach(library IN LISTS ARGN)
    cmake_path(GET library STEM stem)
    cmake_path(GET library PARENT_PATH home)
    set(copy ${folder}/${stem}-hadley.so)
    # Outside the system's folders, a library finds those that it needs by its own place.
    set(find_needs "")
    if(NOT home MATCHES "^(/usr)?/lib")
      set(find_needs COMMAND ${PATCHELF} --set-rpath ${home} ${copy})
    endif()
    add_custom_command(OUTPUT ${copy} DEPENDS ${library} VERBATIM COMMENT "Copying ${stem} for the Python package"
                       COMMAND ${PATCHELF} --set-soname ${stem}-hadley.so --output ${copy} ${library} ${find_needs})
    target_sources(${module} PRIVATE ${copy})
    set_property(TARGET ${module} APPEND PROPERTY LINK_DEPENDS ${copy})
    target_link_options(${module} PRIVATE "SHELL:-Wl,--no-as-needed \"${copy}\" -Wl,--as-needed")
    install(FILES ${copy} DESTINATION ${destination} COMPONENT python)
  endforeach()
  # The copies come first, so the originals, which the rooms name later, are not needed.
  set_target_properties(${module} PROPERTIES INSTALL_RPATH $ORIGIN)
endfunction()
