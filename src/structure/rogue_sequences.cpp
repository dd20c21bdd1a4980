#include "structure/rogue_sequences.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

constexpr std::size_t kMostSuspectsTold = 3;

/// The suspects of each tree that has some, with both in the order given.
std::vector<std::vector<SuspectSequence>> suspects_by_tree(
    std::span<const SuspectSequence> suspects) {
  std::vector<std::vector<SuspectSequence>> groups;
  std::unordered_map<Index, std::size_t> group_of;
  for (const SuspectSequence& suspect : suspects) {
    const auto [entry, is_new] = group_of.try_emplace(suspect.tree, groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second].push_back(suspect);
  }
  return groups;
}

std::string gene_in_words(const std::string& name) {
  return is_whole_number(name) ? "tree " + name : name;
}

std::string times_in_words(double times) {
  return times < 10 ? fmt::format("{:.1f}", times) : fmt::format("{:.0f}", times);
}

/// "In g1, A and B are up to 40 times as far from the other taxa as usual; C is misplaced, beside
/// D."
std::string suspects_of_tree_in_words(std::span<const SuspectSequence> suspects, const Taxa& taxa,
                                      const std::string& tree_name) {
  std::vector<std::string> overlong;
  std::vector<std::string> misplaced;
  std::vector<std::string> hosts;
  double times = 0;
  for (const SuspectSequence& suspect : suspects) {
    (suspect.is_overlong() ? overlong : misplaced).push_back(taxa.name(suspect.taxon));
    if (suspect.is_overlong()) times = std::max(times, suspect.times_as_far);
    if (!suspect.is_overlong() && suspect.beside != kNone)
      hosts.push_back(taxa.name(suspect.beside));
  }
  std::string words = fmt::format("In {}, ", gene_in_words(tree_name));
  if (!overlong.empty()) {
    words +=
        fmt::format("{} {} {} times as far from the other taxa as usual{}",
                    listed(overlong, kMostSuspectsTold), overlong.size() == 1 ? "is" : "are up to",
                    times_in_words(times), misplaced.empty() ? "" : "; ");
  }
  if (!misplaced.empty()) {
    words += fmt::format("{} {} misplaced", listed(misplaced, kMostSuspectsTold),
                         misplaced.size() == 1 ? "is" : "are");
    if (hosts.size() == 2 && hosts[0] == hosts[1]) hosts.pop_back();
    if (!hosts.empty() && misplaced.size() <= 2) words += ", beside " + listed(hosts, 2);
  }
  return words + ".";
}

std::string_view fault_of_sequence(const SuspectSequence& suspect) {
  if (!suspect.is_misplaced()) return "overlong";
  return suspect.is_overlong() ? "both" : "misplaced";
}

/// "misplaced", "on overlong branches", or both.
std::string faults_in_words(std::span<const SuspectSequence> suspects) {
  std::string overlong = suspects.size() == 1 ? "on an overlong branch" : "on overlong branches";
  if (std::ranges::all_of(suspects, &SuspectSequence::is_overlong)) return overlong;
  return std::ranges::all_of(suspects, &SuspectSequence::is_misplaced) ? "misplaced"
                                                                       : "misplaced or " + overlong;
}

}  // namespace

Table sequences_table(std::span<const SuspectSequence> suspects, const TreeSet& trees) {
  using Row = SuspectSequence;
  Table table;
  table.add_each("tree", suspects, [&](const Row& row) { return trees.info(row.tree).name; });
  table.add_each("taxon", suspects, [&](const Row& row) { return trees.taxa().name(row.taxon); });
  table.add_each("fault", suspects, fault_of_sequence);
  table.add_each("severity", suspects, &Row::severity);
  table.add_each("times_as_far", suspects, &Row::times_as_far);
  table.add_each("beside", suspects, [&](const Row& row) {
    return row.beside == kNone ? std::string() : trees.taxa().name(row.beside);
  });
  table.add_each("position", suspects,
                 [&](const Row& row) { return trees.info(row.tree).position; });
  return table;
}

std::vector<Index> wholly_suspect_trees(std::span<const SuspectSequence> suspects,
                                        const TreeSet& trees) {
  constexpr std::size_t kInTwoSwaps = 4;
  std::vector<Index> found;
  for (const std::vector<SuspectSequence>& own : suspects_by_tree(suspects)) {
    if (own.size() > kInTwoSwaps && 3 * own.size() > trees[own.front().tree].leaf_count())
      found.push_back(own.front().tree);
  }
  return found;
}

std::vector<std::string> sequences_verdict(const SequenceSearch& search, const TreeSet& trees,
                                           std::span<const std::string> tree_names) {
  const std::span<const SuspectSequence> suspects = search.suspects;
  if (search.judged == 0) return {};
  if (suspects.empty()) {
    return {fmt::format("None of the {} sequences is misplaced{} in its tree.", search.judged,
                        search.has_lengths ? " or on an overlong branch" : "")};
  }
  const auto groups = suspects_by_tree(suspects);
  std::vector<std::string> lines{fmt::format(
      "{} of the {} sequences {} {}, in {} of the {} trees{}", suspects.size(), search.judged,
      suspects.size() == 1 ? "is" : "are", faults_in_words(suspects), groups.size(), trees.size(),
      groups.size() > kMostSuspectsTold ? ". The worst:" : ":")};
  for (const auto& own : std::span(groups).first(std::min(groups.size(), kMostSuspectsTold)))
    lines.push_back("  " +
                    suspects_of_tree_in_words(own, trees.taxa(), tree_names[own.front().tree]));
  std::vector<std::string> whole;
  for (const Index tree : wholly_suspect_trees(suspects, trees))
    whole.push_back(gene_in_words(tree_names[tree]));
  if (!whole.empty()) {
    lines.push_back(fmt::format(
        "Over a third of the taxa are suspect in {}, so the whole gene may be at fault, as with "
        "paralogs; --drop-trees leaves genes out.",
        listed(whole, kMostSuspectsTold)));
  }
  if (suspects.front().severity() < kSeverityWorthMention)
    lines.emplace_back("None is extreme, and lineage sorting alone gives a few such sequences.");
  return lines;
}

std::string sequences_sentence(std::span<const SuspectSequence> suspects, const TreeSet& trees,
                               std::span<const std::string> tree_names) {
  if (suspects.empty()) return {};
  const auto in_words = [&](const SuspectSequence& suspect) {
    return fmt::format("{} in {}", trees.taxa().name(suspect.taxon),
                       gene_in_words(tree_names[suspect.tree]));
  };
  std::string subject = in_words(suspects.front());
  if (suspects.size() == 2) subject += " and " + in_words(suspects[1]);
  if (suspects.size() > 2) {
    subject += fmt::format(", {} and {}", in_words(suspects[1]),
                           counted(suspects.size() - 2, "other sequence"));
  }
  return fmt::format("{} {} clearly {}.", subject, suspects.size() == 1 ? "is" : "are",
                     faults_in_words(suspects));
}

}  // namespace treeatlas
