treeatlas_module(present LIGHT PUBLIC treeatlas::structure PRIVATE Boost::iostreams)

# Every page, script and style in web/ or in a command's folder is given to `embedded_file`.
set(root ${PROJECT_SOURCE_DIR})
file(GLOB files CONFIGURE_DEPENDS ${root}/web/*.html ${root}/web/*.js ${root}/web/*.css
  ${root}/src/commands/*/*.html ${root}/src/commands/*/*.js)
add_custom_command(OUTPUT embedded_files.cpp
  COMMAND Python3::Interpreter ${root}/cmake/embed.py
    embedded_files.cpp ${TREEATLAS_PLOTLY_JS} ${root} ${files}
  DEPENDS ${root}/cmake/embed.py ${TREEATLAS_PLOTLY_JS} ${files} VERBATIM)
target_sources(treeatlas_present PRIVATE embedded_files.cpp)
set_source_files_properties(embedded_files.cpp PROPERTIES
  COMPILE_OPTIONS -Wno-overlength-strings SKIP_UNITY_BUILD_INCLUSION ON)
