treeatlas_module(metrics PUBLIC treeatlas::tree treeatlas::space PRIVATE treeatlas::bhv treeatlas::numeric)
