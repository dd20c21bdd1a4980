#include "tree/neighbour_joining.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "numeric/simd.hpp"
#include "support/trees.hpp"

namespace treeatlas::test::neighbour_joining_test {
namespace {

/// By the definition: every sum and every criterion afresh at each step.
Tree naive_joining(const Matrix& leaves) {
  std::vector<Index> live = all_indices(leaves.rows());
  Matrix d(2 * live.size(), 2 * live.size());
  std::vector<Node> nodes;
  for (const Index a : live) {
    nodes.push_back({.taxon = a});
    for (const Index b : live) d(a, b) = leaves(a, b);
  }
  while (live.size() > 2) {
    std::vector<double> shares(d.rows());
    for (const Index a : live) {
      for (const Index b : live) shares[a] += d(a, b) / static_cast<double>(live.size() - 2);
    }
    std::tuple best{1e300, kNone, kNone};
    for (const Index a : live) {
      for (const Index b : live)
        best = a < b ? std::min(best, {d(a, b) - shares[a] - shares[b], a, b}) : best;
    }
    const auto [criterion, a, b] = best;
    const auto joint = static_cast<Index>(nodes.size());
    nodes[a] = {joint, nodes[a].taxon, std::max(0.0, (d(a, b) + shares[a] - shares[b]) / 2)};
    nodes[b] = {joint, nodes[b].taxon, std::max(0.0, (d(a, b) + shares[b] - shares[a]) / 2)};
    nodes.emplace_back();
    std::erase(live, a);
    std::erase(live, b);
    for (const Index c : live) d(c, joint) = d(joint, c) = (d(a, c) + d(b, c) - d(a, b)) / 2;
    live.push_back(joint);
  }
  nodes[live[0]] = {live[1], nodes[live[0]].taxon, std::max(0.0, d(live[0], live[1]))};
  return tree_from_parents(nodes, false);
}

TEST(NeighbourJoining, PruningTheSearchChangesNothing) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    RandomStream random(seed, 0);
    Matrix distances(5 + 6 * seed, 5 + 6 * seed);
    // Odd seeds are far from any tree, and break the triangle inequality.
    for (std::size_t a = 0; a < distances.rows(); ++a) {
      for (std::size_t b = 0; b < a; ++b)
        distances(a, b) = distances(b, a) =
            random.uniform() + (seed % 2 == 0 ? static_cast<double>(a - b) : 0);
    }
    for_each_simd_target([&](std::string_view) {
      TreeSet both = empty_set(distances.rows());
      both.add(neighbour_joining(distances));
      both.add(naive_joining(distances));
      EXPECT_NEAR(test::distances(both, "wrf").front(), 0, 1e-9);
    });
  }
}

}  // namespace
}  // namespace treeatlas::test::neighbour_joining_test
