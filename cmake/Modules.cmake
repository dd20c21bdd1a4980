# treeatlas_module(NAME [PUBLIC libraries...] [PRIVATE libraries...])
#
# Makes the library treeatlas::NAME of every source file in the calling folder.
function(treeatlas_module name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(treeatlas_${name} STATIC ${sources})
  add_library(treeatlas::${name} ALIAS treeatlas_${name})
  target_include_directories(treeatlas_${name} PUBLIC ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(treeatlas_${name} PRIVATE fmt::fmt Boost::headers ${ARGN})
endfunction()
