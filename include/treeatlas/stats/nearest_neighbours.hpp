#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "treeatlas/stats/clustering.hpp"

namespace treeatlas {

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
Vote vote(std::span<const double> distances, std::span<const Index> labels, const Voting& voting);

/// For each point, the vote of the points outside its fold.
std::vector<Vote> cross_validate(const Matrix& distances, std::span<const Index> labels,
                                 std::span<const Index> folds, const Voting& voting,
                                 const Context& context = default_context());

/// Deals whole `units`, numbered from 0, at random into so many folds.
Labels random_folds(std::span<const Index> units, std::size_t folds, std::uint64_t seed);

}  // namespace treeatlas
