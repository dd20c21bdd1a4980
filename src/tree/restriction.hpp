#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "treeatlas/tree/tree.hpp"

namespace treeatlas {

/// Cuts one tree down to many sets of leaves (Zairis et al. 2016). After O(m log m) preparation for
/// m leaves, a set of k takes O(k log k), whatever the size or depth of the tree.
class Restrictor {
 public:
  explicit Restrictor(Tree tree);

  /// The tree on these distinct `taxa` of its own, with `taxa[i]` renamed `labels[i]`. Merged edges
  /// add their lengths. A rooted tree is rooted at the leaves' last common ancestor.
  Tree restricted(std::span<const TaxonId> taxa, std::span<const TaxonId> labels) const;
  /// The most edges that this merges into one.
  std::size_t most_merged(std::span<const TaxonId> taxa, bool as_rooted) const;

 private:
  /// The path from the root. Its length is `high + low`, so that the difference of two is as
  /// accurate as the sum of the edges between them.
  struct Depth {
    double high = 0;
    double low = 0;
    Index edges = 0;
    Index missing = 0;
  };

  /// The last common ancestor of the nodes `first < second`.
  Index ancestor(Index first, Index second) const;
  /// The leaves and the nodes at which their paths fork, in postorder.
  std::vector<Index> kept_nodes(std::span<const TaxonId> taxa) const;
  double length_between(Index node, Index above) const;

  Tree tree_;
  std::vector<Index> node_of_;
  std::vector<Depth> depths_;
  /// Row r holds the highest parent of each run of 2^r nodes.
  std::vector<Index> highest_;
};

/// Sets of `k` positions, each in increasing order.
class Subsets {
 public:
  /// The number of ways to choose `k` of `count`, which is approximate above 2^53.
  static double possible(std::size_t count, std::size_t k);

  // These take 0 < k <= count.

  static Subsets all(std::size_t count, std::size_t k);
  /// Uniform and independent, so a set may repeat.
  static Subsets sampled(std::size_t count, std::size_t k, std::size_t draws, std::uint64_t seed);
  /// The count - k + 1 runs of consecutive positions.
  static Subsets windows(std::size_t count, std::size_t k);

  std::size_t k() const { return k_; }
  std::size_t size() const { return positions_.size() / k_; }
  std::span<const Index> operator[](std::size_t i) const {
    return std::span(positions_).subspan(i * k_, k_);
  }

 private:
  explicit Subsets(std::size_t k) : k_(k) {}

  std::size_t k_;
  std::vector<Index> positions_;
};

}  // namespace treeatlas
