# Every library comes from the system; scripts/bootstrap installs them.

find_package(Boost 1.81 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(FastFloat REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(hwy 1.0.3 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_package(Spectra 1.0 REQUIRED)
find_package(TBB 2021 REQUIRED)
find_package(utf8cpp REQUIRED)
find_package(ZLIB REQUIRED)

# These ship no CMake package.
find_path(LBFGSPP_INCLUDE_DIR LBFGS.h PATH_SUFFIXES LBFGSpp lbfgspp REQUIRED)
foreach(name csv utf8proc)
  find_path(${name}_INCLUDE_DIR ${name}.h REQUIRED)
  find_library(${name}_LIBRARY ${name} REQUIRED)
  add_library(${name}::${name} UNKNOWN IMPORTED)
  set_target_properties(${name}::${name} PROPERTIES
    IMPORTED_LOCATION ${${name}_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR})
endforeach()

# utf8cpp named its target differently before version 4.
if(NOT TARGET utf8cpp::utf8cpp)
  add_library(utf8cpp::utf8cpp ALIAS utf8cpp)
endif()
