#pragma once

#include <string>
#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/structure/conflicts.hpp"

namespace treeatlas {

/// Taxa that have a name together, such as a family.
struct NamedTaxa {
  std::string name;
  std::vector<TaxonId> taxa;
};

struct ConflictOptions {
  bool rooted = false;
  /// Splits of unrooted trees are described from the side that lacks these taxa.
  std::vector<TaxonId> outgroup;
  /// A part that is exactly one of these groups takes its name.
  std::vector<NamedTaxa> groups;
};

/// The agreed splits and the conflicts of all the trees, in two passes over them if they have the
/// same taxa. With under three taxa there is nothing to find, and the result has no tree.
Conflicts find_conflicts(const TreeSet& trees, const ConflictOptions& options,
                         const Context& context);

std::vector<TaxonId> taxa_of_part(const Conflicts& found, const ConflictPart& part);
/// The taxa on the side away from the conflict's base.
std::vector<TaxonId> taxa_of_split(const Conflicts& found, const Conflict& conflict, Index split);

}  // namespace treeatlas
