#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

using TaxonId = Index;

/// The names of the leaves, numbered in order of first appearance.
class Taxa {
 public:
  /// The taxon of this name, which is added if new. As in Newick, an underscore equals a space
  /// unless the name was `quoted`; identical spellings are always one taxon.
  TaxonId intern(std::string_view name, bool quoted = false);
  std::optional<TaxonId> find(std::string_view name, bool quoted = false) const;

  std::size_t size() const { return names_.size(); }
  /// The first spelling seen.
  const std::string& name(TaxonId taxon) const { return names_[taxon]; }
  const std::vector<std::string>& names() const { return names_; }

 private:
  std::vector<std::string> names_;
  std::unordered_map<std::string, TaxonId> by_spelling_;
};

/// Whether one name may be a slip for the other: they differ in letter case or punctuation, or
/// by one changed, added or swapped letter. Names that differ in a digit are not alike.
bool spelled_alike(std::string_view a, std::string_view b);

}  // namespace treeatlas
