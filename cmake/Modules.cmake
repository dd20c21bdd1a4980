# Parsing the standard library is over half the cost of compiling a file, so it is done once.
set(TREEATLAS_COMMON_HEADERS
  <algorithm> <array> <bit> <cmath> <deque> <filesystem> <functional> <map> <memory> <numeric>
  <optional> <set> <span> <sstream> <string> <unordered_map> <unordered_set> <variant> <vector>
  <fmt/format.h>)

# With TREEATLAS_BATCHES, compiles a target's sources several at a time. That halves a whole build,
# and slows an incremental one. Highway's kernels include themselves, so they stay apart.
function(treeatlas_batch target)
  if(NOT TREEATLAS_BATCHES OR target STREQUAL treeatlas_numeric)
    return()
  endif()
  execute_process(
    COMMAND ${Python3_EXECUTABLE} ${PROJECT_SOURCE_DIR}/cmake/batches.py
      ${PROJECT_SOURCE_DIR}/include ${ARGN}
    OUTPUT_VARIABLE batches COMMAND_ERROR_IS_FATAL ANY)
  foreach(source batch IN ZIP_LISTS ARGN batches)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP batch${batch})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()

# treeatlas_module(NAME [PUBLIC libraries...] [PRIVATE libraries...])
#
# Makes the library treeatlas::NAME of every source file in the calling folder.
function(treeatlas_module name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(treeatlas_${name} STATIC ${sources})
  add_library(treeatlas::${name} ALIAS treeatlas_${name})
  set_property(GLOBAL APPEND PROPERTY TREEATLAS_OBJECTS $<TARGET_OBJECTS:treeatlas_${name}>)
  target_include_directories(treeatlas_${name} PUBLIC ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(treeatlas_${name} PRIVATE fmt::fmt Boost::headers ${ARGN})
  treeatlas_batch(treeatlas_${name} ${sources})
  if(name STREQUAL base)
    target_precompile_headers(treeatlas_base PRIVATE ${TREEATLAS_COMMON_HEADERS})
  else()
    target_precompile_headers(treeatlas_${name} REUSE_FROM treeatlas_base)
  endif()
endfunction()
