#include "structure/part_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "structure/short_names.hpp"
#include "tree/fingerprint.hpp"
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
    std::vector<Fingerprint> below(tree.notes().size());
    for (Index i = 0; i + 1 < below.size(); ++i) {
      const Node& node = tree.nodes()[i];
      if (node.is_leaf()) {
        below[i] = Fingerprint::of_leaf(node.taxon);
      } else if (is_clade_name(tree.notes()[i].label)) {
        add_group_name(names, below[i], tree.notes()[i].label);
      }
      below[node.parent] += below[i];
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

std::string name_by_far_ends(const Conflicts& found, Index first, Index last, Index size) {
  if (size == 1) return found.short_names[first];
  if (size == 2) return fmt::format("{} + {}", found.short_names[first], found.short_names[last]);
  return fmt::format("{} to {} ({} taxa)", found.short_names[first], found.short_names[last], size);
}

}  // namespace

void name_parts(const TreeSet& trees, std::span<const NamedTaxa> groups, Conflicts& found) {
  found.short_names = shorten_names(pick(trees.taxa().names(), found.taxa), kRoomForName);
  const GroupNames known = known_group_names(trees, groups, found.taxa);
  std::vector<Fingerprint> before(found.taxa.size() + 1);
  for (std::size_t i = 0; i < found.taxa.size(); ++i)
    (before[i + 1] = before[i]) += Fingerprint::of_leaf(found.taxa[i]);
  for (AgreedNode& node : found.nodes) {
    const auto name = known.find(before[node.first + node.size] - before[node.first]);
    node.name = node.size > 1 && name != known.end()
                    ? fmt::format("{} ({} taxa)", name->second, node.size)
                    : name_by_far_ends(found, node.first, node.first + node.size - 1, node.size);
  }
  std::vector<Index> named(found.conflicts.size());
  for (Index child = 0; child + 1 < found.nodes.size(); ++child) {
    const Index rank = found.nodes[found.tree->nodes()[child].parent].conflict;
    if (rank != kNone) found.conflicts[rank].parts[named[rank]++].name = found.nodes[child].name;
  }
  for (Conflict& conflict : found.conflicts) {
    ConflictPart& base = conflict.parts.back();
    if (base.size == 0) {
      base.name = "the root";
    } else {
      base.name = base.size == 1 ? found.short_names[base.first] : "the rest";
    }
  }
}

std::string name_of_parts(const Conflicts& found, const Conflict& conflict,
                          std::span<const Index> parts) {
  if (parts.size() == 1) return conflict.parts[parts.front()].name;
  Index size = 0;
  for (const Index part : parts) size += conflict.parts[part].size;
  const ConflictPart& first = conflict.parts[parts.front()];
  const ConflictPart& last = conflict.parts[parts.back()];
  // "A to B" would suggest a clade of the drawn tree, which these parts are not.
  if (size <= 3) {
    std::string name = first.name;
    for (const Index part : parts.subspan(1)) name += " + " + conflict.parts[part].name;
    return name;
  }
  return fmt::format("{} + {} + {} more", found.short_names[first.first],
                     found.short_names[last.first + last.size - 1], size - 2);
}

}  // namespace treeatlas
