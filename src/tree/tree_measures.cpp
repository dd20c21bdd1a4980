#include "tree/tree_measures.hpp"

#include <algorithm>
#include <cmath>

#include "base/mean_of_known.hpp"
#include "tree/support_fields.hpp"

namespace treeatlas {
namespace {

/// The distances from one point to some leaves.
struct LeafDistances {
  double count = 0;
  double sum = 0;
  double squares = 0;

  LeafDistances farther(double by) const {
    return {count, sum + count * by, squares + by * (2 * sum + count * by)};
  }
  LeafDistances operator+(const LeafDistances& other) const {
    return {count + other.count, sum + other.sum, squares + other.squares};
  }
  LeafDistances operator-(const LeafDistances& other) const {
    return {count - other.count, sum - other.sum, squares - other.squares};
  }
  /// The variance, times the square of the count.
  double spread() const { return squares * count - sum * sum; }
};

}  // namespace

double total_length(const Tree& tree) {
  double sum = 0;
  for (const Node& node : tree.nodes().first(tree.root())) sum += node.length;
  return sum;
}

double clock_deviation(const Tree& tree) {
  // The sums of squares are rounded, so a smaller deviation cannot be told from 0.
  constexpr double kResolution = 1e-6;
  if (!(total_length(tree) > 0)) return kNA;
  const std::span<const Node> nodes = tree.nodes();
  // First to the leaves below each node, and then, from the root down, to all of them.
  std::vector<LeafDistances> from(nodes.size());
  for (Index i = 0; i < tree.root(); ++i) {
    if (nodes[i].is_leaf()) from[i].count = 1;
    from[nodes[i].parent] = from[nodes[i].parent] + from[i].farther(nodes[i].length);
  }
  LeafDistances best = from.back();
  for (Index i = tree.root(); i-- > 0;) {
    const double length = nodes[i].length;
    const LeafDistances below = from[i];
    const LeafDistances above = (from[nodes[i].parent] - below.farther(length)).farther(length);
    from[i] = below + above;
    // The variance is least where the leaves on the two sides are equally far on average.
    const double balance = (above.sum / above.count - below.sum / below.count) / 2;
    const double up = std::clamp(balance, 0.0, std::max(length, 0.0));
    const LeafDistances here = below.farther(up) + above.farther(-up);
    if (here.spread() < best.spread()) best = here;
  }
  const double deviation = std::sqrt(std::max(best.spread(), 0.0)) / best.sum;
  return deviation < kResolution ? 0 : deviation;
}

TreeMeasures measure_trees(const TreeSet& trees, const Context& context) {
  constexpr std::size_t kTreesPerTask = 64;
  const std::vector<double> unknown(trees.size(), kNA);
  TreeMeasures found{unknown, unknown, unknown, unknown};
  const FieldChoice fields(trees, 0);
  parallel_blocks(context, trees.size(), kTreesPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      found.taxa[i] = static_cast<double>(trees[i].leaf_count());
      found.lengths[i] = total_length(trees[i]);
      found.mean_supports[i] = mean_of_known(fields.supports_of(trees[i]));
      found.clock_deviations[i] = clock_deviation(trees[i]);
    }
  });
  return found;
}

}  // namespace treeatlas
