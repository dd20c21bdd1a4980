treeatlas_module(analysis
  PUBLIC treeatlas::io treeatlas::metrics treeatlas::stats
  PRIVATE treeatlas::bhv nlohmann_json::nlohmann_json)
