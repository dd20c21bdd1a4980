#pragma once

// A name on an inner node may be a sampled ancestor, or only a program's name for the node. The
// evidence may come in any later tree or file. So while trees are read, each such node gets an
// extra leaf on an edge of length 0, its stand-in, which in the end becomes a taxon or is pruned.

#include <cstddef>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// "NA", "NaN", "-nan" or "None", as programs write a number that they do not have.
bool is_missing_number(std::string_view word);
/// Whether an inner node's label, without its quotes, could be a taxon. A number is a support,
/// unless it is on a one-child node or the user `takes_all` inner names.
bool may_name_taxon(std::string_view label, bool has_one_child, bool takes_all);
/// Whether a node's comments say that it is a sampled ancestor.
bool marks_ancestor(std::string_view comments);
/// The length of a stand-in's edge: 0, or none if the edge beside it has none.
double stand_in_length(const Node& sibling);
/// How many children the root has once the stand-ins are pruned.
std::size_t own_root_degree(const Tree& tree);

class InnerNames {
 public:
  explicit InnerNames(bool takes_all) : takes_all_(takes_all) {}

  bool takes_all() const { return takes_all_; }
  /// What a name's own file says of it.
  struct Evidence {
    bool is_ancestor = false;
    /// This counts on a one-child node only, since lists of taxa hold the names of clades too.
    bool is_listed = false;
  };

  /// The `Node::taxon` of a stand-in for this name.
  TaxonId stand_in(std::string_view name, Evidence evidence);
  /// Looks at each tree that is read. Throws `InputError` if every name is to be taken, and one is
  /// repeated.
  void observe(const Tree& tree, const TreeInfo& info, const std::string& file, const Taxa& taxa);
  /// Call once, when all trees have been observed. Adds the names that are taxa, and says which.
  void decide(Taxa& taxa, std::span<const Run> runs, const Context& context);
  /// The tree without stand-ins.
  Tree applied(const Tree& tree) const;

 private:
  struct Name {
    bool is_evident = false;
    bool is_listed = false;
    /// Whether some tree has it once, and on no leaf.
    bool stands_alone = false;
    /// Whether some tree has it on two inner nodes, as it would a host or a place.
    bool is_repeated = false;
    TaxonId taxon = kNone;
  };

  void report(const Context& context) const;

  bool takes_all_;
  Taxa spellings_;
  std::vector<Name> names_;
  /// Each run and name that it has on a one-child node.
  std::set<std::pair<Index, Index>> on_one_child_;
};

}  // namespace treeatlas
