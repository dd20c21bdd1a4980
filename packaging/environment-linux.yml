# What treeatlas builds and is tested with on Linux, from conda-forge. scripts/bootstrap installs it
# in build-tools/ where Debian's packages cannot be used. Keep environment-macos.yml and recipe.yaml in step.
name: treeatlas
channels: [conda-forge, nodefaults]
dependencies:
  - gxx >=16
  - binutils
  - sysroot_linux-64 2.17  # The oldest C library that conda-forge builds for, as on CentOS 7.
  - strace
  - cmake >=4.4
  - ninja
  - python >=3.12
  - plotly
  - cli11
  - eigen
  - fast_float
  - fmt
  - libboost-devel
  - libhwy
  - libutf8proc
  - nlohmann_json
  - tbb-devel 2021.4  # Later builds need a newer C++ runtime than manylinux_2_28 promises.
  - utfcpp
  - gmock
  - rapidcheck
