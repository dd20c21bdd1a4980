# Parsing the standard library is over half the cost of compiling a file, so it is done once.
set(TREEATLAS_COMMON_HEADERS
  <algorithm> <array> <bit> <cmath> <deque> <filesystem> <functional> <map> <memory> <numeric>
  <optional> <set> <span> <sstream> <string> <unordered_map> <unordered_set> <variant> <vector>
  <fmt/format.h>)

# treeatlas_module(NAME [PUBLIC libraries...] [PRIVATE libraries...])
#
# Makes the library treeatlas::NAME of every source file in the calling folder.
function(treeatlas_module name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(treeatlas_${name} STATIC ${sources})
  add_library(treeatlas::${name} ALIAS treeatlas_${name})
  target_include_directories(treeatlas_${name} PUBLIC ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(treeatlas_${name} PRIVATE fmt::fmt Boost::headers ${ARGN})
  if(name STREQUAL base)
    target_precompile_headers(treeatlas_base PRIVATE ${TREEATLAS_COMMON_HEADERS})
  else()
    target_precompile_headers(treeatlas_${name} REUSE_FROM treeatlas_base)
  endif()
endfunction()
