#include "load/dependence.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "load/remarks.hpp"
#include "stats/serial_dependence.hpp"
#include "tree/matched_gaps.hpp"
#include "tree/sample.hpp"
#include "tree/split_values.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// A block's middle third is a lag away from the next block.
constexpr std::size_t kLagsPerBlock = 3;

SerialDependence dependence_of_trees(const TreeSet& trees, std::span<const Index> sequence,
                                     const TreeFeatures& features, const Context& context) {
  const SerialDependence of_splits =
      serial_dependence(sketch_splits(trees, sequence, features.rooted, features.lengths, context));
  if (!features.lengths) return of_splits;
  // The scale of a whole tree often mixes more slowly than its branches do.
  const bool dated = sample_of(trees).dated;
  Matrix extents(1, sequence.size());
  for (std::size_t i = 0; i < sequence.size(); ++i)
    extents(0, i) = std::sqrt(std::fmax(extent_of(trees[sequence[i]], dated), 0));
  const SerialDependence of_extents = serial_dependence(std::move(extents));
  // The drift of a single number cannot be told from noise.
  return {std::max(of_splits.time, of_extents.time), std::max(of_splits.lag, of_extents.lag),
          of_splits.drift};
}

/// A long chain is measured at even steps. If those are independent, its start is measured whole.
void measure_chain(TreeChain& chain, const TreeSet& trees, const TreeFeatures& features,
                   const Context& context) {
  constexpr std::size_t kMostMeasured = 8000;
  // Three trees against three can never differ at 5%, so a chain that only drifts shows nothing.
  constexpr std::size_t kFewestKept = 3;
  const std::size_t size = chain.trees.size();
  std::size_t step = (size - 1) / kMostMeasured + 1;
  std::vector<Index> spaced;
  for (std::size_t i = 0; i < size; i += step) spaced.push_back(chain.trees[i]);
  SerialDependence found = dependence_of_trees(trees, spaced, features, context);
  const double drift = found.drift;
  if (step > 1 && found.lag == 1) {
    step = 1;
    found =
        dependence_of_trees(trees, std::span(chain.trees).first(kMostMeasured), features, context);
  }
  chain.lag = std::min(found.lag * step, (size - 1) / (kFewestKept - 1));
  if (chain.lag == 1) return;
  chain.drift = drift;
  const auto length = static_cast<double>(size);
  chain.time = std::min(length, found.time * static_cast<double>(step) + drift * length);
}

/// The block of the chain's tree at this position, and how far through the block it is.
std::pair<std::size_t, double> block_at(const TreeChain& chain, std::size_t position) {
  const std::size_t size = chain.trees.size();
  const std::size_t blocks = std::max<std::size_t>(2, size / (kLagsPerBlock * chain.lag));
  const std::size_t along = (2 * position + 1) * blocks;
  return {along / (2 * size),
          static_cast<double>(along % (2 * size)) / static_cast<double>(2 * size)};
}

Labels units_with_blocks(Labels units, std::span<const TreeChain> chains) {
  for (const TreeChain& chain : chains) {
    for (std::size_t i = 1; chain.lag > 1 && i < chain.trees.size(); ++i) {
      if (block_at(chain, i).first == block_at(chain, i - 1).first)
        units[chain.trees[i]] = units[chain.trees[i - 1]];
    }
  }
  return in_order_of_appearance(units);
}

std::string on_matched_gaps(const MatchedGaps& matched, const Taxa& taxa, std::size_t lost) {
  constexpr std::size_t kMostNamed = 4;
  std::string text;
  if (!matched.dropped.empty()) {
    text = fmt::format("every tree is compared without {}, which some group lacks",
                       listed(pick(taxa.names(), matched.dropped), kMostNamed));
  }
  if (matched.has_borrowed_gaps) {
    text += text.empty() ? "the groups' missing taxa differ, so, to compare like with like, each"
                         : "; since their other gaps differ too, each";
    text += " tree is also pruned of the taxa that a tree of the other group lacks";
  }
  if (lost > 0) text += fmt::format(" (leaving out {} with too few)", counted(lost, "tree"));
  return text;
}

/// Leaves out the trees that have too few taxa left.
void keep_matched(Cohort& cohort, const MatchedGaps& matched, const Context& context) {
  std::vector<Index> kept = all_indices(cohort.trees.size());
  std::erase_if(kept, [&](Index tree) { return !matched.trees[tree]; });
  const Labels groups = pick(cohort.groups, kept);
  for (Index group = 0; group < cohort.group_names.size(); ++group) {
    if (std::ranges::contains(groups, group)) continue;
    throw InputError(with_spelling_questions(
        fmt::format("the group {} shares too few taxa with the others; leave it out, or give the "
                    "same sample the same name in every tree, as --tip-map does",
                    excerpt(cohort.group_names[group])),
        cohort.trees, context));
  }
  // A misspelt name looks like two taxa that different groups lack.
  const std::string complaint = "some taxa are in only some of the groups";
  if (!matched.dropped.empty()) {
    const std::string asking = with_spelling_questions(complaint, cohort.trees, context);
    if (asking != complaint && kept.size() < cohort.trees.size()) throw InputError(asking);
    if (asking != complaint) context.warn(asking);
  }
  cohort.on_gaps = on_matched_gaps(matched, cohort.trees.taxa(), cohort.trees.size() - kept.size());
  cohort.keep(kept);
}

}  // namespace

std::vector<TreeChain> find_chains(const TreeSet& trees, const Labels& groups,
                                   const TreeFeatures& features, const Context& context) {
  std::map<std::pair<Index, Index>, std::vector<Index>> sequences;
  const std::vector<std::vector<Index>> of_run = trees.trees_by_run();
  for (Index tree = 0; tree < trees.size(); ++tree) {
    const Index run = trees.info(tree).run;
    if (groups[tree] != kNone)
      sequences[{of_run[run].size() > 1 ? run : kNone, groups[tree]}].push_back(tree);
  }
  std::vector<TreeChain> chains;
  for (auto& [key, sequence] : sequences) {
    const auto [run, group] = key;
    if (sequence.size() < kShortestSequence) continue;
    chains.push_back(
        {run == kNone ? "the files" : trees.runs()[run].name, group, std::move(sequence)});
    measure_chain(chains.back(), trees, features, context);
  }
  return chains;
}

Dependence make_comparable(Cohort& cohort, const TreeFeatures& features, const Context& context) {
  const std::size_t fewest = (features.lengths ? 3 : 4) - (features.rooted ? 1 : 0);
  cohort.trees.set_sample(sample_of(cohort.trees));
  const std::optional<MatchedGaps> matched =
      features.taxa ? match_gaps(cohort.trees, cohort.groups, fewest, context) : std::nullopt;
  if (matched) keep_matched(cohort, *matched, context);
  // Borrowed gaps would hide how alike neighbours are, so the trees are measured as they came.
  Dependence found;
  if (cohort.options.unit.empty())
    found.chains = find_chains(cohort.trees, cohort.groups, features, context);
  found.units = units_with_blocks(cohort.units, found.chains);
  if (!matched) return found;
  TreeSet pruned = cohort.trees.empty_copy();
  for (const std::optional<Tree>& tree : matched->trees) {
    if (tree) pruned.add(*tree, cohort.trees.info(pruned.size()));
  }
  cohort.trees = std::move(pruned);
  return found;
}

std::vector<Index> independent_among(std::span<const Index> trees, const Dependence& dependence) {
  std::vector<bool> is_kept(dependence.units.size());
  for (const Index tree : trees) is_kept[tree] = true;
  for (const TreeChain& chain : dependence.chains) {
    std::size_t next = 0;
    for (std::size_t i = 0; i < chain.trees.size(); ++i) {
      if (i < next) is_kept[chain.trees[i]] = false;
      if (is_kept[chain.trees[i]]) next = i + chain.lag;
    }
  }
  std::vector<Index> positions = all_indices(trees.size());
  std::erase_if(positions, [&](Index i) { return !is_kept[trees[i]]; });
  return positions;
}

double inflation_among(std::span<const Index> trees, const Labels& groups,
                       const Dependence& dependence) {
  const std::vector<std::size_t> sizes = cluster_sizes(pick(groups, trees));
  const auto present = std::ranges::count_if(sizes, [](std::size_t size) { return size > 0; });
  double inflation = 1;
  for (const TreeChain& chain : dependence.chains) {
    const auto own = static_cast<double>(std::ranges::count_if(
        chain.trees, [&](Index tree) { return std::ranges::binary_search(trees, tree); }));
    if (own == 0 || present < 2) continue;
    // A small group's mean has the more say in the sum of squares between groups.
    const auto group = static_cast<double>(sizes[chain.group]);
    const double say =
        (1 - group / static_cast<double>(trees.size())) / static_cast<double>(present - 1);
    inflation += say * chain.drift * own * own / group;
  }
  return inflation;
}

std::vector<bool> far_from_other_blocks(const Dependence& dependence) {
  constexpr double kMargin = 1.0 / kLagsPerBlock;
  std::vector<bool> is_far(dependence.units.size(), true);
  for (const TreeChain& chain : dependence.chains) {
    for (std::size_t i = 0; chain.lag > 1 && i < chain.trees.size(); ++i) {
      const double along = block_at(chain, i).second;
      is_far[chain.trees[i]] = along >= kMargin && along <= 1 - kMargin;
    }
  }
  return is_far;
}

}  // namespace treeatlas
