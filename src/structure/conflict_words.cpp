#include "structure/conflict_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>
#include <utility>

#include "structure/conflict_movers.hpp"
#include "structure/part_names.hpp"
#include "structure/split_census.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// Below this, even the commonest arrangement is too rare to stand for a conflict.
constexpr double kLeastLeadingFrequency = 0.2;
/// A conflict is a choice between two splits, and not unresolved, if so many trees have one.
constexpr double kLeastInTwoRivals = 0.8;
/// So many groups can be listed by name.
constexpr Index kMostGroupsListed = 5;
/// A sentence gives at most so many places or topologies, and none rarer than this.
constexpr std::size_t kMostAlternativesTold = 3;
constexpr double kLeastFrequencyTold = 0.05;

/// "a, b, and c". The commas keep phrases apart that have an "and" of their own.
std::string join_phrases(const std::vector<std::string>& phrases) {
  std::string text;
  for (std::size_t i = 0; i < phrases.size(); ++i) {
    if (i > 0) text += i + 1 == phrases.size() ? ", and " : ", ";
    text += phrases[i];
  }
  return text;
}

/// "of trees", or which trees if not all can speak to the conflict.
std::string of_speaking_trees(const Conflicts& found, const Conflict& conflict) {
  if (!found.has_missing_taxa || conflict.trees == conflict.arrangement_of_tree.size())
    return "of trees";
  return fmt::format("of the {} that can tell", counted(conflict.trees, "tree"));
}

/// "within A to B (9 taxa)", unless that is the whole tree or all of it but one taxon.
std::string region_in_words(const Conflicts& found, const AgreedNode& node) {
  return node.size + 1 >= found.taxa.size() ? "at the base of the tree" : "within " + node.name;
}

/// The part that a sentence is about, or `kNone` if it is about two rival splits. With all three
/// splits of four parts any part would do, so it is the smallest, and of equals one that is in the
/// commonest group.
Index subject_of_conflict(const Conflict& conflict) {
  if (conflict.parts.size() > 4 || conflict.splits.size() < 3) return conflict.mover;
  return std::ranges::min(all_indices(conflict.base()), {}, [&](Index part) {
    return std::pair(conflict.parts[part].size, !conflict.splits.front().holds[part]);
  });
}

std::string placement_in_words(const Conflicts& found, const Conflict& conflict,
                               const Placement& placement, bool follows_its_parts) {
  const std::string name = name_of_parts(found, conflict, placement.parts);
  if (placement.parts.size() + 1 < conflict.base())
    return (placement.is_sister ? "with " : "among ") + name;
  return follows_its_parts ? "outside both" : "outside " + name;
}

std::string describe_moves(const Conflicts& found, const Conflict& conflict, Index subject) {
  std::vector<Placement> places = placements_of(conflict, subject);
  const auto is_rare = [](const Placement& place) { return place.frequency < kLeastFrequencyTold; };
  const auto common =
      static_cast<std::size_t>(std::ranges::find_if(places, is_rare) - places.begin());
  const std::size_t told = std::min(common, kMostAlternativesTold);
  if (told < 2) return {};
  // With all three places among four parts, "outside both" can come last and name nothing.
  const bool has_all_three = conflict.parts.size() == 4 && told == 3;
  if (has_all_three)
    std::ranges::stable_sort(places, {}, [](const Placement& place) { return place.parts.size(); });
  const bool is_base = subject == conflict.base();
  std::vector<std::string> phrases;
  for (std::size_t i = 0; i < told; ++i) {
    const std::string where = is_base
                                  ? name_of_parts(found, conflict, places[i].parts)
                                  : placement_in_words(found, conflict, places[i], has_all_three);
    phrases.push_back(fmt::format("{} in {}", where, percent(places[i].frequency)));
  }
  phrases.front() += " " + of_speaking_trees(found, conflict);
  if (places.size() > told)
    phrases.push_back(fmt::format("{} less often", is_base ? "others" : "elsewhere"));
  if (!is_base)
    return fmt::format("{} goes {}.", conflict.parts[subject].name, join_phrases(phrases));
  return as_sentence(fmt::format("{}, the first to branch off is {}",
                                 region_in_words(found, found.nodes[conflict.node]),
                                 join_phrases(phrases)));
}

/// Two incompatible splits, as the parts that both hold and those that only one does.
struct Rivalry {
  Rivalry(const Conflict& conflict, Index a, Index b) : first(a), second(b) {
    for (Index part = 0; part < conflict.base(); ++part) {
      const bool in_first = conflict.splits[a].holds[part];
      const bool in_second = conflict.splits[b].holds[part];
      if (in_first && in_second) shared.push_back(part);
      if (in_first != in_second) (in_first ? only_first : only_second).push_back(part);
    }
  }

  bool is_real() const { return !shared.empty() && !only_first.empty() && !only_second.empty(); }

  /// Rivals are worth telling if both are common, and the more so the fewer parts they take to
  /// name.
  double merit(const Conflict& conflict) const {
    if (!is_real()) return 0;
    const auto parts = static_cast<double>(shared.size() * only_first.size() * only_second.size());
    return conflict.splits[first].frequency * conflict.splits[second].frequency /
           std::pow(parts, 0.1);
  }

  Index first;
  Index second;
  std::vector<Index> shared;
  std::vector<Index> only_first;
  std::vector<Index> only_second;
};

Rivalry best_rivalry_of(const Conflict& conflict, Index split) {
  Rivalry best(conflict, split, split);
  for (Index other = 0; other < conflict.splits.size(); ++other) {
    // The splits get rarer, and no merit is above the product of the frequencies.
    if (conflict.splits[split].frequency * conflict.splits[other].frequency <= best.merit(conflict))
      break;
    Rivalry rivalry(conflict, split, other);
    if (rivalry.merit(conflict) > best.merit(conflict)) best = std::move(rivalry);
  }
  return best;
}

Rivalry main_rivalry(const Conflict& conflict) {
  constexpr std::size_t kSplitsTried = 64;
  std::vector<Index> tried = all_indices(conflict.splits.size());
  std::ranges::stable_sort(
      tried, {}, [&](Index split) { return std::abs(conflict.splits[split].frequency - 0.5); });
  tried.resize(std::min(tried.size(), kSplitsTried));
  Rivalry best(conflict, 0, 0);
  for (const Index split : tried) {
    Rivalry rivalry = best_rivalry_of(conflict, split);
    if (rivalry.merit(conflict) > best.merit(conflict)) best = std::move(rivalry);
  }
  return {conflict, std::min(best.first, best.second), std::max(best.first, best.second)};
}

/// Names every group, starting with those of the commonest split.
std::string describe_few_groups(const Conflicts& found, const Conflict& conflict) {
  constexpr std::array<std::string_view, kMostGroupsListed> kNumbers{"", "", "two", "three",
                                                                     "four"};
  const ConflictSplit& commonest = conflict.splits.front();
  std::vector<Index> parts = all_indices(conflict.base());
  std::ranges::stable_partition(parts, [&](Index part) { return commonest.holds[part]; });
  std::vector<std::string> names;
  names.reserve(parts.size());
  for (const Index part : parts) names.push_back(conflict.parts[part].name);
  return fmt::format(
      "The order of {} is unresolved; the first {} go together most often, in {} {}.",
      join_phrases(names), kNumbers[parts_in(commonest).size()], percent(commonest.frequency),
      of_speaking_trees(found, conflict));
}

std::string describe_rivals(const Conflicts& found, const Conflict& conflict) {
  const auto leading = std::ranges::find_if(
      conflict.arrangements, [](const Arrangement& one) { return !one.splits.empty(); });
  const Rivalry rivalry = main_rivalry(conflict);
  const double first = conflict.splits[rivalry.first].frequency;
  const double second = conflict.splits[rivalry.second].frequency;
  const bool is_unresolved = conflict.splits.size() > 2 &&
                             leading->frequency < kLeastLeadingFrequency &&
                             first + second < kLeastInTwoRivals;
  if (is_unresolved && conflict.base() <= kMostGroupsListed &&
      !is_majority(conflict.splits.front().frequency))
    return describe_few_groups(found, conflict);

  const auto name = [&](const std::vector<Index>& parts) {
    return name_of_parts(found, conflict, parts);
  };
  const std::string rivals =
      fmt::format("{} goes with {} in {} {}, and with {} in {}", name(rivalry.shared),
                  name(rivalry.only_first), percent(first), of_speaking_trees(found, conflict),
                  name(rivalry.only_second), percent(second));
  if (is_unresolved) {
    return fmt::format("Unresolved among {} groups {}; for example, {}.", conflict.base(),
                       region_in_words(found, found.nodes[conflict.node]), rivals);
  }
  if (conflict.splits.size() == 2) return rivals + ".";
  return fmt::format("{}; in all, {} groups there change places.", rivals, conflict.base());
}

}  // namespace

std::string describe_agreement(const Conflicts& found) {
  if (found.branches == 0) return {};
  std::string text = fmt::format("They agree on {} of {}", found.agreed,
                                 counted(found.branches, "branch", "branches"));
  if (found.agreed == 0) text = "They agree on no branch";
  if (found.agreed == found.branches) {
    text = fmt::format("They agree on every branch: most trees have it, and under {} any one rival",
                       percent(kCommonFrequency));
  } else if (!found.conflicts.empty()) {
    text += ", and disagree in " + counted(found.conflicts.size(), "place");
  }
  if (!found.left_out.empty())
    text += fmt::format(" (leaving out the {} that fewest trees have)",
                        counted(found.left_out.size(), "taxon", "taxa"));
  return text + ".";
}

std::string describe_conflict(const Conflicts& found, std::size_t rank) {
  const Conflict& conflict = found.conflicts[rank];
  const Index subject = subject_of_conflict(conflict);
  std::string moves = subject == kNone ? "" : describe_moves(found, conflict, subject);
  return moves.empty() ? describe_rivals(found, conflict) : moves;
}

std::string describe_unresolved(const Conflicts& found) {
  // A node with fewer children lacks only a branch or two, which is not worth a line.
  constexpr Index kFewestChildren = 5;
  if (!found.tree) return {};
  std::vector<Index> children(found.nodes.size());
  for (const Node& node : found.tree->nodes()) {
    if (node.parent != kNone && found.nodes[node.parent].is_unresolved) ++children[node.parent];
  }
  const auto widest = std::ranges::max_element(children);
  if (*widest < kFewestChildren) return {};
  const AgreedNode& node = found.nodes[static_cast<std::size_t>(widest - children.begin())];
  return fmt::format("The order of {} lineages {} is unresolved: no branch there is in most trees.",
                     *widest, region_in_words(found, node));
}

std::string describe_topologies(const Conflicts& found) {
  if (found.topologies.size() < 2) return {};
  std::vector<std::string> phrases;
  for (const CountedTopology& topology : found.topologies) {
    if (phrases.size() == kMostAlternativesTold) break;
    phrases.push_back(fmt::format(
        "{} in {} ({})", topology.newick.substr(0, topology.newick.size() - 1),
        phrases.empty() ? counted(topology.trees, "tree") : std::to_string(topology.trees),
        percent(topology.frequency)));
  }
  const std::size_t all = found.topologies.size();
  return all > phrases.size()
             ? fmt::format("The commonest of {} topologies are {}.", all, join_phrases(phrases))
             : fmt::format("The topologies are {}.", join_phrases(phrases));
}

std::vector<std::string> conflict_verdict(const Conflicts& found, std::size_t most) {
  std::vector<std::string> lines{describe_agreement(found)};
  const std::size_t told = std::min(most, found.conflicts.size());
  if (told > 0 && told < found.conflicts.size()) lines.front() += " The largest:";
  for (std::size_t rank = 0; rank < told; ++rank)
    lines.push_back(fmt::format("  {}. {}", rank + 1, describe_conflict(found, rank)));
  lines.push_back(found.topologies.empty() ? describe_unresolved(found)
                                           : describe_topologies(found));
  std::erase(lines, "");
  return lines;
}

std::string split_in_words(const Conflicts& found, const Conflict& conflict, Index split) {
  const Rivalry rivalry = best_rivalry_of(conflict, split);
  return fmt::format("{} goes with {}", name_of_parts(found, conflict, rivalry.shared),
                     name_of_parts(found, conflict, rivalry.only_first));
}

std::pair<Index, Index> main_rival_splits(const Conflict& conflict) {
  const Rivalry rivalry = main_rivalry(conflict);
  return {rivalry.first, rivalry.second};
}

std::string conflict_title(const Conflicts& found, std::size_t rank) {
  const Conflict& conflict = found.conflicts[rank];
  const Index subject = subject_of_conflict(conflict);
  if (subject == conflict.base())
    return "the first branching " + region_in_words(found, found.nodes[conflict.node]);
  // The commonest rivalry stands for a conflict of a few groups, but not for one of dozens.
  constexpr std::size_t kMostGroupsInTitle = 8;
  if (subject == kNone && conflict.base() > kMostGroupsInTitle) {
    return fmt::format("the order of {} groups {}", conflict.base(),
                       region_in_words(found, found.nodes[conflict.node]));
  }
  return fmt::format("where {} goes",
                     subject == kNone
                         ? name_of_parts(found, conflict, main_rivalry(conflict).shared)
                         : conflict.parts[subject].name);
}

}  // namespace treeatlas
