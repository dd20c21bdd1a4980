#pragma once

#include <string>
#include <vector>

#include "load/metadata.hpp"
#include "treeatlas/analysis/input.hpp"
#include "treeatlas/base/context.hpp"
#include "treeatlas/base/table.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// A row for each tree, and a column for all that is known to vary among them: numbers, and text
/// that sorts them into groups. See docs/maps.md.
Table covariates_of(const TreeSet& trees, const CovariateSources& sources,
                    const Context& context = default_context());

/// Those that files give of the rows of a matrix.
Table covariates_of(const Roster& rows, const CovariateSources& sources, const Context& context);

/// The first, with its sheets already read.
Table covariates_of(const TreeSet& trees, const CovariateSources& sources, const Metadata& metadata,
                    const Context& context = default_context());

/// For each taxon, the age at which it first appears in the fossil record.
std::vector<double> read_first_appearances(const TreeSet& trees, const std::string& path,
                                           const Context& context);

}  // namespace treeatlas
