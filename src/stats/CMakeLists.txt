treeatlas_module(stats PUBLIC treeatlas::space PRIVATE treeatlas::numeric)
