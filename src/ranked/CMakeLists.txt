treeatlas_module(ranked PUBLIC treeatlas::tree PRIVATE treeatlas::numeric)
