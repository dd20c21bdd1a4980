treeatlas_module(numeric
  PUBLIC treeatlas::base Boost::headers
  PRIVATE hwy::hwy hwy::hwy_contrib Eigen3::Eigen)
# Highway includes each kernel's file again for every instruction set.
target_include_directories(treeatlas_numeric PRIVATE .)

# Processors that have SSSE3 and lack SSE4 are gone.
set(left_out HWY_SSSE3)
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES x86_64)
  # SVE's vectors may be wider than kVectorBytes, and its processors all have NEON.
  list(APPEND left_out HWY_SVE HWY_SVE2 HWY_SVE_256 HWY_SVE2_128)
endif()
if(hwy_VERSION VERSION_GREATER_EQUAL 1.3)
  # These add 16-bit floats, which no kernel uses.
  list(APPEND left_out HWY_AVX3_ZEN4 HWY_AVX3_SPR HWY_AVX10_2 HWY_NEON_BF16)
endif()
list(JOIN left_out + left_out)
target_compile_definitions(treeatlas_numeric PRIVATE HWY_DISABLED_TARGETS=${left_out})
