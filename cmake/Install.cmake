# What `cmake --install` puts in place, in three components: "program" (with its man page and
# completions), "library", and "bundle" (the shared libraries that the program uses, on request).

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
include(${CMAKE_CURRENT_LIST_DIR}/Bundle.cmake)

# Other projects get the modules as one archive, which needs few of the libraries that built it.
get_property(objects GLOBAL PROPERTY TREEATLAS_OBJECTS)
add_library(treeatlas_whole STATIC ${objects})
add_library(treeatlas::treeatlas ALIAS treeatlas_whole)
add_executable(treeatlas::program ALIAS treeatlas)
set_target_properties(treeatlas_whole PROPERTIES
  OUTPUT_NAME treeatlas EXPORT_NAME treeatlas LINKER_LANGUAGE CXX)
# The installed headers keep to C++20, the newest standard that R 4.2 compiles its packages in.
target_compile_features(treeatlas_whole INTERFACE cxx_std_20)
target_include_directories(treeatlas_whole INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

set(linked ${CMAKE_THREAD_LIBS_INIT})
foreach(target fmt::fmt TBB::tbb hwy::hwy_contrib hwy::hwy utf8proc::utf8proc Boost::iostreams)
  get_target_property(file ${target} LOCATION)
  # Without its version, the name outlasts an upgrade of the library.
  string(REGEX REPLACE "\\.so\\..*" ".so" file ${file})
  list(APPEND linked ${file})
endforeach()
get_target_property(boost_headers Boost::headers INTERFACE_INCLUDE_DIRECTORIES)
# CMake exports a folder below the sources, as build-tools/ is, only from within an expression.
target_include_directories(treeatlas_whole SYSTEM INTERFACE $<1:${boost_headers}>)
target_link_libraries(treeatlas_whole INTERFACE ${linked})

set(shell_files ${PROJECT_BINARY_DIR}/shell)
file(GLOB generators ${PROJECT_SOURCE_DIR}/cmake/generate/*.py)
add_custom_command(OUTPUT ${shell_files}/treeatlas.1 ${shell_files}/treeatlas ${shell_files}/_treeatlas
  COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/cmake/generate/shell.py
    $<TARGET_FILE:treeatlas> ${shell_files}
  DEPENDS treeatlas ${generators} VERBATIM)
add_custom_target(treeatlas_shell_files ALL DEPENDS ${shell_files}/treeatlas.1)

set_target_properties(treeatlas PROPERTIES EXPORT_NAME program)
treeatlas_link_to_travel(treeatlas)
install(TARGETS treeatlas EXPORT treeatlas COMPONENT program)
install(FILES ${shell_files}/treeatlas.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT program)
install(FILES ${shell_files}/treeatlas
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions COMPONENT program)
install(FILES ${shell_files}/_treeatlas
  DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions COMPONENT program)
install(FILES LICENSE README.md CHANGELOG.md TYPE DOC COMPONENT program)
install(DIRECTORY docs examples TYPE DOC COMPONENT program)
treeatlas_install_bundle(lib/treeatlas ${CMAKE_INSTALL_BINDIR}/treeatlas COMPONENT bundle EXCLUDE_FROM_ALL)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/treeatlas)
install(TARGETS treeatlas_whole EXPORT treeatlas COMPONENT library
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/treeatlas TYPE INCLUDE COMPONENT library)
install(EXPORT treeatlas NAMESPACE treeatlas:: FILE treeatlas-config.cmake
  DESTINATION ${package} COMPONENT library)
write_basic_package_version_file(treeatlas-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/treeatlas-config-version.cmake
  DESTINATION ${package} COMPONENT library)

list(JOIN linked " " linked)
file(RELATIVE_PATH to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
configure_file(cmake/treeatlas.pc.in treeatlas.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/treeatlas.pc
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT library)
