#include <fmt/core.h>

#include <algorithm>

#include "commands/rogues/rogues.hpp"
#include "structure/rogue_naming.hpp"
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
  return fmt::format(
      "The trees' taxa differ, so this rests on {} of the {} taxa, in the {} of the {} trees that "
      "have them all. The rest were not searched.",
      result.searched[0].leaf_count(), taxa, result.searched.size(), result.trees.size());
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

}  // namespace

std::vector<std::string> verdict(const RogueAnalysis& result) {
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
  lines.push_back(fmt::format(
      "Not looked at: branch lengths, taxa misplaced in only a few trees, and clades of over {} "
      "taxa that move as one.",
      kLargestRogueClade));
  std::erase(lines, "");
  return lines;
}

}  // namespace treeatlas
