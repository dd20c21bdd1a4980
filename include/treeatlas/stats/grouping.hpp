#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "treeatlas/base/random.hpp"
#include "treeatlas/stats/clustering.hpp"

namespace treeatlas {

/// Points in groups, and in independent units such as patients. A unit's points in one group form
/// a cell, which permuting and resampling never break up.
class Grouping {
 public:
  /// `groups` are numbered from 0 with none missed; `units` may be any numbers.
  Grouping(Labels groups, std::span<const Index> units);

  const Labels& groups() const { return groups_; }
  std::size_t group_count() const { return unit_counts_.size(); }
  /// The number of units with a point in each group.
  std::span<const std::size_t> unit_counts() const { return unit_counts_; }

  /// The groups under the null hypothesis. Units that lie in one group exchange theirs, and a unit
  /// that spans several exchanges them among its own cells.
  Labels permuted(RandomStream random) const;
  /// The number of different permutations; infinite if it is huge.
  double arrangements() const;

  /// How often each point is drawn, when units that span the same groups are drawn among
  /// themselves: as many as there are with replacement or, if `subsample` is above 0, that many
  /// without.
  std::vector<double> resampled(RandomStream random, std::size_t subsample) const;

 private:
  Labels groups_;
  std::vector<std::size_t> unit_counts_;
  Labels unit_of_point_;
  Labels cell_of_point_;
  Labels group_of_cell_;
  /// Sets of cells that exchange groups, and sets of units that are drawn together.
  std::vector<std::vector<Index>> exchanges_;
  std::vector<std::vector<Index>> strata_;
};

/// The share of the `statistics`, of which the first is the true one, that are at least as large as
/// that, rounding aside.
double p_value_of(std::span<const double> statistics);

}  // namespace treeatlas
