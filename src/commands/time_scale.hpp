#pragma once

// From what the user says of the leaves' dates to the `TimeScale` of the trees.

#include <span>
#include <string>

#include "tree/time_scale.hpp"
#include "treeatlas/analysis/summarize.hpp"

namespace treeatlas {

bool is_given(const Dating& dating);

/// The scale for trees like the first of these. Throws `InputError` if the `dating` is given for
/// trees that are not `dated`, or does not fit them.
TimeScale time_scale(const Dating& dating, const TreeSet& trees, bool dated,
                     const Context& context);

/// A caveat if heights count from the youngest leaf and that may be a fossil whose age was sampled,
/// or else nothing. `heights` has those of each of the `taxa` over all the trees.
std::string on_moving_origin(const TimeScale& scale, std::span<const std::string> taxa,
                             std::span<const Spread> heights, double root_height);

}  // namespace treeatlas
