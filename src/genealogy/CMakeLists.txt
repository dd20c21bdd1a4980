treeatlas_module(genealogy PUBLIC treeatlas::tree treeatlas::stats treeatlas::ranked)
