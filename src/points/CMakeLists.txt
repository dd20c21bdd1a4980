treeatlas_module(points LIGHT PUBLIC treeatlas::load treeatlas::metrics PRIVATE treeatlas::bhv)
