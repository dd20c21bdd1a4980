file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER sources EXCLUDE REGEX "/tests/fuzz/[^/]*$")
add_subdirectory(fuzz)
add_executable(treeatlas-tests ${sources})
# Each file of tests has a namespace of its own, so that their helpers cannot clash in a batch.
treeatlas_batch(treeatlas-tests)
target_include_directories(treeatlas-tests PRIVATE . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(treeatlas-tests PRIVATE
  treeatlas::commands treeatlas::bhv treeatlas::numeric fmt::fmt GTest::gmock GTest::gtest_main rapidcheck)
set_source_files_properties(support/trees.cpp PROPERTIES
  COMPILE_DEFINITIONS TREEATLAS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# The tests take longer to optimise than to run, and assertions in them should hold.
target_compile_options(treeatlas-tests PRIVATE ${TREEATLAS_LIGHT_OPTIMISATION} -UNDEBUG)
if(TREEATLAS_SANITIZE)
  # The oracles are the exception there, since nothing would be inlined into their loops.
  file(GLOB oracles naive/*.cpp)
  set_source_files_properties(${oracles} PROPERTIES COMPILE_OPTIONS -O1)
endif()
target_precompile_headers(treeatlas-tests PRIVATE
  ${TREEATLAS_COMMON_HEADERS} <gmock/gmock.h> <gtest/gtest.h>)

include(GoogleTest)
gtest_discover_tests(treeatlas-tests
  DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)

file(GLOB scripts CONFIGURE_DEPENDS cli/test_*.py)
foreach(script ${scripts})
  cmake_path(GET script STEM name)
  add_test(NAME cli.${name} COMMAND Python3::Interpreter -B ${script})
  set_tests_properties(cli.${name} PROPERTIES ENVIRONMENT TREEATLAS=$<TARGET_FILE:treeatlas>)
endforeach()
