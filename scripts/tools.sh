# shellcheck shell=bash
# Chooses the compiler and libraries for the other scripts, which source this from the project's root.
# It keeps to Bash 3.2, which macOS has.
#
# TREEATLAS_TOOLS overrules the choice: "system", or "conda" for conda-forge's packages in build-tools/.

conda_tools=$PWD/build-tools/conda
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

# conda is often a function of the user's shell, which leaves the program's path in a variable.
find_conda() {
  local program
  for program in "${MAMBA_EXE:-}" micromamba mamba "${CONDA_EXE:-}" conda; do
    command -v "$program" && return
  done
}

has_new_compiler() {
  local macros
  macros=$("${CXX:-c++}" -dM -E -x c++ /dev/null 2>/dev/null) || return
  [[ $macros =~ __GNUC__\ (1[6-9]|[2-9][0-9])|__clang_major__\ (2[2-9]|[3-9][0-9]) ]] &&
    [[ $(cmake --version 2>/dev/null) =~ version\ (4\.([4-9]|[1-9][0-9])|[5-9]) ]]
}

can_use_apt() {
  command -v apt-get >/dev/null || return
  ((EUID == 0)) && return
  command -v sudo >/dev/null || return
  [[ " $(id -nG) " =~ \ (sudo|admin)\  ]] || sudo -n -l apt-get >/dev/null 2>&1
}

tools_of_build() {
  [[ -f build/build.ninja ]] || return 0
  if grep -q '^CMAKE_CXX_COMPILER:.*/build-tools/conda/' build/CMakeCache.txt; then
    echo conda
  else
    echo system
  fi
}

best_tools() {
  if has_new_compiler && { can_use_apt || ! find_conda >/dev/null; }; then
    echo system
  else
    echo conda
  fi
}

# A build goes on with the tools that began it, and other tools get a folder of their own.
began_with=$(tools_of_build)
export TREEATLAS_TOOLS=${TREEATLAS_TOOLS:-${began_with:-$(best_tools)}}
build=build
[[ ${began_with:-$TREEATLAS_TOOLS} == "$TREEATLAS_TOOLS" ]] || build=build-$TREEATLAS_TOOLS

case $TREEATLAS_TOOLS in
  system) ;;
  conda)
    export PATH=$conda_tools/bin:$PATH CXX=$conda_tools/bin/g++
    [[ $(uname) != Darwin ]] || CXX=$conda_tools/bin/clang++
    # These would bring in the libraries of another environment, or of a cluster's modules.
    unset CFLAGS CPPFLAGS CXXFLAGS LDFLAGS CMAKE_PREFIX_PATH CPATH CPLUS_INCLUDE_PATH LIBRARY_PATH LD_LIBRARY_PATH
    ;;
  *)
    echo "TREEATLAS_TOOLS is '$TREEATLAS_TOOLS'; it may be 'system' or 'conda'." >&2
    exit 2
    ;;
esac

# configure [CMAKE OPTION...] begins a build, unless there is one.
configure() {
  [[ -f $build/build.ninja ]] || cmake -S . -B "$build" -G Ninja --log-level=WARNING "$@" >&2
}

compile() { cmake --build "$build" --parallel "$jobs" --target "$@" >&2; }

# python_tools FOLDER PACKAGE... keeps a virtual environment of just these packages from PyPI.
python_tools() {
  [[ $(cat "$1/wanted" 2>/dev/null) != "${*:2}" ]] || return 0
  python3 -m venv --clear "$1"
  "$1/bin/pip" install --quiet --disable-pip-version-check "${@:2}" >&2
  echo "${*:2}" >"$1/wanted"
}

# make_environment FOLDER FILE keeps a conda environment, made afresh whenever the file changes.
make_environment() {
  local conda
  [[ $(cat "$1/wanted.yml" 2>/dev/null) != "$(cat "$2")" ]] || return 0
  if ! conda=$(find_conda); then
    echo "treeatlas takes GCC 16, CMake 4.4 and its libraries from conda-forge here, but found no"
    echo "micromamba, mamba or conda. Install one, which needs no root (Miniforge has mamba and conda),"
    echo "or load your cluster's module for it. Then run this again. docs/install.md has other ways."
    exit 1
  fi
  echo "Installing conda-forge's packages in $1, with $conda"
  rm -rf "$1"
  CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$conda" env create --quiet --prefix "$1" --file "$2"
  cp "$2" "$1/wanted.yml"
} >&2

# conda_packages NAME PACKAGE... keeps an environment of just these packages in build-tools/NAME.
conda_packages() {
  mkdir -p build-tools
  {
    printf 'channels: [conda-forge, nodefaults]\ndependencies:\n'
    printf '  - %s\n' "${@:2}"
  } >"build-tools/$1.yml"
  make_environment "$PWD/build-tools/$1" "build-tools/$1.yml"
}

# configure_with_zig SOURCE TARGET FLAGS [CMAKE OPTION...] begins a build for Arm in build-TARGET. Zig's
# toolchain is Clang with libc++ and the headers of many systems.
configure_with_zig() {
  python_tools build-tools/zig ziglang==0.17.0
  local zig=("$PWD"/build-tools/zig/lib/python3*/site-packages/ziglang/zig)
  build=build-$2
  export ZIG_GLOBAL_CACHE_DIR=$PWD/$build/cache ZIG_LOCAL_CACHE_DIR=$PWD/$build/cache
  [[ ! -f $build/build.ninja ]] || return 0
  CXX="${zig[0]} c++ -target $2" CXXFLAGS="-g0 -fno-sanitize=undefined $3" \
    cmake -S "$1" -B "$build" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_SKIP_RPATH=ON \
    -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY -DCMAKE_LINK_DEPENDS_USE_LINKER=OFF \
    -DTREEATLAS_BATCHES=ON -DTREEATLAS_LIGHT_OPTIMISATION=-O0 "${@:4}" >&2
}
