#include "treeatlas/structure/contrast.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "structure/clear_clades.hpp"
#include "structure/short_names.hpp"
#include "tree/consensus.hpp"
#include "treeatlas/base/text.hpp"
#include "treeatlas/stats/groups.hpp"

namespace treeatlas {
namespace {

CladeDifference difference_of(SplitTally tally, double trees) {
  CladeDifference clade{std::move(tally)};
  const auto count = [&](Index group) {
    return std::isnan(clade.frequencies[group]) ? 0 : static_cast<double>(clade.informative[group]);
  };
  // The variance among the groups is a sum over their pairs.
  double informative = 0;
  double squares = 0;
  double best = -1;
  for (Index a = 0; a < clade.frequencies.size(); ++a) {
    informative += count(a);
    for (Index b = 0; b < a; ++b) {
      if (count(a) * count(b) == 0) continue;
      const double gap = clade.frequencies[a] - clade.frequencies[b];
      squares += count(a) * count(b) * gap * gap;
      const double evidence = count(a) * count(b) / (count(a) + count(b)) * gap * gap;
      if (evidence <= best) continue;
      best = evidence;
      clade.high = gap > 0 ? a : b;
      clade.low = gap > 0 ? b : a;
    }
  }
  clade.separation = 2 * std::sqrt(squares / informative / trees);
  return clade;
}

void add_movements(CladeContrast& contrast, const TreeSet& trees,
                   std::span<const std::vector<Index>> members, bool rooted,
                   const Context& context) {
  constexpr std::size_t kMostPairs = 200'000'000;
  const std::size_t leaves = std::min<std::size_t>(most_leaves(trees), kMostTaxaInPartialConsensus);
  const std::size_t step = trees.size() * leaves * leaves / 2 / kMostPairs + 1;
  if (step > 1)
    contrast.caveats.push_back(
        fmt::format("the taxa's movements are estimates from one tree in {}", step));
  contrast.taxa = taxon_movements(trees, members, rooted, step, context);
  std::ranges::stable_sort(contrast.taxa, std::greater(), [](const TaxonMovement& taxon) {
    return std::pair(std::fmax(taxon.shift, -1), std::fmax(taxon.instability, -1));
  });
}

}  // namespace

TreeGroups groups_of(const Cohort& cohort, std::vector<TreeChain> chains) {
  constexpr std::size_t kLongName = 12;
  TreeGroups groups{.names = cohort.group_names, .of_tree = cohort.groups};
  const Grouping grouping(cohort.groups, cohort.units);
  groups.independent.assign(grouping.unit_counts().begin(), grouping.unit_counts().end());
  groups.chains = std::move(chains);
  const auto is_long = [](const std::string& name) { return name.size() > kLongName; };
  const bool shortens = cohort.options.by.empty() && std::ranges::any_of(groups.names, is_long);
  groups.short_names = shortens ? shorten_names(groups.names, 0) : groups.names;
  return groups;
}

CladeContrast contrast_clades(const TreeSet& trees, const TreeGroups& groups,
                              const ContrastOptions& options, const Context& context) {
  std::vector<std::vector<Index>> members(groups.names.size());
  for (Index tree = 0; tree < trees.size(); ++tree) {
    if (groups.of_tree[tree] != kNone) members[groups.of_tree[tree]].push_back(tree);
  }
  CladeContrast contrast{
      .groups = groups.names,
      .short_names = groups.short_names.empty() ? groups.names : groups.short_names,
      .taxon_names = trees.taxa().names()};
  for (std::string& name : contrast.short_names) {
    if (parse_number(name)) name.insert(0, "group ");
  }
  for (const std::vector<Index>& own : members) contrast.group_sizes.push_back(own.size());
  const auto total =
      static_cast<double>(std::reduce(contrast.group_sizes.begin(), contrast.group_sizes.end()));
  for (SplitTally& tally :
       tally_splits(trees, members, options.rooted, kLeastSplitFrequency, context))
    contrast.clades.push_back(difference_of(std::move(tally), total));
  std::ranges::stable_sort(contrast.clades, std::greater(), [](const CladeDifference& clade) {
    return std::tuple(clade.separation, std::fmax(clade.frequencies[clade.high], 0),
                      -std::ssize(clade.side));
  });
  find_effective_sizes(contrast.clades, trees, groups, options.rooted, context);
  mark_clear(contrast.clades, trees, groups, members, options.rooted);
  if (!trees.all_have_same_taxa()) {
    contrast.caveats.emplace_back(
        "the trees' taxa differ, so each split is counted among the trees with two taxa on each "
        "side, and one can be missed");
  }
  if (options.with_taxa) add_movements(contrast, trees, members, options.rooted, context);
  if (trees.taxa().size() > kMostTaxaInPartialConsensus &&
      (options.with_taxa || !trees.all_have_same_taxa()))
    contrast.caveats.push_back(
        fmt::format("only the {} commonest taxa are followed", kMostTaxaInPartialConsensus));
  return contrast;
}

}  // namespace treeatlas
