# The compilers of recipe.yaml, and the oldest systems that its package runs on.
cxx_compiler:
  - if: linux
    then: gxx
    else: clangxx
cxx_compiler_version:
  - if: linux
    then: "16"
    else: "22"
c_stdlib:
  - if: linux
    then: sysroot
    else: macosx_deployment_target
c_stdlib_version:
  - if: linux
    then: "2.17"
    else: "13.3"
