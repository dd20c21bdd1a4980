#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "treeatlas/analysis/tree_distances.hpp"
#include "treeatlas/base/table.hpp"
#include "treeatlas/points/scored_map.hpp"

namespace treeatlas {

/// A picture of some trees.
struct View {
  enum class Kind : std::uint8_t {
    /// Three leaves: each tree by its edges' shares of its length, with the first corner on top.
    kTriangle,
    /// Four leaves: a spoke for each topology, and each tree out along it by its internal edge.
    kFourLeaves,
    /// Two principal coordinates.
    kMap,
  };
  using Place = std::array<double, 2>;

  Kind kind = Kind::kMap;
  /// The leaves at the corners, or the topologies of the spokes: up, then left, then right.
  std::vector<std::string> labels;
  /// NA for a tree that has no place: one of no length on the triangle, or an extra one on a map.
  std::vector<Place> trees;
  std::vector<Place> extras;
  std::optional<ScoredMap> map;
};

std::string_view name_of(View::Kind kind);

/// Adds the columns x and y.
void add_places(Table& table, std::span<const View::Place> places);

/// Whether the trees can be drawn on the triangle.
bool fit_triangle(const TreeSet& trees, bool rooted);

/// The triangle or the spokes, if the trees fit either. `extras`, such as centres, are on the same
/// taxa as the trees.
std::optional<View> draw_tiny(const TreeSet& trees, const MetricChoice& metric,
                              std::span<const Tree> extras,
                              const Context& context = default_context());

/// The first two axes of a map with a point for each tree.
View view_of(ScoredMap map, std::size_t extras);

}  // namespace treeatlas
