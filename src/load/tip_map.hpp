#pragma once

#include <string>

#include "treeatlas/base/context.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// How tips get the names of their species, or of their roles. One of the first two is given.
struct TipNaming {
  /// A file in any form that `read_tip_rows` takes.
  std::string map;
  /// A regular expression. The name is what its first group matches, or else all that it matches.
  std::string pattern;
  /// A tree may have several tips of one name.
  bool several_tips = false;
};

/// The trees with their tips renamed, on a `Taxa` of the names that are used. Throws `InputError`
/// for a tip that gets no name, and for two in a tree that get the same unless that is allowed.
TreeStream rename_tips(const TreeStream& trees, const TipNaming& naming, const Context& context);

}  // namespace treeatlas
