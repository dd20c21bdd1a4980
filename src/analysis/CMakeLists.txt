treeatlas_module(analysis
  PUBLIC treeatlas::io treeatlas::metrics treeatlas::stats treeatlas::genealogy
  PRIVATE treeatlas::bhv nlohmann_json::nlohmann_json utf8cpp::utf8cpp)
# The loops that matter are in the modules below, and this one compiles far sooner so.
target_compile_options(treeatlas_analysis PRIVATE -O1)
