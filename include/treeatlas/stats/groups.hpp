#pragma once

// Points in groups that are known beforehand: tests of whether the groups differ, the bootstrap of
// their centres, and votes on the group of a new point.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "treeatlas/base/random.hpp"
#include "treeatlas/space/distances.hpp"
#include "treeatlas/stats/clustering.hpp"

namespace treeatlas {

/// Points in groups, and in independent units such as patients. A unit's points in one group form
/// a cell, which permuting and resampling never break up.
class Grouping {
 public:
  /// `groups` are numbered from 0 with none missed; `units` may be any numbers. `rows` gives
  /// each point's row in the distances, so that equal points can share one. By default it is the
  /// point's own number.
  Grouping(Labels groups, std::span<const Index> units, Labels rows = {});

  const Labels& groups() const { return groups_; }
  const Labels& rows() const { return rows_; }
  /// For each row up to the last that is used, the summed `weights` of its points in this group.
  /// With no weights, their number.
  std::vector<double> by_row(Index group, std::span<const double> weights = {}) const;
  /// By how much what dependence is left among the units multiplies the variance of a group's
  /// mean. The tests divide their observed F by it.
  double inflation() const { return inflation_; }
  void set_inflation(double inflation) { inflation_ = inflation; }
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
  Labels rows_;
  std::size_t row_count_ = 0;
  double inflation_ = 1;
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

struct TestResult {
  double statistic = kNA;
  double p_value = kNA;
};

/// Permutation tests of whether groups come from one distribution.
struct GroupTests {
  /// PERMANOVA's pseudo-F (Anderson 2001), and the share of the variance that is between groups.
  TestResult location;
  double r_squared = kNA;
  /// The F of the points' distances to their groups' centroids (Anderson 2006), found afresh under
  /// each permutation.
  TestResult spread;
  /// The energy statistic (Szekely & Rizzo 2004; Rizzo & Szekely 2010), which sees any difference.
  TestResult energy;
};

/// Every group needs two units. O(permutations * (rows^2 + points)).
GroupTests test_groups(const Matrix& distances, const Grouping& grouping, std::size_t permutations,
                       std::uint64_t seed, const Context& context = default_context());

/// From a sample that has two points of each group at least, estimates the `r_squared` of all the
/// points, whose groups have these `sizes`. The sample's own is too high, and follows its sizes.
double estimate_r_squared(const Matrix& distances, const Grouping& sample,
                          const std::vector<std::size_t>& sizes);

/// Whether the points change steadily along `values`, which has one for each of the grouping's
/// groups. The statistic is the share of the variance that a line in the values' ranks explains
/// (McArdle & Anderson 2001).
TestResult test_trend(const Matrix& distances, const Grouping& grouping,
                      std::span<const double> values, std::size_t permutations, std::uint64_t seed,
                      const Context& context = default_context());

/// Whether groups have the same shape, wherever they lie. Distances that share a point are not
/// independent, so the tests permute points and not distances.
struct DistanceDistributions {
  /// More points are represented by a random sample of about this many.
  static constexpr std::size_t kMostPoints = 400;

  std::size_t points_used = 0;
  /// The edges of equal bins of distance, and for each group the share of its pairs in each bin.
  std::vector<double> edges;
  Matrix histograms;
  /// On the distances within each group: Kolmogorov and Smirnov's largest gap between two groups'
  /// distributions, and chi-square on deciles.
  TestResult kolmogorov_smirnov;
  TestResult chi_square;
  /// Chi-square on the distance matrices of triples within each group, classed by the quartiles of
  /// their three distances.
  TestResult matrix_chi_square;
};

/// Each point has its own row.
DistanceDistributions compare_distributions(const Matrix& distances, const Grouping& grouping,
                                            std::size_t permutations, std::uint64_t seed,
                                            const Context& context = default_context());

struct BootstrapOptions {
  std::size_t replicates = 1000;
  /// If above 0, draw so many units without replacement.
  std::size_t subsample = 0;
  std::uint64_t seed = kDefaultSeed;
};

/// Distances between the centres of resampled groups; a column for each replicate.
struct CentreBootstrap {
  /// A row for each pair of groups: (0,1), (0,2)... (1,2)...
  Matrix between;
  /// A row for each group: between two independent resamples of it, which is what chance alone
  /// does.
  Matrix within;
};

/// `centres` are those of the whole groups.
CentreBootstrap bootstrap_centres(const CentreFinder& find,
                                  std::span<const std::unique_ptr<Centre>> centres,
                                  const Grouping& grouping, const BootstrapOptions& options,
                                  const Context& context = default_context());

/// The same as that gives with `medoid_finder`, several times as fast.
CentreBootstrap bootstrap_medoids(const Matrix& distances, const Grouping& grouping,
                                  const BootstrapOptions& options,
                                  const Context& context = default_context());

struct Voting {
  std::size_t neighbours = 5;
  /// Weigh each vote by one over the distance, so that neighbours at 0 decide alone.
  bool weighted = false;
};

struct Vote {
  /// `kNone` if there is no one to vote.
  Index label = kNone;
  /// Of the votes cast.
  double share = kNA;
};

/// The vote of the nearest points, given the `distances` to points with these `labels`; those at NA
/// take no part. Points tied with the last neighbour share its vote, so their order does not
/// matter. A tied vote goes to the label with the nearest point.
/// With `counts`, each distance stands for so many points.
Vote vote(std::span<const double> distances, std::span<const Index> labels, const Voting& voting,
          std::span<const std::size_t> counts = {});

/// For each point, the vote of the `voters` outside its fold.
std::vector<Vote> cross_validate(const Matrix& distances, const Grouping& grouping,
                                 std::span<const Index> folds, std::span<const Index> voters,
                                 const Voting& voting, const Context& context = default_context());

/// Deals whole `units`, numbered from 0, at random into so many folds.
Labels random_folds(std::span<const Index> units, std::size_t folds, std::uint64_t seed);

}  // namespace treeatlas
