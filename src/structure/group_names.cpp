#include "structure/group_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

#include "structure/short_names.hpp"
#include "tree/clade_prints.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

using GroupNames = std::map<Fingerprint, std::string>;

/// Programs number their nodes and write supports on them, and people write names without digits.
bool is_clade_name(std::string_view label) {
  return label.size() > 1 && std::ranges::none_of(label, is_digit) && label != "NA" &&
         lower_case(label) != "nan" && lower_case(label) != "root";
}

/// Of two names for one group, the first in the alphabet is kept, whichever came first.
void add_group_name(GroupNames& names, Fingerprint group, std::string_view name) {
  const auto [entry, is_new] = names.try_emplace(group, name);
  if (!is_new && name < entry->second) entry->second = name;
}

GroupNames names_on_inner_nodes(const TreeSet& trees) {
  // Whoever names clades does so in every tree, or in the first.
  constexpr std::size_t kTreesSearched = 20;
  GroupNames names;
  for (const Tree& tree : trees.trees().first(std::min(kTreesSearched, trees.size()))) {
    const std::vector<Fingerprint> below = clade_prints(tree);
    for (Index i = 0; i + 1 < tree.notes().size(); ++i) {
      if (!tree.nodes()[i].is_leaf() && is_clade_name(tree.notes()[i].label))
        add_group_name(names, below[i], tree.notes()[i].label);
    }
  }
  return names;
}

/// The taxa whose names start with each capitalised word, which is usually a genus.
GroupNames names_of_genera(const Taxa& names, std::span<const TaxonId> taxa) {
  std::map<std::string_view, Fingerprint> genera;
  for (const TaxonId taxon : taxa) {
    const std::string_view name = names.name(taxon);
    const std::string_view word = name.substr(0, name.find_first_of("_ "));
    if (word.size() > 2 && word.size() < name.size() && word[0] >= 'A' && word[0] <= 'Z' &&
        is_clade_name(word))
      genera[word] += Fingerprint::of_leaf(taxon);
  }
  GroupNames result;
  for (const auto& [word, group] : genera) result.emplace(group, word);
  return result;
}

/// The user's groups come before labels in the trees, and those before genera.
GroupNames known_group_names(const TreeSet& trees, std::span<const NamedTaxa> groups,
                             std::span<const TaxonId> taxa) {
  GroupNames names;
  for (const NamedTaxa& group : groups) {
    Fingerprint print;
    for (const TaxonId taxon : group.taxa) print += Fingerprint::of_leaf(taxon);
    add_group_name(names, print, group.name);
  }
  names.merge(names_on_inner_nodes(trees));
  names.merge(names_of_genera(trees.taxa(), taxa));
  return names;
}

}  // namespace

GroupNamer::GroupNamer(const TreeSet& labelled, std::span<const NamedTaxa> groups,
                       std::span<const TaxonId> taxa)
    : short_names_(shorten_names(pick(labelled.taxa().names(), taxa), kRoomForName)),
      known_(known_group_names(labelled, groups, taxa)),
      before_(taxa.size() + 1) {
  for (std::size_t i = 0; i < taxa.size(); ++i)
    (before_[i + 1] = before_[i]) += Fingerprint::of_leaf(taxa[i]);
}

std::string GroupNamer::name(Index first, Index size) const {
  if (size == 1) return short_names_[first];
  const std::size_t last = (first + size - 1) % short_names_.size();
  Fingerprint group = before_[last + 1] - before_[first];
  if (last < first) group += before_.back();
  if (const auto known = known_.find(group); known != known_.end())
    return fmt::format("{} ({} taxa)", known->second, size);
  if (size == 2) return fmt::format("{} + {}", short_names_[first], short_names_[last]);
  return fmt::format("{} to {} ({} taxa)", short_names_[first], short_names_[last], size);
}

}  // namespace treeatlas
