#pragma once

// What classifying whole trees and classifying by clouds share.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "treeatlas/base/table.hpp"
#include "treeatlas/load/cohort.hpp"
#include "treeatlas/stats/groups.hpp"

namespace treeatlas {

/// Deals the `units` into the `wanted` number of folds, or one each if that is 0. Throws
/// `InputError` if there is one unit.
Labels deal_folds(const Labels& units, std::size_t wanted, std::uint64_t seed);

/// Refuses more neighbours, as set by `option`, than some held-out tree has. The default is lowered
/// instead.
void settle_neighbours(Voting& voting, std::string_view option, const Labels& folds,
                       const Context& context);

/// The share of the trees in these `groups` that the `votes` name rightly.
double accuracy_of(std::span<const Vote> votes, const Labels& groups);
/// That of always naming the largest group.
double baseline_of(const Labels& groups);

/// A warning unless the `accuracy` is clearly above the `baseline`, in so many independent `units`.
/// The `voters` are "trees" or "clouds".
std::string on_chance(double accuracy, double baseline, std::size_t units, std::string_view voters);

/// Adds the columns "predicted" and "vote_share".
void add_votes(Table& table, const Cohort& cohort, std::span<const Vote> votes);

}  // namespace treeatlas
