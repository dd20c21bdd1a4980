treeatlas_module(bhv PUBLIC treeatlas::tree treeatlas::numeric)
