treeatlas_module(base PRIVATE TBB::tbb Threads::Threads FastFloat::fast_float utf8cpp::utf8cpp utf8proc::utf8proc)
set_source_files_properties(text.cpp PROPERTIES
  COMPILE_DEFINITIONS TREEATLAS_VERSION="${PROJECT_VERSION}")
