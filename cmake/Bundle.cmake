# The wheel and the program's tarball carry the shared libraries that a Linux system may lack.

# Once installed, the target looks in this folder first, relative to its own.
function(treeatlas_find_bundle target folder)
  if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    set_target_properties(${target} PROPERTIES INSTALL_RPATH $ORIGIN/${folder})
    # The older kind of search path also serves the libraries that those need.
    target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
  endif()
endfunction()

# Installs the program's libraries there, each with its licence if Debian's records name one.
function(treeatlas_install_bundle program folder)
  if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
    return()
  endif()
  string(CONFIGURE [[
    file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "$<TARGET_FILE:@program@>"
      RESOLVED_DEPENDENCIES_VAR libraries
      PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+|z)\\.so")
    set(folder "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/@folder@")
    file(MAKE_DIRECTORY "${folder}")
    foreach(dependency ${libraries})
      cmake_path(GET dependency FILENAME name)
      file(COPY_FILE "${dependency}" "${folder}/${name}")
      execute_process(COMMAND dpkg --search "*/${name}" OUTPUT_VARIABLE owner ERROR_QUIET)
      string(REGEX MATCH "^[^:]+" owner "${owner} ")
      if(EXISTS "/usr/share/doc/${owner}/copyright")
        file(COPY_FILE "/usr/share/doc/${owner}/copyright" "${folder}/${name}.copyright")
      endif()
    endforeach()
  ]] code @ONLY)
  install(CODE "${code}" ${ARGN})
endfunction()
