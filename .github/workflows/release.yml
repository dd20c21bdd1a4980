# Builds and tests the wheels and the program's tarball. A tag such as v0.2.0 also publishes them: to
# PyPI, which must list this workflow as a trusted publisher, and as a release of this repository.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15]
    runs-on: ${{ matrix.os }}
    env:
      TREEATLAS_TOOLS: conda
      MACOSX_DEPLOYMENT_TARGET: "13.3"
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: grep "^project(treeatlas VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt
      - run: scripts/test
      - run: scripts/test-release wheels
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.os }}
          path: build/packages/treeatlas-*

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: packages
      - name: Set aside what PyPI takes
        run: |
          mkdir dist
          mv packages/*/*.whl "packages/ubuntu-24.04/treeatlas-${GITHUB_REF_NAME#v}.tar.gz" dist/
      - uses: pypa/gh-action-pypi-publish@release/v1
      - name: Attach the wheels and the program's tarball to a release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --generate-notes dist/*.whl packages/*/*-linux-*.tar.gz
