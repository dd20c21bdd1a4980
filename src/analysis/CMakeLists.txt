treeatlas_module(analysis
  PUBLIC treeatlas::io treeatlas::metrics treeatlas::stats treeatlas::genealogy
  PRIVATE treeatlas::bhv nlohmann_json::nlohmann_json utf8cpp::utf8cpp utf8proc::utf8proc)
target_compile_options(treeatlas_analysis PRIVATE ${TREEATLAS_LIGHT_OPTIMISATION})
