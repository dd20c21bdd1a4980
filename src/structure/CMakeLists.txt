treeatlas_module(structure LIGHT PUBLIC treeatlas::points PRIVATE treeatlas::numeric)
