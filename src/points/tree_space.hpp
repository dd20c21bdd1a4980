#pragma once

// What can be asked of BHV and projective space besides distances and means.

#include <cstddef>
#include <cstdint>
#include <limits>

#include "treeatlas/analysis/tree_distances.hpp"
#include "treeatlas/base/table.hpp"
#include "treeatlas/stats/maps.hpp"

namespace treeatlas {

/// The trees at `steps` equal steps along the `bhv` geodesic between exactly two trees, both ends
/// included.
TreeSet geodesic_trees(const TreeSet& trees, std::size_t steps, const MetricChoice& metric,
                       const Context& context = default_context());

struct NetOptions {
  /// 0 for no net.
  std::size_t points = 0;
  double kappa = std::numeric_limits<double>::infinity();
  std::uint64_t seed = 1;
};

/// For each pair under `projective`: tree1, tree2, and the lower and upper bounds of its distance,
/// which are equal where it is exact. With a net, also the column epsilon_net.
Table projective_bounds(const TreeSet& trees, const MetricChoice& metric, const NetOptions& net,
                        const Context& context = default_context());

/// An epsilon net, and coordinates for it in Euclidean space (Zairis et al. 2016).
struct EmbeddedNet {
  /// The `given` trees, scaled to total length 1, and then the random ones.
  TreeSet trees;
  std::size_t given = 0;
  /// Bourgain's embedding of the net's shortest paths, with an axis in each row.
  Matrix axes;
  /// The paths over the true distances, which are NA above five leaves.
  Stretch paths;
  /// The distances on the axes over the paths.
  Stretch embedding;
};

/// Throws `InputError` if the net falls apart.
EmbeddedNet embed_epsilon_net(const TreeSet& trees, const MetricChoice& metric,
                              const NetOptions& net, const Context& context = default_context());

/// Trees drawn around exactly one, with a density that falls as exp(-alpha d) under `bhv` or
/// `projective`.
TreeSet simulate_mallows(const TreeSet& centre, const MetricChoice& metric, double alpha,
                         std::size_t count, std::uint64_t seed,
                         const Context& context = default_context());

}  // namespace treeatlas
