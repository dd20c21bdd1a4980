#pragma once

#include <array>
#include <vector>

#include "treeatlas/analysis/converge.hpp"

namespace treeatlas {

/// The distance to a reference tree along each run, and the splits' frequencies run against run.
std::array<Figure, 2> topology_figures(const Convergence& result);

/// The parameters and ages that vary and have their traces, up to `most`. Those that fail come
/// first, and among those that fail or pass, the trees' own.
std::vector<const ParameterDiagnosis*> parameters_to_draw(const Convergence& result,
                                                          std::size_t most);

/// Its trace and its density, named "trace-N" and "density-N" by this `number`.
std::array<Figure, 2> parameter_figures(const ParameterDiagnosis& parameter, std::size_t number,
                                        const Convergence& result);

}  // namespace treeatlas
