treeatlas_module(space PUBLIC treeatlas::base)
