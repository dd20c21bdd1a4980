# Every library comes from the system; scripts/bootstrap installs them.

find_package(Boost 1.81 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(FastFloat REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(hwy 1.0.3 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(Spectra 1.0 REQUIRED)
find_package(TBB 2021 REQUIRED)
find_package(utf8cpp REQUIRED)
find_package(ZLIB REQUIRED)

# LBFGS++ and libcsv ship no CMake package.
find_path(LBFGSPP_INCLUDE_DIR LBFGS.h PATH_SUFFIXES LBFGSpp lbfgspp REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
add_library(csv::csv UNKNOWN IMPORTED)
set_target_properties(csv::csv PROPERTIES
  IMPORTED_LOCATION ${CSV_LIBRARY}
  INTERFACE_INCLUDE_DIRECTORIES ${CSV_INCLUDE_DIR})

# utf8cpp named its target differently before version 4.
if(NOT TARGET utf8cpp::utf8cpp)
  add_library(utf8cpp::utf8cpp ALIAS utf8cpp)
endif()
