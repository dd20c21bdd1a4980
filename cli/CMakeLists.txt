# The two programs share all but how they answer a launcher.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(treeatlas_cli OBJECT ${sources})
treeatlas_batch(treeatlas_cli ${sources})
target_include_directories(treeatlas_cli PUBLIC .)
target_link_libraries(treeatlas_cli PUBLIC treeatlas::commands fmt::fmt PRIVATE CLI11::CLI11)
target_precompile_headers(treeatlas_cli REUSE_FROM treeatlas_base)
target_compile_options(treeatlas_cli PUBLIC ${TREEATLAS_LIGHT_OPTIMISATION})

add_executable(treeatlas plain/hand_over.cpp)
target_link_libraries(treeatlas PRIVATE treeatlas_cli)
if(TREEATLAS_MPI)
  add_subdirectory(mpi)
endif()
