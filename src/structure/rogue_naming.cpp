#include "structure/rogue_naming.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>

#include "structure/rogue_scope.hpp"
#include "tree/clades.hpp"
#include "tree/fingerprint.hpp"
#include "tree/weighted_sample.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// The sample has about so many leaves in all, within these numbers of trees.
constexpr std::size_t kLeavesInRogueSample = 250'000;
constexpr std::size_t kFewestInRogueSample = 100;
constexpr std::size_t kMostInRogueSample = 2000;

/// The share of the trees in which the `rogue` has one of its two commonest sister groups, among
/// the `others`. Those are in the order of their names.
double share_in_two_places(const TreeSet& trees, TaxonId rogue, std::span<const TaxonId> others,
                           bool rooted) {
  std::vector<Index> leaf_of(trees.taxa().size(), kNone);
  Index leaves = 0;
  leaf_of[rogue] = leaves++;
  for (const TaxonId taxon : others) leaf_of[taxon] = leaves++;
  CladeBuilder builder({.rooted = rooted});
  Clades clades;
  std::map<Fingerprint, double> weight_of_place;
  double total = 0;
  for (std::size_t i = 0; i < trees.size(); ++i) {
    builder.build(trees[i], leaf_of, leaves, clades);
    const auto at = static_cast<Index>(std::ranges::find(clades.order, 0U) - clades.order.begin());
    const auto parent = std::ranges::find_if(
        clades.clades, [at](const Clade& clade) { return clade.begin <= at && at < clade.end; });
    Fingerprint place;
    for (const Index leaf : clades.leaves_of(*parent)) place += Fingerprint::of_leaf(leaf);
    weight_of_place[place] += trees.info(i).weight;
    total += trees.info(i).weight;
  }
  std::vector<double> weights{0, 0};
  for (const auto& [place, weight] : weight_of_place) weights.push_back(weight);
  std::ranges::partial_sort(weights, weights.begin() + 2, std::greater());
  return (weights[0] + weights[1]) / total;
}

/// A taxon with two regions leaves the same share of the trees on the rarer side of each branch
/// between them, and those branches bring most of the gain. A wanderer's shares are of all sizes.
bool has_two_regions(const RogueStep& step) {
  constexpr double kAlike = 0.8;
  constexpr double kMostOfGain = 0.6;
  double most_even = 0;
  for (const BranchGain& branch : step.branches)
    most_even = std::max(most_even, branch.rise / branch.support);
  double between = 0;
  for (const BranchGain& branch : step.branches) {
    if (branch.rise / branch.support >= kAlike * most_even) between += branch.rise;
  }
  return between > kMostOfGain * step.broken;
}

std::vector<TaxonId> wandering_taxa(const TreeSet& trees, const RogueSearch& search, bool rooted,
                                    bool has_camps) {
  std::vector<TaxonId> others = trees[0].taxa();
  std::ranges::sort(others, {},
                    [&](TaxonId taxon) -> const std::string& { return trees.taxa().name(taxon); });
  std::vector<TaxonId> wandering;
  for (const RogueStep& step : search.steps) {
    for (const TaxonId taxon : step.taxa) std::erase(others, taxon);
    if (!is_large_gain(step) || (has_camps && has_two_regions(step))) continue;
    if (share_in_two_places(trees, step.taxa.front(), others, rooted) < kMostInTwoPlaces)
      wandering.insert(wandering.end(), step.taxa.begin(), step.taxa.end());
  }
  return wandering;
}

/// The search has the answer if the `taxa` are those of its first steps.
ConsensusWorth worth_without(std::span<const TaxonId> taxa, const TreeSet& trees,
                             const RogueSearch& search, bool rooted, const Context& context) {
  if (taxa.empty()) return search.before;
  std::vector<TaxonId> dropped;
  for (const RogueStep& step : search.steps) {
    dropped.insert(dropped.end(), step.taxa.begin(), step.taxa.end());
    if (std::ranges::equal(dropped, taxa)) return step.after;
  }
  return search_rogues(without_taxa(trees, taxa), {.rooted = rooted, .most_steps = 0}, context)
      .before;
}

}  // namespace

bool is_large_gain(const RogueStep& step) {
  return step.broken >= kLeastBranchesBroken &&
         step.broken - kRogueStandardErrors * step.broken_error > kBrokenByOneUncertainNode;
}

NamedRogues name_rogues(const TreeSet& trees, bool rooted, bool has_camps, const Context& context) {
  const std::size_t most = std::clamp(kLeavesInRogueSample / most_leaves(trees),
                                      kFewestInRogueSample, kMostInRogueSample);
  double weight = 0;
  for (std::size_t i = 0; i < trees.size(); ++i) weight += trees.info(i).weight;
  const bool is_sampled = trees.size() > most && weight > 0;
  const TreeSet scope =
      is_sampled ? rogue_scope(sample_by_weight(trees, weight, most, {kDefaultSeed, 0}), rooted)
                 : rogue_scope(trees, rooted);
  NamedRogues named{.is_whole_set = !is_sampled && trees.all_have_same_taxa()};
  if (scope.size() == 0) return named;
  named.trees_searched = scope.size();
  named.taxa_searched = scope[0].leaf_count();
  const RogueSearch search =
      search_rogues(scope, {.rooted = rooted, .most_steps = kMostRoguesNamed}, context);
  const std::vector<TaxonId> wandering = wandering_taxa(scope, search, rooted, has_camps);
  named.before = search.before;
  named.after = worth_without(wandering, scope, search, rooted, context);
  // A gain that needs other taxa to go first would make the verdict's sentence untrue.
  if (named.after.score > named.before.score) {
    named.taxa = pick(trees.taxa().names(), wandering);
  } else {
    named.after = named.before;
  }
  return named;
}

std::string consensus_change(const ConsensusWorth& before, const ConsensusWorth& after) {
  if (after.branches > before.branches) {
    return "the majority consensus gains " +
           counted(after.branches - before.branches, "branch", "branches");
  }
  if (after.support > before.support && percent(after.support) != percent(before.support)) {
    return fmt::format("the mean support of the majority consensus rises from {} to {}",
                       percent(before.support), percent(after.support));
  }
  return "the majority consensus is a little more informative";
}

std::string rogue_sentence(const NamedRogues& rogues) {
  constexpr std::size_t kMostInSentence = 3;
  if (rogues.taxa.empty()) return {};
  const bool is_one = rogues.taxa.size() == 1;
  const std::string scope =
      rogues.is_whole_set
          ? ""
          : fmt::format(" (judged on {} and {} taxa)", counted(rogues.trees_searched, "tree"),
                        rogues.taxa_searched);
  return fmt::format("{} {} no settled place: without {}, {}{}.",
                     listed(rogues.taxa, kMostInSentence), is_one ? "has" : "have",
                     is_one ? "it" : "them", consensus_change(rogues.before, rogues.after), scope);
}

}  // namespace treeatlas
