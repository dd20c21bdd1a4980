#pragma once

// The evidence that a division follows a gap among the trees, and does not just cut one cloud.

#include <vector>

#include "structure/camps_divisions.hpp"

namespace treeatlas::camp_search {

/// The trees' counts, with 0 for those that go against too few markers to belong anywhere on the
/// scale of scores. A tree that lacks the taxon that moves fits both sides, but is no intermediate.
std::vector<double> decisive_counts(const Group& group, const Division& division);

struct Gap {
  /// The density of scores between the sides, over that at the sparser side's median.
  double depth = 1;
  /// The chance of so few trees between the sides, if the scores were spread evenly.
  double p = 1;

  /// Ranks gaps by their evidence and their emptiness. Among many trees only the second tells.
  double clearness() const;
};

/// `counts` are the trees' as independent observations.
Gap find_gap(const Division& division, std::span<const double> counts);

/// How many neighbouring trees of one side are worth one independent tree; at least 1.
double trees_per_observation(const Group& group, const Division& division);

/// The chance that, if splits came independently, some set of them as large as the smaller side's
/// markers would be had together by so many trees. The counts are divided by `per_observation`.
double coincidence_p(const Group& group, const Division& division, double per_observation);

}  // namespace treeatlas::camp_search
