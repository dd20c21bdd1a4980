treeatlas_module(metrics PUBLIC treeatlas::ranked treeatlas::tree treeatlas::space PRIVATE treeatlas::bhv treeatlas::numeric)
