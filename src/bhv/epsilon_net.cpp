#include "bhv/epsilon_net.hpp"

#include <algorithm>
#include <bit>
#include <boost/random/exponential_distribution.hpp>
#include <cmath>
#include <vector>

#include "bhv/small_trees.hpp"
#include "treeatlas/base/random.hpp"

namespace treeatlas::bhv {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

struct NetPoint {
  std::vector<double> pendants;
  std::vector<std::pair<SmallSplit, double>> edges;
};

NetPoint point_of(const Clades& tree) {
  NetPoint point{{tree.lengths.begin(), tree.lengths.begin() + tree.leaf_count()}, {}};
  for (Index i = 0; i < tree.split_count(); ++i) {
    const double length = tree.lengths[tree.leaf_count() + i];
    if (length > 0) point.edges.emplace_back(small_split(tree.leaves_of(tree.clades[i])), length);
  }
  return point;
}

/// Uniform on a random face: a random binary topology that keeps each split half of the time.
NetPoint random_point(Index leaves, bool rooted, RandomStream& random) {
  std::vector<SmallSplit> clades{1};
  for (Index leaf = 1; leaf + 1 < leaves; ++leaf) {
    const SmallSplit sister = clades[random.below(clades.size())];
    for (SmallSplit& clade : clades)
      clade |= (clade & sister) == sister && clade != sister ? 1U << leaf : 0;
    clades.insert(clades.end(), {sister | 1U << leaf, 1U << leaf});
  }
  double total = 0;
  const auto draw = [&] {
    const double length = boost::random::exponential_distribution<>()(random);
    total += length;
    return length;
  };
  NetPoint point{std::vector<double>(leaves), {}};
  std::generate_n(point.pendants.begin(), leaves - (rooted ? 1 : 0), draw);
  for (const SmallSplit clade : clades) {
    const auto size = static_cast<Index>(std::popcount(clade));
    if (size > 1 && size + 1 < leaves && random.below(2) == 0)
      point.edges.emplace_back(clade, draw());
  }
  for (double& length : point.pendants) length /= total;
  for (auto& [split, length] : point.edges) length /= total;
  return point;
}

/// The straight line between two points, if one topology holds both.
double link(const NetPoint& a, const NetPoint& b) {
  double sum = 0;
  for (const auto& [split, length] : a.edges) {
    sum += length * length;
    for (const auto& [other, other_length] : b.edges) {
      if (!are_compatible(split, other)) return kInfinity;
      if (split == other) sum -= 2 * length * other_length;
    }
  }
  for (const auto& [split, length] : b.edges) sum += length * length;
  for (std::size_t i = 0; i < a.pendants.size(); ++i)
    sum += std::pow(a.pendants[i] - b.pendants[i], 2);
  return std::sqrt(std::max(0.0, sum));
}

/// Dijkstra's method, until the first `wanted` points are settled.
std::vector<double> paths_from(Index start, std::span<const NetPoint> points, std::size_t wanted,
                               double kappa) {
  std::vector<double> lengths(points.size(), kInfinity);
  std::vector<Index> open = all_indices(points.size());
  lengths[start] = 0;
  for (Index at = start; lengths[at] < kInfinity;) {
    std::erase(open, at);
    if (open.empty() || open.front() >= wanted) break;
    for (const Index other : open) {
      const double step = link(points[at], points[other]);
      if (step < kappa) lengths[other] = std::min(lengths[other], lengths[at] + step);
    }
    at = std::ranges::min(open, {}, [&](Index point) { return lengths[point]; });
  }
  return lengths;
}

std::vector<NetPoint> points_of_net(std::span<const Clades> trees, const EpsilonNet& net) {
  std::vector<NetPoint> points;
  for (const Clades& tree : trees) points.push_back(point_of(tree));
  RandomStream random(net.seed, 0);
  for (std::size_t i = 0; i < net.points; ++i)
    points.push_back(random_point(trees.front().leaf_count(), net.rooted, random));
  return points;
}

Point with_listed_leaves(const NetPoint& point) {
  Point listed{point.pendants, {}};
  for (const auto& [split, length] : point.edges) {
    std::vector<Index> leaves = all_indices(point.pendants.size());
    std::erase_if(leaves, [side = split](Index leaf) { return (side >> leaf & 1U) == 0; });
    listed.edges.push_back({std::move(leaves), length});
  }
  return listed;
}

/// The method of Floyd and Warshall. A row that passes through itself does not change, so the rows
/// can be shortened at the same time.
void shorten_through_every_point(Matrix& paths, const Context& context) {
  constexpr std::size_t kRowsPerBlock = 128;
  const Context quiet = context.quiet();
  for (std::size_t via = 0; via < paths.rows(); ++via) {
    const std::span<const double> onwards = paths.row(via);
    parallel_blocks(quiet, paths.rows(), kRowsPerBlock, [&](std::size_t begin, std::size_t end) {
      for (std::size_t from = begin; from < end; ++from) {
        const std::span<double> row = paths.row(from);
        const double first = row[via];
        if (from == via || first == kInfinity) continue;
        for (std::size_t to = 0; to < row.size(); ++to)
          row[to] = std::min(row[to], first + onwards[to]);
      }
    });
    context.progress("epsilon net", via + 1, paths.rows());
  }
}

}  // namespace

WholeNet whole_epsilon_net(std::span<const Clades> trees, const EpsilonNet& net,
                           const Context& context) {
  const std::vector<NetPoint> points = points_of_net(trees, net);
  WholeNet whole{{}, Matrix(points.size(), points.size())};
  for (std::size_t a = 0; a < points.size(); ++a) {
    whole.points.push_back(with_listed_leaves(points[a]));
    for (std::size_t b = 0; b < a; ++b) {
      const double step = link(points[a], points[b]);
      whole.paths(a, b) = whole.paths(b, a) = step < net.kappa ? step : kInfinity;
    }
  }
  shorten_through_every_point(whole.paths, context);
  return whole;
}

Matrix epsilon_net_distances(std::span<const Clades> trees, const EpsilonNet& net,
                             const Context& context) {
  const std::vector<NetPoint> points = points_of_net(trees, net);
  Matrix distances(trees.size(), trees.size());
  const auto search = [&](std::size_t from) {
    const std::vector<double> lengths =
        paths_from(static_cast<Index>(from), points, from, net.kappa);
    for (std::size_t to = 0; to < from; ++to) {
      distances(from, to) = distances(to, from) = lengths[to] < kInfinity ? lengths[to] : kNA;
    }
  };
  parallel_for(context, trees.size(), search, "epsilon net");
  return distances;
}

}  // namespace treeatlas::bhv
