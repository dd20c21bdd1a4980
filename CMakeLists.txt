cmake_minimum_required(VERSION 4.4)
project(treeatlas VERSION 0.2.0 LANGUAGES CXX)

option(TREEATLAS_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(TREEATLAS_BATCHES "Compile several sources at a time, for a quicker whole build" OFF)
option(TREEATLAS_MPI "Also build treeatlas-mpi, for mpirun and srun" OFF)
option(TREEATLAS_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(TREEATLAS_FUZZ "Build the libFuzzer targets, with Clang" OFF)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Building treeatlas needs GCC 16 or later, and ${CMAKE_CXX_COMPILER} is "
    "${CMAKE_CXX_COMPILER_VERSION}. Name a newer one in CXX, and build in an empty folder.")
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# We use no C++ modules, and looking for them would preprocess every file twice.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# Where Clang offers them, macOS's <math.h> reads <float.h> in a way that leaves most of it undefined.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-fno-cxx-modules>)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Fused multiply-adds stay where the code asks for them, so that processors agree more closely.
add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers -ffp-contract=off)
# We never read errno after arithmetic. Keeping it would make each square and root a call to libm.
add_compile_options(-fno-math-errno)
# The libraries also go into shared objects.
add_compile_options(-fPIC -fvisibility=hidden)
# For code outside the hot loops, which compiles far sooner so.
set(TREEATLAS_LIGHT_OPTIMISATION -O1 CACHE STRING "The optimisation of code outside the hot loops")
if(TREEATLAS_SANITIZE)
  set(TREEATLAS_LIGHT_OPTIMISATION -Og)
  add_compile_options(-Og -g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

include(cmake/Libraries.cmake)
include(cmake/Modules.cmake)

if(TREEATLAS_FUZZ)
  add_subdirectory(tests/fuzz)
  return()
endif()

foreach(module base numeric tree space io bhv ranked metrics stats genealogy
    load points structure present commands)
  add_subdirectory(src/${module})
endforeach()
add_subdirectory(cli)
include(cmake/Install.cmake)

if(TREEATLAS_TESTS)
  enable_testing()
  add_subdirectory(bench)
  add_subdirectory(tests)
endif()
