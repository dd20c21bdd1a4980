#pragma once

#include <span>

#include "tree/annotated_tree.hpp"
#include "treeatlas/base/table.hpp"

namespace treeatlas {

/// A row for each node of the summary tree, from the root down. docs/summaries.md has the columns.
Table node_table(const AnnotatedTree& placed, std::span<const NodeSummary> summaries, Heights rule,
                 const TimeScale& scale, const Survey& survey);

}  // namespace treeatlas
