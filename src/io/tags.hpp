#pragma once

// HyPhy writes "Ash{Test}", PAML "Ash #1" or "Ash $1", and BPP "Ash #0.0011". Such a tag says
// something of a branch, and is no part of a name.

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "io/tree_store.hpp"

namespace treeatlas {

/// The length of the tag that starts `text`, or 0.
std::size_t tag_length(std::string_view text);
/// The annotation that stands for a tag, such as [&tag="Test"] or [&tag="#1"].
std::string tag_comment(std::string_view tag);
/// Whether this Newick has one of PAML's tags apart from any name, as in ")#1" or "Ash #1".
bool has_free_tag(std::string_view newick);
/// Whether a label ends as a hybrid node's does in extended Newick: "#H1", "#LGT1" or "#R1".
bool marks_hybrid(std::string_view label);
/// The complaint that follows a tree's description.
std::string network_complaint(std::string_view label);

/// PAML also allows "Ash#1", but many real names look the same, as do the sequencing lanes
/// "6259_5#1" and "6259_5#2". So such an ending is a tag only if "Ash" is a taxon too, and no tree
/// has two leaves that would both be Ash.
class JoinedTags {
 public:
  /// Takes note of a taxon whose name was written without quotes.
  void consider(TaxonId taxon, std::string_view name);
  /// Call once, when all the `trees` have been read.
  void decide(const Taxa& taxa, const TreeStore& trees, const Context& context);
  /// The tree with each tagged leaf as its plain taxon.
  Tree applied(const Tree& tree, const Taxa& taxa, bool keep_notes) const;

 private:
  TaxonId plain(TaxonId taxon) const { return taxon < plain_.size() ? plain_[taxon] : taxon; }

  std::set<TaxonId> doubtful_;
  /// For each taxon, the same without its tag. Empty if none has one.
  std::vector<TaxonId> plain_;
};

}  // namespace treeatlas
