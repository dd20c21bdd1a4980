#pragma once

#include "ranked/mean.hpp"
#include "ranked/shape_problem.hpp"

namespace treeatlas::ranked {

/// The best state seen, from complete choices. The temperature falls from `hottest` to 0.05, in
/// units of the terms' mean weight.
Choices anneal(const ShapeProblem& problem, Choices start, const Annealing& options, double hottest,
               const Context& context);

}  // namespace treeatlas::ranked
