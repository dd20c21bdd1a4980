treeatlas_module(analysis
  PUBLIC treeatlas::io treeatlas::metrics treeatlas::stats
  PRIVATE nlohmann_json::nlohmann_json)
