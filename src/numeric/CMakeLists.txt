treeatlas_module(numeric
  PUBLIC treeatlas::base Boost::headers
  PRIVATE hwy::hwy hwy::hwy_contrib Eigen3::Eigen Spectra::Spectra)
target_include_directories(treeatlas_numeric SYSTEM PRIVATE ${LBFGSPP_INCLUDE_DIR})
# Highway includes each kernel's file again for every instruction set. SSSE3 is left out, since
# processors that have it and lack SSE4 are gone.
target_include_directories(treeatlas_numeric PRIVATE .)
target_compile_definitions(treeatlas_numeric PRIVATE HWY_DISABLED_TARGETS=HWY_SSSE3)
