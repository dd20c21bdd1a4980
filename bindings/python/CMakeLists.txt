cmake_minimum_required(VERSION 4.4)
project(treeatlas_python LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-fno-cxx-modules>)  # As the library does, for macOS.
include(../../cmake/Bundle.cmake)
set(TREEATLAS_PREFIX "$ENV{TREEATLAS_PREFIX}" CACHE PATH "An installed treeatlas, to use as it is")
if(TREEATLAS_PREFIX)
  find_package(treeatlas REQUIRED PATHS ${TREEATLAS_PREFIX} NO_DEFAULT_PATH)
else()
  set(TREEATLAS_BATCHES ON CACHE BOOL "")
  add_subdirectory(../.. treeatlas EXCLUDE_FROM_ALL)
endif()

find_package(Python 3.10 COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
if(NOT Python_FOUND)
  message(FATAL_ERROR "The package needs Python's headers:\n  sudo apt-get install python3-dev")
endif()
find_package(nanobind REQUIRED CONFIG)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
# nanobind keeps to the stable ABI from Python 3.12 on, and to one version's before that.
nanobind_add_module(_core STABLE_ABI NB_STATIC NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(_core PRIVATE treeatlas::treeatlas)
target_compile_options(_core PRIVATE -Wall -Wextra -Wno-missing-field-initializers)
treeatlas_link_to_travel(_core)

set(generated ${PROJECT_BINARY_DIR}/generated)
nanobind_add_stub(_core_stub MODULE _core OUTPUT ${generated}/_core.pyi
  PYTHON_PATH $<TARGET_FILE_DIR:_core> DEPENDS _core)
add_custom_target(functions ALL
  COMMAND Python::Interpreter -B ${PROJECT_SOURCE_DIR}/../../cmake/generate/python_api.py
    $<TARGET_FILE:treeatlas::program> ${generated}
  VERBATIM)

install(TARGETS _core DESTINATION treeatlas)
install(DIRECTORY ${generated}/ DESTINATION treeatlas)
if(TREEATLAS_PREFIX)
  install(PROGRAMS $<TARGET_FILE:treeatlas::program> DESTINATION treeatlas/bin)
else()
  add_dependencies(functions treeatlas)
  install(TARGETS treeatlas DESTINATION treeatlas/bin)
endif()
install(FILES treeatlas_command.py DESTINATION .)
if(TREEATLAS_BUNDLE)
  treeatlas_install_bundle(treeatlas/lib/treeatlas "treeatlas/bin/treeatlas;treeatlas/$<TARGET_FILE_NAME:_core>")
endif()
