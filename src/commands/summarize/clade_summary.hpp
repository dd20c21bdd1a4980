#pragma once

#include "treeatlas/analysis/summarize.hpp"

namespace treeatlas {

/// `summarize` for the methods that count clades: `consensus`, `mcc`, `hipstr`, `mrhipstr` and
/// `ccd0`.
Summary summarize_clades(const TreeStream& trees, const SummaryOptions& options,
                         std::span<const std::string> outgroup, const Context& context);

/// Starting from the largest tree, joins each that shares two taxa with those joined so far. With
/// fewer, nothing says how a tree's taxa lie among the rest, and this throws `InputError`.
void require_connected(const TreeSet& trees, const Context& context);

/// Moves the comments to before the colons, where FigTree takes them for the nodes'.
Tree with_comments_on_nodes(const Tree& tree);

}  // namespace treeatlas
