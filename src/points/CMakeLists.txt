treeatlas_module(points LIGHT PUBLIC treeatlas::load treeatlas::metrics)
