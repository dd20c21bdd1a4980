# What scripts/test-arm builds: each file of tests that tries the SIMD kernels, and needs no analysis.
# The metrics' conformance tests reach the kernels of the others.
cmake_minimum_required(VERSION 4.4)
project(treeatlas_on_arm LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# Ready-made libraries are built with GCC's standard library, whose strings differ from libc++'s. So
# the two that pass us strings are compiled here.
add_compile_definitions(FMT_HEADER_ONLY)
set(google /usr/src/googletest/google)
add_library(googletest ${google}test/src/gtest-all.cc ${google}mock/src/gmock-all.cc ${google}mock/src/gmock_main.cc)
target_include_directories(googletest SYSTEM
  PUBLIC ${google}test/include ${google}mock/include PRIVATE ${google}test ${google}mock)
target_compile_options(googletest PRIVATE -O0)
add_subdirectory(../.. treeatlas EXCLUDE_FROM_ALL)

cmake_path(GET PROJECT_SOURCE_DIR PARENT_PATH tests)
file(GLOB sources CONFIGURE_DEPENDS ${tests}/naive/*.cpp ${tests}/support/*.cpp)
file(GLOB candidates CONFIGURE_DEPENDS ${tests}/*/*_test.cpp)
foreach(candidate ${candidates})
  file(STRINGS ${candidate} uses REGEX for_each_simd_target)
  file(STRINGS ${candidate} analyses REGEX treeatlas/analysis/)
  if(uses AND NOT analyses)
    list(APPEND sources ${candidate})
  endif()
endforeach()

add_executable(kernel-tests ${sources})
treeatlas_batch(kernel-tests)
target_include_directories(kernel-tests PRIVATE ${tests})
target_compile_definitions(kernel-tests PRIVATE TREEATLAS_SOURCE_DIR="${treeatlas_SOURCE_DIR}")
target_compile_options(kernel-tests PRIVATE -ffp-contract=off -UNDEBUG)
target_link_libraries(kernel-tests PRIVATE
  treeatlas::bhv treeatlas::io treeatlas::metrics treeatlas::stats googletest)
