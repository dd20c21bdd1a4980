# Every library comes from the system or from a conda environment; scripts/bootstrap installs them.

# A compiler from conda does not read the system's headers, so its own environment comes first.
cmake_path(SET compiler_prefix NORMALIZE ${CMAKE_CXX_COMPILER}/../..)
if(EXISTS ${compiler_prefix}/conda-meta)
  list(APPEND CMAKE_PREFIX_PATH ${compiler_prefix})
endif()

set(missing)

macro(need_package name)
  find_package(${name} ${ARGN} QUIET)
  if(NOT ${name}_FOUND)
    list(APPEND missing ${name})
  endif()
endmacro()

need_package(Boost 1.81 CONFIG COMPONENTS iostreams)
need_package(CLI11)
need_package(Eigen3 NO_MODULE)
need_package(FastFloat)
need_package(fmt 9)
need_package(hwy 1.0.3)
need_package(nlohmann_json 3.11)
need_package(Python3 COMPONENTS Interpreter)
need_package(TBB 2021)
need_package(Threads)
if(TREEATLAS_TESTS)
  need_package(GTest)
  need_package(rapidcheck)
  set(with_tests tests)
endif()

# These ship no CMake package in Debian, or none in conda-forge.
find_path(utf8cpp_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp)
if(NOT utf8cpp_INCLUDE_DIR)
  list(APPEND missing utfcpp)
endif()
add_library(utf8cpp::utf8cpp INTERFACE IMPORTED)
set_target_properties(utf8cpp::utf8cpp PROPERTIES INTERFACE_INCLUDE_DIRECTORIES ${utf8cpp_INCLUDE_DIR})
find_path(utf8proc_INCLUDE_DIR utf8proc.h)
find_library(utf8proc_LIBRARY utf8proc)
if(NOT utf8proc_INCLUDE_DIR OR NOT utf8proc_LIBRARY)
  list(APPEND missing libutf8proc)
endif()
add_library(utf8proc::utf8proc UNKNOWN IMPORTED)
set_target_properties(utf8proc::utf8proc PROPERTIES
  IMPORTED_LOCATION ${utf8proc_LIBRARY}
  INTERFACE_INCLUDE_DIRECTORIES ${utf8proc_INCLUDE_DIR})
file(GLOB python_packages ${compiler_prefix}/lib/python3*/site-packages)
find_file(TREEATLAS_PLOTLY_JS NAMES plotly.min.js plotly.js
  HINTS ${python_packages} /usr/share/python3-plotly ${Python3_SITELIB} PATH_SUFFIXES plotly/package_data
  DOC "plotly.js 2.6 or later, from the Python package plotly")
if(NOT TREEATLAS_PLOTLY_JS)
  list(APPEND missing plotly.js)
endif()

if(missing)
  list(JOIN missing ", " missing)
  execute_process(COMMAND bash ${PROJECT_SOURCE_DIR}/scripts/bootstrap --print ${with_tests}
    OUTPUT_VARIABLE remedy ERROR_VARIABLE remedy)
  # An indented line is not wrapped, so it can be copied.
  message(FATAL_ERROR "Building treeatlas needs ${missing}. To install all it needs:\n  ${remedy}")
endif()

# Since version 12.2, <fmt/core.h> declares fmt::format only on request.
target_compile_definitions(fmt::fmt INTERFACE $<$<VERSION_GREATER_EQUAL:${fmt_VERSION},12>:FMT_DEPRECATED_HEAVY_CORE>)
