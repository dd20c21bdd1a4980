#pragma once

#include <memory>
#include <string>
#include <vector>

#include "treeatlas/analysis/tree_distances.hpp"

namespace treeatlas {

/// Whether the settled metric has means as it is set.
bool has_means(const MetricChoice& metric);

/// Trees with the distances among them all, none of which is NA, and a way to find their centres.
class Measured {
 public:
  Measured(TreeSet trees, const MetricChoice& choice, const Context& context = default_context());
  /// A `sample` of `all` the trees, which have a say in the metric. The `distances` are the
  /// sample's.
  Measured(const TreeSet& all, std::span<const Index> sample, const MetricChoice& choice,
           const Distances& distances, const Context& context = default_context());

  const TreeSet& trees() const { return trees_; }
  const MetricChoice& metric() const { return metric_; }
  const Matrix& distances() const { return *distances_; }
  std::shared_ptr<const Matrix> shared_distances() const { return distances_; }
  /// What a user must know of the distances: shared taxa, estimates and approximations.
  const std::vector<std::string>& caveats() const { return caveats_; }

  /// Means if the metric has them for these trees, and otherwise medoids.
  TreeMeans centres(const Context& context = default_context()) const;
  bool has_means() const { return treeatlas::has_means(metric_); }
  Tree tree_of(const Centre& centre) const;

 private:
  void settle(Matrix distances, const TreeSet& all, const Context& context);

  TreeSet trees_;
  MetricChoice metric_;
  std::shared_ptr<const Matrix> distances_;
  std::vector<std::string> caveats_;
};

/// The error for a tree that shares too few taxa with most others.
InputError incomparable(const TreeSet& trees, std::size_t tree);

/// Each tree's weight. Throws `InputError` if all are 0.
std::vector<double> weights_of(const TreeSet& trees);

/// How many trees a sample with these weights stands for. One at their lower quartile counts once,
/// but they stand for no fewer than they are, and a few for no more than 200.
std::size_t weighed_size(std::vector<double> weights);

/// How many of those each point stands for. A tree's point may be `kNone`.
std::vector<std::size_t> weighed_counts(const TreeSet& trees, std::span<const Index> point_of_tree);

/// Throws `InputError` if the trees' weights differ, which `method` cannot allow for.
void require_equal_weights(const TreeSet& trees, std::string_view method);

}  // namespace treeatlas
