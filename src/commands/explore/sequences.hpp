#pragma once

#include "treeatlas/analysis/explore.hpp"

namespace treeatlas {

/// Fills in what the `result` says of single sequences, once it has its clusters. A posterior or a
/// set of bootstraps has none.
void find_bad_sequences(Exploration& result, const Context& context);

}  // namespace treeatlas
