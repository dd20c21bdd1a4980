#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "treeatlas/analysis/tree_distances.hpp"
#include "treeatlas/io/read_matrix.hpp"

namespace treeatlas {

/// The trees that a metric tells apart, or the different rows of a ready matrix, with their
/// distances, none of which is NA.
struct Points {
  /// For a matrix, each row has a stand-in of one leaf, by which tables can name it.
  TreeSet trees;
  /// None for a matrix.
  std::optional<MetricChoice> metric;
  Topologies distinct;
  std::shared_ptr<const Matrix> distances;
  std::vector<std::string> caveats;

  /// For each point, how many trees it stands for, by weight.
  std::vector<std::size_t> counts() const;
};

Points points_of(const TreeSet& trees, const MetricChoice& metric, const Context& context = default_context());
/// The matrix has passed `check_distances`.
Points points_of(NamedMatrix matrix, const Context& context = default_context());

}  // namespace treeatlas
