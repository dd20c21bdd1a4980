#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "bhv/mean.hpp"
#include "tree/clades.hpp"
#include "treeatlas/base/context.hpp"

namespace treeatlas::bhv {

struct EpsilonNet {
  /// There are (2n - 5)!! topologies to cover.
  static constexpr Index kMostLeaves = 7;

  std::size_t points = 2000;
  /// Points that share a topology are linked if they are closer than this.
  double kappa = std::numeric_limits<double>::infinity();
  std::uint64_t seed = 1;
  bool rooted = false;
};

/// Projective distances by the method of Zairis et al. (2016), as a cross-check: shortest paths
/// through random trees of total length 1, on every topology and every face between topologies.
/// Each is an upper bound, which falls towards the distance as the points grow; NA if the net does
/// not connect the pair. The `trees` are scaled to total length 1.
Matrix epsilon_net_distances(std::span<const Clades> trees, const EpsilonNet& net,
                             const Context& context = default_context());

/// The `trees` and then the net's random points, with the shortest paths between all of them.
struct WholeNet {
  std::vector<Point> points;
  /// Infinite where there is none.
  Matrix paths;
};

/// O(points^3).
WholeNet whole_epsilon_net(std::span<const Clades> trees, const EpsilonNet& net,
                           const Context& context = default_context());

}  // namespace treeatlas::bhv
