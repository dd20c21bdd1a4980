#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "tree/clades.hpp"
#include "tree/split_table.hpp"

namespace treeatlas::bhv {

/// A tree as its edges.
struct Point {
  struct Edge {
    /// The side without the last leaf.
    std::vector<Index> leaves;
    double length = 0;
    /// Its number in the `Sample` that it came from, if it came from one.
    SplitId id = kNone;
  };

  std::vector<double> pendants;
  std::vector<Edge> edges;

  double total() const;
  void scale(double factor);
  /// Leaf i is `taxa[i]`.
  Tree to_tree(std::span<const TaxonId> taxa, bool rooted) const;
  Clades to_clades() const;
};

/// Trees with lengths on the same leaves, prepared for finding their means under many weightings.
class Sample {
 public:
  Sample(std::vector<Clades> trees, const Context& context);

  std::span<const Clades> trees() const { return trees_; }
  Index leaf_count() const { return trees_.front().leaf_count(); }
  const SplitTable& splits() const { return splits_; }
  std::span<const Index> leaves_of(SplitId split) const { return leaves_[split]; }

  Point::Edge edge(SplitId split, double length) const {
    return {{leaves_[split].begin(), leaves_[split].end()}, length, split};
  }

 private:
  std::vector<Clades> trees_;
  SplitTable splits_;
  std::vector<std::span<const Index>> leaves_;
};

struct MeanSearch {
  /// A point to start from, such as the mean under similar weights.
  const Point* start = nullptr;
  /// The search ends after so many tries in a row that gain nothing.
  std::size_t patience = 60;
};

/// The Frechet mean: the tree with the least weighted sum of squared distances to the sample.
///
/// Within one binary topology the lengths are converged to rounding, and an edge that should vanish
/// is exactly absent. The search then tries other ways to resolve the polytomies. The objective is
/// convex, so trying all would prove the optimum; it tries the sample's splits, heaviest first.
Point mean(const Sample& sample, std::span<const double> weights, const MeanSearch& search = {},
           const Context& context = default_context());

}  // namespace treeatlas::bhv
