#pragma once

// Sentences that several analyses add to their verdicts and errors.

#include <string>

#include "treeatlas/base/context.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// Points to --rooted if the trees are all rooted, are not `compared_as_rooted`, and some that are
/// the same unrooted differ in their roots. Otherwise empty.
std::string remark_on_roots(const TreeSet& trees, bool compared_as_rooted);

/// Points to --collapse-length if many inner edges are at a program's least length. Otherwise
/// empty.
std::string remark_on_least_length(const TreeSet& trees);

/// The `complaint`, followed by a question on each pair of names that may be one taxon.
std::string with_spelling_questions(std::string complaint, const TreeSet& trees,
                                    const Context& context = default_context());

}  // namespace treeatlas
