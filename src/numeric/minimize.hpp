#pragma once

#include <functional>
#include <span>

namespace treeatlas {

/// Returns the value at `x`, and sets its gradient.
using Objective = std::function<double(std::span<const double> x, std::span<double> gradient)>;

/// Moves `x` downhill by L-BFGS (Nocedal 1980), until five steps gain less than the share
/// `tolerance` of a positive objective, or rounding hides the slope.
void minimize(const Objective& objective, std::span<double> x, double tolerance, int most_steps);

}  // namespace treeatlas
