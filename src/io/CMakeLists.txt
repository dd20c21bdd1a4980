treeatlas_module(io
  PUBLIC treeatlas::tree treeatlas::space
  PRIVATE Boost::iostreams utf8cpp::utf8cpp)
