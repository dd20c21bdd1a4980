#pragma once

// The steps of `converge` that compare the runs, in the order in which they are taken.

#include <vector>

#include "load/run_logs.hpp"
#include "treeatlas/analysis/converge.hpp"

namespace treeatlas {

/// Sets the groups, and all that is measured of the splits.
void compare_splits(Convergence& result, const Context& context);

/// Measures the trees' root height and length, and each column of the `logs`.
void measure_parameters(Convergence& result, std::vector<RunLog> logs, const Context& context);

/// Measures the ages of the well-supported clades, if the trees are dated.
void measure_ages(Convergence& result, const Context& context);

/// Holds all that was measured to the criteria.
void judge(Convergence& result);

/// Whether `a` is the more worrying: one that the runs disagree on, or else that is too short, by
/// its R-hat and its ESS in turn.
bool is_worse(const ParameterDiagnosis& a, const ParameterDiagnosis& b);

}  // namespace treeatlas
