#pragma once

// Sheets that give a number for each taxon, season or time. `read_epochs` is one too.

#include <map>
#include <string>
#include <vector>

#include "treeatlas/analysis/subtrees.hpp"

namespace treeatlas {

/// For each taxon, its age.
std::vector<double> read_first_appearances(const TreeSet& trees, const std::string& path,
                                           const Context& context);

/// For the year in which each season begins, its outcome.
std::map<int, double> read_outcomes(const OutcomeSource& source, const Context& context);

}  // namespace treeatlas
