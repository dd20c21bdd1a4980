set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX)
if(NOT MPI_CXX_FOUND)
  message(FATAL_ERROR "TREEATLAS_MPI needs an MPI library: load your cluster's module, or run "
    "scripts/bootstrap --mpi")
endif()

add_executable(treeatlas-mpi ranks.cpp)
target_link_libraries(treeatlas-mpi PRIVATE treeatlas_cli MPI::MPI_CXX)
# A cluster's MPI is seldom in the system's own folders.
set_target_properties(treeatlas-mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS treeatlas-mpi COMPONENT program)
