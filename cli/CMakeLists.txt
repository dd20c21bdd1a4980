file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(treeatlas ${sources})
target_link_libraries(treeatlas PRIVATE treeatlas::report CLI11::CLI11 fmt::fmt)
