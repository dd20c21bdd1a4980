#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "treeatlas/base/table.hpp"

namespace treeatlas {

/// Room for most binomials, and little enough for three names to fit on a line of a verdict.
inline constexpr std::size_t kRoomForName = 28;

/// The names, with those longer than `room` bytes cut to the words that tell them apart. With no
/// room, as suits files and runs, every name loses the words that they all start or end with.
/// Different names stay different, and a result is always an unbroken piece of its name.
std::vector<std::string> shorten_names(std::span<const std::string> names, std::size_t room);

/// Names for trees, of which some may be equal. Those are followed by the value in the first of
/// the `columns` that tells them all apart, as in "A1 (Window 300000)", or else by their position.
std::vector<std::string> distinct_tree_names(std::vector<std::string> names, const Table& columns);

}  // namespace treeatlas
