treeatlas_module(tree PUBLIC treeatlas::base)
