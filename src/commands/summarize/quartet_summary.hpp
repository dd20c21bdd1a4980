#pragma once

#include <span>
#include <string>

#include "treeatlas/analysis/summarize.hpp"

namespace treeatlas {

/// `summarize` for the quartet median. The trees may have several tips of a taxon, and may still
/// have their edges of length 0.
Summary summarize_quartets(const TreeSet& written, SummaryOptions options,
                           std::span<const std::string> outgroup, const Context& context);

}  // namespace treeatlas
