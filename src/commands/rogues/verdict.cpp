#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "commands/rogues/rogues.hpp"
#include "load/remarks.hpp"
#include "structure/rogue_naming.hpp"
#include "structure/rogue_sequences.hpp"
#include "structure/short_names.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

constexpr std::size_t kMostRoguesTold = 3;
constexpr std::size_t kMostPlacesTold = 2;

std::string rogue_place_in_words(const RogueAnalysis& result, const RoguePlace& place,
                                 std::span<const std::string> clades) {
  if (place.node != result.places.consensus.root())
    return (place.on_edge ? "beside " : "among ") + clades[place.node];
  if (place.on_edge) return "outside all the others";
  return result.options.rooted ? "among the deepest branches" : "near the centre of the tree";
}

/// "x is beside a in 25% of the trees, beside b in 25%, and in 2 other places in the rest."
std::string rogue_places_in_words(const RogueAnalysis& result, const RogueStep& step,
                                  std::span<const RoguePlace> places,
                                  std::span<const std::string> clades) {
  const std::vector<std::string> names = pick(result.trees.taxa().names(), step.taxa);
  std::string words =
      names.size() == 1 ? names[0] + " is" : listed(names, kMostRoguesTold) + " are together";
  const std::size_t told = places.size() == kMostPlacesTold + 1
                               ? places.size()
                               : std::min(places.size(), kMostPlacesTold);
  for (std::size_t i = 0; i < told; ++i) {
    const std::string_view link = i + 1 == places.size() ? ", and" : ",";
    words += fmt::format("{} {} in {}{}", i == 0 ? "" : link,
                         rogue_place_in_words(result, places[i], clades), percent(places[i].share),
                         i == 0 ? " of the trees" : "");
  }
  if (told < places.size())
    words += fmt::format(", and in {} other places in the rest", places.size() - told);
  return words + ".";
}

std::string rogue_score_in_words(const RogueAnalysis& result) {
  const double before = result.search.before.score;
  const double after = result.search.after().score;
  return result.options.score == RogueScore::kSpic
             ? fmt::format("Its information (SPIC) rises from {:.1f} to {:.1f} bits.", before,
                           after)
             : fmt::format("Its total support (RBIC) rises from {:.4f} to {:.4f}.", before, after);
}

/// Whether the gains are worth the loss of the taxa.
std::string rogue_gains_in_words(const RogueAnalysis& result) {
  std::vector<TaxonId> large;
  for (const RogueStep& step : result.search.steps) {
    if (is_large_gain(step)) large.insert(large.end(), step.taxa.begin(), step.taxa.end());
  }
  if (large.size() == result.search.dropped().size()) return {};
  if (large.empty())
    return "No single gain is both large and beyond chance, so keep any taxon that you need.";
  return fmt::format("The gain is large and beyond chance only for {}.",
                     listed(pick(result.trees.taxa().names(), large), kMostRoguesTold));
}

std::string rogue_scope_in_words(const RogueAnalysis& result) {
  if (result.trees.all_have_same_taxa()) return {};
  const std::vector<std::size_t> counts = result.trees.taxon_counts();
  const auto taxa = std::ranges::count_if(counts, [](std::size_t count) { return count > 0; });
  const std::size_t searched = result.searched[0].leaf_count();
  return fmt::format(
      "The trees' taxa differ, so the search for rogues rests on {} {} taxa, in the {} of the {} "
      "trees that have them all.",
      std::cmp_equal(searched, taxa) ? "all" : fmt::format("{} of the", searched), taxa,
      result.searched.size(), result.trees.size());
}

std::vector<std::string> rogues_found_in_words(const RogueAnalysis& result) {
  const RogueSearch& search = result.search;
  const std::vector<std::string> names = pick(result.trees.taxa().names(), search.dropped());
  std::vector<std::string> lines{fmt::format("Without {}, {}. {}", listed(names, kMostRoguesTold),
                                             consensus_change(search.before, search.after()),
                                             rogue_score_in_words(result))};
  const std::vector<std::string> clades = consensus_clade_names(result);
  std::size_t rogue = 0;
  for (const RogueStep& step :
       std::span(search.steps).first(std::min(search.steps.size(), kMostRoguesTold))) {
    lines.push_back(rogue_places_in_words(result, step, result.places.of_rogue[rogue], clades));
    rogue += step.taxa.size();
  }
  lines.push_back(rogue_gains_in_words(result));
  return lines;
}

std::vector<std::string> rogue_taxa_verdict(const RogueAnalysis& result) {
  if (!result.has_searched_taxa()) return {};
  std::vector<std::string> lines;
  if (result.search.steps.empty()) {
    lines.push_back(fmt::format(
        "No rogue was found: the majority consensus of {} taxa has {}, and is no better without "
        "any one taxon or small agreed clade.",
        result.searched[0].leaf_count(),
        counted(result.search.before.branches, "inner branch", "inner branches")));
  } else {
    lines = rogues_found_in_words(result);
  }
  lines.push_back(rogue_scope_in_words(result));
  return lines;
}

std::string not_looked_at(const RogueAnalysis& result) {
  const std::optional<SequenceSearch>& sequences = result.sequences;
  std::vector<std::string> parts;
  if (!sequences || !sequences->has_lengths) parts.emplace_back("branch lengths");
  if (!sequences || sequences->judged == 0) {
    parts.push_back(fmt::format(
        "taxa misplaced in only a few trees{}",
        sequences || result.options.sought ? "" : " (if these are gene trees, add --find both)"));
  } else if (sequences->unjudged > 0) {
    parts.push_back(
        fmt::format("{} of rare taxa or in small trees", counted(sequences->unjudged, "sequence")));
  }
  if (result.has_searched_taxa()) {
    parts.push_back(fmt::format("clades of over {} taxa that move as one", kLargestRogueClade));
  } else {
    parts.push_back(fmt::format("taxa that wander in many trees{}",
                                result.options.sought == RogueOptions::Sought::kSequences
                                    ? ""
                                    : ", since too few trees share their taxa"));
  }
  return fmt::format("Not looked at: {}.", fmt::join(parts, "; "));
}

/// The cleaned trees lack both kinds, which may be more than the reader wants.
std::string on_cleaning(const RogueAnalysis& result) {
  if (result.suspects().empty()) return {};
  const bool may_be_replicates = !result.options.sought && result.trees.all_have_same_taxa();
  return fmt::format(
      "Next: --write cells lists the sequences, and -o FILE writes the trees without them{}.{}",
      result.search.steps.empty()
          ? ""
          : " and without the rogues; add --find sequences to keep the rogues",
      may_be_replicates ? " If these are not genes but bootstraps or a posterior, add --find taxa."
                        : "");
}

}  // namespace

std::vector<std::string> verdict(const RogueAnalysis& result) {
  std::vector<std::string> lines = rogue_taxa_verdict(result);
  if (result.sequences) {
    // Nearly every set has rogues that gain little, and those matter less than bad sequences.
    const bool come_first =
        !result.suspects().empty() && std::ranges::none_of(result.search.steps, is_large_gain);
    lines.insert_range(come_first ? lines.begin() : lines.end(),
                       sequences_verdict(*result.sequences, result.trees,
                                         distinct_tree_names(result.trees.names(), {})));
  }
  lines.insert(lines.end(),
               {remark_on_least_length(result.trees), not_looked_at(result), on_cleaning(result)});
  std::erase(lines, "");
  return lines;
}

}  // namespace treeatlas
