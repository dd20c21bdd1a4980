# Parsing the standard library is over half the cost of compiling a file, so it is done once.
set(TREEATLAS_COMMON_HEADERS
  <algorithm> <array> <bit> <cmath> <deque> <filesystem> <functional> <map> <memory> <numeric>
  <optional> <ranges> <set> <span> <sstream> <string> <unordered_map> <unordered_set> <variant>
  <vector> <fmt/format.h>)

# With TREEATLAS_BATCHES, these compile a target's sources several at a time, as CMake's unity build.
# That halves a whole build, and slows an incremental one. It is why two files of one folder must not
# use the same name in their unnamed namespaces.
function(treeatlas_batch target)
  if(TREEATLAS_BATCHES)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
  endif()
endfunction()

function(treeatlas_batch_by_folder target)
  treeatlas_batch(${target})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source ${ARGN})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${name})
  endforeach()
endfunction()

# treeatlas_module(NAME [LIGHT] [PUBLIC libraries...] [PRIVATE libraries...])
#
# Makes the library treeatlas::NAME of every source file in and below the calling folder. A LIGHT
# module has no hot loops, so it is optimised less, and it may write JSON.
function(treeatlas_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module LIGHT "" "")
  set(target treeatlas_${name})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(${target} STATIC ${sources})
  add_library(treeatlas::${name} ALIAS ${target})
  set_property(GLOBAL APPEND PROPERTY TREEATLAS_OBJECTS $<TARGET_OBJECTS:${target}>)
  target_include_directories(${target}
    PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${target} PRIVATE fmt::fmt Boost::headers ${module_UNPARSED_ARGUMENTS})
  target_compile_definitions(${target} PRIVATE TREEATLAS_BUILDING_LIBRARY)
  if(name STREQUAL "commands")
    treeatlas_batch_by_folder(${target} ${sources})
  elseif(NOT name STREQUAL "numeric")  # Highway's kernels include themselves, so they stay apart.
    treeatlas_batch(${target})
  endif()
  set(first treeatlas_base)
  set(headers ${TREEATLAS_COMMON_HEADERS})
  if(module_LIGHT)
    target_compile_options(${target} PRIVATE ${TREEATLAS_LIGHT_OPTIMISATION})
    target_link_libraries(${target} PRIVATE nlohmann_json::nlohmann_json)
    set(first treeatlas_load)
    list(APPEND headers <nlohmann/json.hpp>)
  endif()
  if(target STREQUAL first)
    target_precompile_headers(${target} PRIVATE ${headers})
  else()
    target_precompile_headers(${target} REUSE_FROM ${first})
  endif()
endfunction()
