# The conda package: the program, the C++ library and the Python package. scripts/package-conda builds
# it with rattler-build.
package:
  name: treeatlas
  version: 0.2.0

source:
  path: ..

build:
  skip: win
  python:
    version_independent: true
  script:
    - cmake -S . -B build -G Ninja $CMAKE_ARGS -DCMAKE_INSTALL_PREFIX=$PREFIX -DCMAKE_INSTALL_LIBDIR=lib
      -DTREEATLAS_BATCHES=ON -DTREEATLAS_BUNDLE=OFF -DTREEATLAS_TESTS=OFF -DPython3_EXECUTABLE=$PYTHON
    - cmake --build build --parallel $CPU_COUNT
    - cmake --install build --prefix $PWD/stage
    - TREEATLAS_PREFIX=$PWD/stage $PYTHON -m pip install . --no-deps --no-build-isolation
      --config-settings cmake.define.TREEATLAS_BUNDLE=OFF
    # The program itself takes the place of the wheel's launcher.
    - rm -r $PREFIX/bin/treeatlas $SP_DIR/treeatlas/bin $SP_DIR/treeatlas_command.py
    - cmake --install build --strip

requirements:
  build:
    - ${{ compiler('cxx') }}
    - ${{ stdlib('c') }}
    - cmake >=4.4
    - ninja
  host:
    - python 3.12.*
    - python-abi3 3.12.*
    - pip
    - nanobind
    - scikit-build-core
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
  run:
    - python >=3.12
    - numpy >=1.23

tests:
  - script:
      - treeatlas explore $PREFIX/share/doc/treeatlas/examples/windows.tsv.gz
  - python:
      imports: [treeatlas]
      pip_check: false

about:
  summary: Statistics of sets of phylogenetic trees
  license: MIT
  license_file: LICENSE
