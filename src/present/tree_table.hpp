#pragma once

#include "treeatlas/base/table.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// A table that can be read as trees again: "name", the cells that the trees have from their own
/// tables, the columns of `more`, and "tree". A heading that is taken already gains a "_2".
Table tree_table(const TreeSet& trees, const Table& more = {});

}  // namespace treeatlas
