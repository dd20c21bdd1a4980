#pragma once

#include "treeatlas/analysis/summarize.hpp"

namespace treeatlas {

/// `summarize` for the methods that count clades: `consensus`, `mcc`, `hipstr`, `mrhipstr` and
/// `ccd0`.
Summary summarize_clades(const TreeStream& trees, const SummaryOptions& options,
                         std::span<const std::string> outgroup, const Context& context);

}  // namespace treeatlas
