file(GLOB targets CONFIGURE_DEPENDS *.cpp)

if(NOT TREEATLAS_FUZZ)
  # So that lint sees them.
  add_library(treeatlas-fuzz-sources OBJECT EXCLUDE_FROM_ALL ${targets})
  target_link_libraries(treeatlas-fuzz-sources PRIVATE treeatlas::commands)
  target_include_directories(treeatlas-fuzz-sources PRIVATE ${PROJECT_SOURCE_DIR}/src)
  return()
endif()

# Whole modules take minutes to build with sanitizers, so these are the parsers and what they call.
# The linker drops the other functions in their files, and with them the need for the rest.
# If it misses a symbol, add that symbol's file here.
set(src ${PROJECT_SOURCE_DIR}/src)
file(GLOB sources CONFIGURE_DEPENDS ${src}/base/*.cpp ${src}/io/*.cpp)
list(FILTER sources EXCLUDE REGEX "/(digest|random|output_file|stored_rows|tile_[a-z]+|write_matrix|write_table)\\.cpp$")
foreach(name
    tree/edge_notes tree/labels
    tree/annotations tree/shape tree/support tree/taxa tree/tree tree/tree_set tree/tree_stream
    ranked/codes ranked/f_matrix space/drivers space/tiling genealogy/characters genealogy/words
    genealogy/built_trees load/covariates load/first_appearances load/input load/log_file
    load/log_names load/mcmc_log load/metadata
    load/sheet_join load/spelling load/tip_map load/tip_rows
    commands/build/evidence commands/build/mutation_calls commands/build/patient_calls
    commands/build/sample_sheets
    commands/build/mutation_table commands/build/word_list commands/ranked/encode
    commands/subtrees/dates commands/summarize/summarize)
  list(APPEND sources ${src}/${name}.cpp)
endforeach()

add_compile_options(-fsanitize=fuzzer-no-link -ffunction-sections -fdata-sections)
add_compile_definitions(FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION HWY_COMPILE_ONLY_STATIC
  TREEATLAS_VERSION="${PROJECT_VERSION}")
add_link_options(-fsanitize=fuzzer LINKER:--gc-sections LINKER:-z,start-stop-gc)

add_library(treeatlas_parsers STATIC ${sources} ${src}/numeric/bits.cpp)
# Names may repeat from one module to the next, so each folder is batched by itself.
treeatlas_batch_by_folder(treeatlas_parsers ${sources})
target_include_directories(treeatlas_parsers
  PUBLIC ${PROJECT_SOURCE_DIR}/include ${src} PRIVATE ${src}/numeric)
target_link_libraries(treeatlas_parsers PUBLIC Boost::headers FastFloat::fast_float
  fmt::fmt hwy::hwy TBB::tbb utf8cpp::utf8cpp utf8proc::utf8proc Boost::iostreams)
target_precompile_headers(treeatlas_parsers PRIVATE ${TREEATLAS_COMMON_HEADERS})

add_custom_target(fuzzers)
foreach(source ${targets})
  cmake_path(GET source STEM name)
  add_executable(fuzz-${name} ${source})
  target_link_libraries(fuzz-${name} PRIVATE treeatlas_parsers)
  target_precompile_headers(fuzz-${name} REUSE_FROM treeatlas_parsers)
  add_dependencies(fuzzers fuzz-${name})
endforeach()
