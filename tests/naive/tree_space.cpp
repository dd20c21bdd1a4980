#include "naive/tree_space.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

#include "bhv/geodesic.hpp"
#include "support/trees.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas::naive {
namespace {

using Edge = std::pair<Side, double>;
using Bundle = std::vector<Edge>;

bool conflict(const Side& a, const Side& b) {
  std::array<bool, 4> seen{};
  for (std::size_t i = 0; i < a.size(); ++i) seen[2 * int{a[i]} + int{b[i]}] = true;
  return std::ranges::count(seen, true) == 4;
}

bool conflicts_with(const Side& side, const Bundle& others) {
  return std::ranges::any_of(
      others, [&](const Edge& other) { return other.second > 0 && conflict(side, other.first); });
}

double norm(const Bundle& edges) {
  double length = 0;
  for (const Edge& edge : edges) length = std::hypot(length, edge.second);
  return length;
}

/// The squared distance along the edges that conflict with none; the others go to `a` and `b`.
double set_aside(const Edges& first, const Edges& second, Bundle& a, Bundle& b) {
  std::map<Side, double> differences;
  for (const auto& [side, length] : first.lengths) {
    const bool moves =
        length > 0 && conflicts_with(side, {second.lengths.begin(), second.lengths.end()});
    moves ? a.emplace_back(side, length).second : differences[side] += length;
  }
  for (const auto& [side, length] : second.lengths) {
    const bool moves =
        length > 0 && conflicts_with(side, {first.lengths.begin(), first.lengths.end()});
    moves ? b.emplace_back(side, length).second : differences[side] -= length;
  }
  return std::pow(norm({differences.begin(), differences.end()}), 2);
}

/// Pushes what it can along one path from `at` to the last node.
double push(Matrix& room, std::size_t at, double amount, std::vector<bool>& seen) {
  if (at + 1 == room.rows()) return amount;
  seen[at] = true;
  for (std::size_t to = room.rows(); to-- > 0;) {
    if (seen[to] || room(at, to) < 1e-15) continue;
    if (const double pushed = push(room, to, std::min(amount, room(at, to)), seen); pushed > 0) {
      room(at, to) -= pushed;
      room(to, at) += pushed;
      return pushed;
    }
  }
  return 0;
}

double squared_legs(const Bundle& a, const Bundle& b) {
  const std::size_t source = a.size() + b.size();
  Matrix room(source + 2, source + 2);
  for (std::size_t i = 0; i < a.size(); ++i) {
    room(source, i) = std::pow(a[i].second / norm(a), 2);
    for (std::size_t j = 0; j < b.size(); ++j)
      room(i, a.size() + j) = conflict(a[i].first, b[j].first) ? 2 : 0;
  }
  for (std::size_t j = 0; j < b.size(); ++j)
    room(a.size() + j, source + 1) = std::pow(b[j].second / norm(b), 2);
  double flow = 0;
  std::vector<bool> reached;
  double pushed = 1;
  while (pushed > 0) {
    pushed = push(room, source, 1, reached = std::vector<bool>(source + 2));
    flow += pushed;
  }
  if (a.empty() || b.empty() || flow > 1 - 1e-12) return std::pow(norm(a) + norm(b), 2);
  std::array<Bundle, 2> as;
  std::array<Bundle, 2> bs;
  for (std::size_t i = 0; i < a.size(); ++i) as[reached[i] ? 1 : 0].push_back(a[i]);
  for (std::size_t j = 0; j < b.size(); ++j) bs[reached[a.size() + j] ? 1 : 0].push_back(b[j]);
  return squared_legs(as[0], bs[0]) + squared_legs(as[1], bs[1]);
}

/// Drops any subset of `a` next and grows all that can then grow, if its turn is not before `time`.
double least_squared_path(const Bundle& a, const Bundle& b, double time) {
  double least = a.empty() ? 0 : std::numeric_limits<double>::infinity();
  for (std::size_t subset = 1; subset < std::size_t{1} << a.size(); ++subset) {
    std::array<Bundle, 2> as;
    std::array<Bundle, 2> bs;
    for (std::size_t i = 0; i < a.size(); ++i) as[subset >> i & 1U].push_back(a[i]);
    for (const Edge& edge : b) bs[conflicts_with(edge.first, as[0]) ? 0 : 1].push_back(edge);
    const double length = norm(as[1]) + norm(bs[1]);
    if (norm(as[1]) / length < time) continue;
    least =
        std::min(least, length * length + least_squared_path(as[0], bs[0], norm(as[1]) / length));
  }
  return least;
}

/// Returns the variance about `x`, and moves `x` a step towards the least in its topology.
double refine(Clades& x, std::span<const Clades> trees) {
  const Index leaves = x.leaf_count();
  const auto count = static_cast<double>(trees.size());
  std::vector<double> sums(x.lengths.size());
  std::vector<double> weights(x.lengths.size(), count);
  double variance = 0;
  bhv::Geodesic geodesic;
  for (const Clades& tree : trees) {
    geodesic.solve(x, tree);
    variance += std::pow(geodesic.length(), 2) / count;
    for (Index leaf = 0; leaf < leaves; ++leaf) sums[leaf] += tree.lengths[leaf];
    geodesic.for_each_shared([&](double, double y, Index split) { sums[leaves + split] += y; });
    geodesic.for_each_unshared([&](int side, Index split, double, Index leg) {
      if (side == 0)
        weights[leaves + split] += geodesic.legs()[leg].growing / geodesic.legs()[leg].shrinking;
    });
  }
  std::ranges::transform(sums, weights, x.lengths.begin(), std::divides());
  return variance;
}

}  // namespace

double geodesic_length(const Edges& first, const Edges& second) {
  Bundle a;
  Bundle b;
  const double straight = set_aside(first, second, a, b);
  return std::sqrt(straight + squared_legs(a, b));
}

double shortest_valid_path(const Edges& first, const Edges& second) {
  Bundle a;
  Bundle b;
  const double straight = set_aside(first, second, a, b);
  return std::sqrt(straight + least_squared_path(a, b, 0));
}

Edges scaled(Edges edges, double power) {
  double sum = 0;
  for (const auto& [side, length] : edges.lengths) sum += std::pow(length, power);
  for (auto& [side, length] : edges.lengths) length /= std::pow(sum, 1 / power);
  return edges;
}

double small_projective_distance(const Edges& first, const Edges& second, double pendants) {
  Bundle a;
  Bundle b;
  const double straight = set_aside(first, second, a, b);
  if (a.empty()) return std::sqrt(straight);
  const auto inner = [](const Edges& tree) {
    Bundle edges;
    for (const Side& side : tree.splits()) edges.emplace_back(side, tree.lengths.at(side));
    edges.resize(2, {edges.front().first, 0});
    return edges;
  };
  const Bundle x = inner(first);
  const Bundle y = inner(second);
  const auto total = [](const Bundle& e) { return e[0].second + e[1].second; };
  const auto radius = [&](const Bundle& e) {
    return std::sqrt(std::pow(norm(e), 2) + std::pow(total(e), 2) / pendants);
  };
  const double theta = std::acos(1 / (pendants + 1));
  const auto phi = [&](const Bundle& e, std::size_t i) {
    return std::atan2(e[1 - i].second * std::sin(theta),
                      e[i].second + e[1 - i].second * std::cos(theta));
  };
  double angle = std::numbers::pi;
  for (std::size_t i = 0; i < 4 && first.leaves == 5; ++i) {
    const Side& from = x[i / 2].first;
    const Side& to = y[i % 2].first;
    angle =
        std::min(angle, phi(x, i / 2) + theta * (from == to ? 0 : (conflict(from, to) ? 2 : 1)) +
                            phi(y, i % 2));
  }
  double flat = -std::pow(total(x) - total(y), 2) / pendants;
  for (const auto& [side, length] : first.lengths) {
    if (count(side) == 1 || count(side) + 1 == first.leaves)
      flat += std::pow(length - second.lengths.at(side), 2);
  }
  return std::sqrt(flat + std::pow(radius(x), 2) + std::pow(radius(y), 2) -
                   2 * radius(x) * radius(y) * std::cos(angle));
}

double least_variance(std::span<const Tree> trees) {
  std::vector<Clades> sample;
  for (const Tree& tree : trees) sample.push_back(clades_of(tree, {.with_lengths = true}));
  const TreeSet shapes = test::all_rooted_trees(trees.front().leaf_count());
  double least = std::numeric_limits<double>::infinity();
  for (const Index shape : distinct_topologies(shapes, false).first_tree) {
    if (shapes[shape].has_polytomy(false)) continue;
    Clades x = clades_of(shapes[shape], {.with_lengths = true});
    for (int step = 0; step < 60; ++step) least = std::min(least, refine(x, sample));
  }
  return least;
}

}  // namespace treeatlas::naive
