#pragma once

#include <span>
#include <string>

#include "treeatlas/analysis/summarize.hpp"

namespace treeatlas {

/// `summarize` for the quartet median. The trees may have several tips of a taxon.
Summary summarize_quartets(const TreeSet& trees, SummaryOptions options,
                           std::span<const std::string> outgroup, const Context& context);

}  // namespace treeatlas
