treeatlas_module(commands LIGHT
  PUBLIC treeatlas::present treeatlas::genealogy
  PRIVATE treeatlas::bhv utf8cpp::utf8cpp)
