#pragma once

// A tree may have a weight, such as its posterior probability in a MrBayes .trprobs file.

#include <string_view>

#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// Each tree's weight. Throws `InputError` if all are 0.
std::vector<double> weights_of(const Roster& trees);

/// How many sampled trees these weights stand for, for the rules that count trees. A weight at the
/// lower quartile counts as one tree. The answer is never less than the number of weights, and a
/// few weights never stand for more than 200 trees, since the true number is unknown.
std::size_t weighed_size(std::vector<double> weights);

/// How many of those trees each tree stands for, so that weights act as repeats do.
std::vector<double> observation_counts(const Roster& trees);

/// How many of those trees each point stands for. A tree's point may be `kNone`.
std::vector<std::size_t> weighed_counts(const Roster& trees, std::span<const Index> point_of_tree);

/// The first tree whose weight is not that of the trees before it, or `kNone`.
Index first_unequal_weight(const Roster& trees);

/// Throws `InputError` if the trees' weights differ, which `method` cannot allow for.
void require_equal_weights(const Roster& trees, std::string_view method);

}  // namespace treeatlas
