add_executable(time-distances time_distances.cpp)
target_link_libraries(time-distances PRIVATE treeatlas::commands fmt::fmt)
add_executable(time-stats time_stats.cpp)
target_link_libraries(time-stats PRIVATE treeatlas::commands fmt::fmt)
