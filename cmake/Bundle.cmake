# The wheel and the program's tarball run on Linux systems far older than the compiler. They hold their
# own C++ runtime, and carry the shared libraries that a system may lack.

option(TREEATLAS_BUNDLE "Link GCC's C++ runtime statically, and put shared libraries in the wheel" ON)

function(treeatlas_link_to_travel target)
  # Until it is bundled, an installed file finds its libraries where the build did.
  set_target_properties(${target} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  if(TREEATLAS_BUNDLE AND LINUX AND CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT TREEATLAS_SANITIZE)
    # The shared libraries use the system's older runtime, so ours must stay out of their sight.
    target_link_options(${target} PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL)
  endif()
endfunction()

# Copies what the installed `files` need into `folder`. All are named from the prefix.
function(treeatlas_install_bundle folder files)
  if(LINUX)
    find_package(Python3 REQUIRED COMPONENTS Interpreter)
    string(CONFIGURE [[
      execute_process(
        COMMAND "@Python3_EXECUTABLE@" "@CMAKE_CURRENT_FUNCTION_LIST_DIR@/bundle.py" @folder@ @files@
        WORKING_DIRECTORY "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}" COMMAND_ERROR_IS_FATAL ANY)
    ]] code @ONLY)
    install(CODE "${code}" ${ARGN})
  endif()
endfunction()
