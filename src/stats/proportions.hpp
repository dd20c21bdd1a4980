#pragma once

#include <cstddef>
#include <vector>

namespace treeatlas {

/// Fisher's exact test that `hits` of `trials` is a higher share than `other_hits` of
/// `other_trials`, one-sided. The first share must not be much the lower.
double fisher_p_value(double hits, double trials, double other_hits, double other_trials);

/// The largest of the `p_values` that passes at this rate of false discoveries (Benjamini &
/// Hochberg 1995), or 0.
double largest_discovery(std::vector<double> p_values, double rate);

}  // namespace treeatlas
