treeatlas_module(io
  PUBLIC treeatlas::tree treeatlas::space
  PRIVATE ZLIB::ZLIB csv::csv utf8cpp::utf8cpp)
