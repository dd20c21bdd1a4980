# Every library comes from the system; scripts/bootstrap installs them.

set(missing)

macro(need_package name)
  find_package(${name} ${ARGN} QUIET)
  if(NOT ${name}_FOUND)
    list(APPEND missing ${name})
  endif()
endmacro()

need_package(Boost 1.81 CONFIG COMPONENTS iostreams)
need_package(CLI11)
need_package(Eigen3 3.4 NO_MODULE)
need_package(FastFloat)
need_package(fmt 9)
need_package(hwy 1.0.3)
need_package(nlohmann_json 3.11)
need_package(Python3 COMPONENTS Interpreter)
need_package(Spectra 1.0)
need_package(TBB 2021)
need_package(utf8cpp)
if(TREEATLAS_TESTS)
  need_package(GTest)
  need_package(rapidcheck)
  set(with_tests tests)
endif()

# These ship no CMake package.
find_path(LBFGSPP_INCLUDE_DIR LBFGS.h PATH_SUFFIXES LBFGSpp lbfgspp)
if(NOT LBFGSPP_INCLUDE_DIR)
  list(APPEND missing LBFGS++)
endif()
find_path(utf8proc_INCLUDE_DIR utf8proc.h)
find_library(utf8proc_LIBRARY utf8proc)
if(NOT utf8proc_INCLUDE_DIR OR NOT utf8proc_LIBRARY)
  list(APPEND missing libutf8proc)
endif()
add_library(utf8proc::utf8proc UNKNOWN IMPORTED)
set_target_properties(utf8proc::utf8proc PROPERTIES
  IMPORTED_LOCATION ${utf8proc_LIBRARY}
  INTERFACE_INCLUDE_DIRECTORIES ${utf8proc_INCLUDE_DIR})
find_file(TREEATLAS_PLOTLY_JS NAMES plotly.min.js plotly.js
  HINTS /usr/share/python3-plotly ${Python3_SITELIB}/plotly/package_data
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

# utf8cpp named its target differently before version 4.
if(NOT TARGET utf8cpp::utf8cpp)
  add_library(utf8cpp::utf8cpp ALIAS utf8cpp)
endif()
