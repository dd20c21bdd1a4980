treeatlas_module(load LIGHT
  PUBLIC treeatlas::io treeatlas::stats
  PRIVATE utf8cpp::utf8cpp utf8proc::utf8proc)
