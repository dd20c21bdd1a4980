treeatlas_module(present LIGHT PUBLIC treeatlas::structure PRIVATE Boost::iostreams)

set(web ${PROJECT_SOURCE_DIR}/web)
set(embed ${PROJECT_SOURCE_DIR}/cmake/embed.py)

# embed(NAME [--gzip] FILES...) defines assets::NAME as the files' joined text.
function(embed name)
  set(files ${ARGN})
  list(REMOVE_ITEM files --gzip)
  add_custom_command(OUTPUT ${name}.cpp
    COMMAND Python3::Interpreter ${embed} ${name} ${name}.cpp ${ARGN}
    DEPENDS ${embed} ${files} VERBATIM)
  target_sources(treeatlas_present PRIVATE ${name}.cpp)
  set_source_files_properties(${name}.cpp PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
endfunction()

embed(kPage ${web}/page.html)
embed(kStyle ${web}/report.css)
embed(kCommonScript ${web}/plotting.js ${web}/downloads.js ${web}/figures.js)
embed(kAtlasBody ${web}/atlas.html)
embed(kAtlasScript ${web}/forest.js ${web}/consensus.js ${web}/tree_pane.js ${web}/map_traces.js
  ${web}/map_view.js ${web}/explorer.js ${web}/atlas.js)
embed(kClassifyBody ${web}/classify.html)
embed(kClassifyScript ${web}/classify.js)
embed(kRankedBody ${web}/ranked.html)
embed(kRankedScript ${web}/ranked.js)
embed(kReliabilityBody ${web}/reliability.html)
embed(kReliabilityScript ${web}/reliability.js)
embed(kPlotly --gzip ${TREEATLAS_PLOTLY_JS})
