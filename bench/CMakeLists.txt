add_executable(time-distances time_distances.cpp)
target_link_libraries(time-distances PRIVATE treeatlas::analysis fmt::fmt)
