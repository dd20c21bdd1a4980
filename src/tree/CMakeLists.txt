treeatlas_module(tree PUBLIC treeatlas::base PRIVATE treeatlas::numeric)
