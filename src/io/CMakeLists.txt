treeatlas_module(io
  PUBLIC treeatlas::tree treeatlas::space
  PRIVATE Boost::iostreams csv::csv utf8cpp::utf8cpp)
