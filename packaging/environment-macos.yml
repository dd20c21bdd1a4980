# As environment-linux.yml, for macOS. Clang takes the system's headers from Xcode's command line tools.
name: treeatlas
channels: [conda-forge, nodefaults]
dependencies:
  - clangxx >=22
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
  - tbb-devel
  - utfcpp
  - gmock
  - rapidcheck
