#include "commands/clades/hypotheses.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <ranges>
#include <set>

#include "commands/time_scale.hpp"
#include "load/taxon_choice.hpp"
#include "load/taxon_sheet.hpp"
#include "stats/autocorrelation.hpp"
#include "tree/clade_traces.hpp"
#include "tree/sample.hpp"
#include "tree/weights.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// The values that the `chosen` trees have, in their order.
struct TracePart {
  std::vector<double> values;
  /// Empty if they are all equal.
  std::vector<double> weights;

  TracePart(std::span<const double> trace, const TreeSet& trees, std::span<const Index> chosen) {
    for (const Index tree : chosen) {
      if (std::isnan(trace[tree]) || trees.info(tree).weight == 0) continue;
      values.push_back(trace[tree]);
      weights.push_back(trees.info(tree).weight);
    }
    if (std::ranges::adjacent_find(weights, std::not_equal_to()) == weights.end()) weights.clear();
  }

  /// Runs are joined end to end, so that any disagreement between them lowers the effective size.
  MonteCarloMean mean() const {
    const Spread spread = spread_of(values, weights);
    MonteCarloMean found{.mean = spread.mean, .trees = values.size()};
    if (!weights.empty() || !(spread.range[0] < spread.range[1])) return found;
    const auto count = static_cast<double>(values.size());
    double squares = 0;
    for (const double value : values) squares += (value - spread.mean) * (value - spread.mean);
    found.ess = std::min(effective_size(values), count);
    found.error = std::sqrt(squares / count / found.ess);
    return found;
  }
};

CladeEstimate estimate_clade(const CladeTrace& trace, const TreeSet& trees,
                             std::span<const Index> chosen) {
  const TracePart ages(trace.heights, trees, chosen);
  return {TracePart(trace.presence, trees, chosen).mean(), ages.mean(),
          spread_of(ages.values, ages.weights)};
}

std::vector<std::pair<std::string, double>> commonest_intruders(const CladeTrace& trace,
                                                                const TreeSet& trees) {
  constexpr std::size_t kMostNamed = 10;
  const double total = std::ranges::fold_left(weights_of(trees), 0.0, std::plus());
  std::vector<std::pair<std::string, double>> found;
  for (TaxonId taxon = 0; taxon < trace.intrusions.size(); ++taxon) {
    if (trace.intrusions[taxon] > 0)
      found.emplace_back(trees.taxa().name(taxon), trace.intrusions[taxon] / total);
  }
  std::ranges::sort(found, {}, [](const auto& own) {
    return std::pair(-own.second, std::string_view(own.first));
  });
  found.resize(std::min(found.size(), kMostNamed));
  return found;
}

/// Several lists of one name each are one clade, since that is how Python and R pass a list of
/// names.
std::vector<std::vector<TaxonId>> listed_clades(const Taxa& taxa,
                                                std::span<const std::string> lists,
                                                const Context& context) {
  std::vector<std::vector<TaxonId>> clades;
  for (const std::string& list : lists) {
    clades.push_back(named_taxa(taxa, "--clade", {&list, 1}, context));
    if (clades.back().empty())
      throw InputError("--clade names no taxon; list some, as in Ash,Birch");
  }
  const auto is_single = [](const std::vector<TaxonId>& clade) { return clade.size() == 1; };
  if (clades.size() < 2 || !std::ranges::all_of(clades, is_single)) return clades;
  std::set<TaxonId> together;
  for (const std::vector<TaxonId>& clade : clades) together.insert(clade.front());
  return {std::ranges::to<std::vector>(together)};
}

/// The taxa of each clade that is asked about, which is added to the `answers` by name.
std::vector<std::vector<TaxonId>> read_clades(const Hypotheses& asked, HypothesisAnswers& answers,
                                              const Context& context) {
  const Taxa& taxa = answers.trees.taxa();
  std::vector<std::vector<TaxonId>> clades;
  const auto add = [&](std::string name, std::vector<TaxonId> members) {
    answers.clades.push_back({std::move(name), pick(taxa.names(), members)});
    clades.push_back(std::move(members));
  };
  for (std::vector<TaxonId>& members : listed_clades(taxa, asked.clades, context))
    add("", std::move(members));
  if (asked.clade_column.empty()) return clades;
  if (asked.taxon_meta.empty())
    throw InputError(
        "--clade-column needs a table with a row for each taxon; give it with --taxon-meta FILE");
  const Factor column = taxon_factor(asked.taxon_meta, asked.clade_column, taxa, context);
  std::vector<std::vector<TaxonId>> members(column.levels.size());
  for (TaxonId taxon = 0; taxon < taxa.size(); ++taxon) {
    if (column.of_tree[taxon] != kNone) members[column.of_tree[taxon]].push_back(taxon);
  }
  std::vector<std::string> alone;
  for (std::size_t level = 0; level < members.size(); ++level) {
    if (members[level].size() == 1) alone.push_back(column.levels[level]);
    if (members[level].size() > 1) add(column.levels[level], members[level]);
  }
  if (clades.empty()) {
    throw InputError(
        {asked.taxon_meta},
        fmt::format("no two taxa share a value of {}; choose a column that groups them",
                    excerpt(asked.clade_column)));
  }
  if (!alone.empty())
    answers.caveats.push_back("not tested, since each has only one taxon: " + listed(alone, 5));
  return clades;
}

void warn_of_moving_origin(HypothesisAnswers& answers, const TimeScale& scale) {
  const TreeSet& trees = answers.trees;
  std::vector<Spread> leaves(trees.taxa().size());
  std::vector<double> heights;
  for (const Tree& tree : trees.trees()) {
    scale.find_heights(tree, heights);
    for (Index i = 0; i < heights.size(); ++i) {
      if (!tree.nodes()[i].is_leaf()) continue;
      std::array<double, 2>& range = leaves[tree.nodes()[i].taxon].range;
      range = {std::fmin(range[0], heights[i]), std::fmax(range[1], heights[i])};
    }
  }
  std::string caveat = on_moving_origin(scale, trees.taxa().names(), leaves, heights.back());
  if (!caveat.empty()) answers.caveats.push_back(std::move(caveat));
}

void answer_on_clades(const Hypotheses& asked, HypothesisAnswers& answers, const Context& context) {
  const TreeSet& trees = answers.trees;
  const std::vector<std::vector<TaxonId>> clades = read_clades(asked, answers, context);
  const bool dated = answers.rooted && sample_of(trees).dated;
  const TimeScale scale = time_scale(asked.dating, trees, dated, context);
  if (dated) {
    answers.scale = scale;
    warn_of_moving_origin(answers, scale);
  }
  const std::vector<CladeTrace> traces =
      trace_clades(trees, clades, answers.rooted, dated ? &scale : nullptr, context);
  parallel_for(context, traces.size(), [&](std::size_t i) {
    AskedClade& clade = answers.clades[i];
    clade.pooled = estimate_clade(traces[i], trees, all_indices(trees.size()));
    for (const std::vector<Index>& group : answers.trees_of_group)
      clade.by_group.push_back(estimate_clade(traces[i], trees, group));
    clade.intruders = commonest_intruders(traces[i], trees);
  });
  if (!trees.all_have_same_taxa()) {
    answers.caveats.emplace_back(
        "the trees' taxa differ, so each clade is cut down to a tree's taxa, and a tree counts "
        "only if it could then lack the clade");
  }
}

/// The `index`th of the `given` trees and the sample, both cut down to the taxa that they share.
std::pair<Tree, TreeSet> on_shared_taxa(const TreeSet& given, std::size_t index,
                                        HypothesisAnswers& answers) {
  constexpr std::size_t kFewestShared = 3;
  const TreeSet& trees = answers.trees;
  const std::vector<TaxonId> sampled = trees[0].taxa();
  std::vector<TaxonId> renamed(given.taxa().size(), kNone);
  std::vector<TaxonId> kept(trees.taxa().size(), kNone);
  std::vector<std::string> unshared;
  std::size_t shared = 0;
  for (const TaxonId taxon : given[index].taxa()) {
    const auto own = trees.taxa().find(given.taxa().name(taxon));
    if (own && std::ranges::binary_search(sampled, *own) && kept[*own] == kNone) {
      renamed[taxon] = kept[*own] = *own;
      ++shared;
    } else {
      unshared.push_back(given.taxa().name(taxon));
    }
  }
  if (shared < kFewestShared) {
    throw given.error(index,
                      fmt::format("shares under {} taxa with the sample, whose names are like {}; "
                                  "give the same taxon the same name in both",
                                  kFewestShared, excerpt(trees.taxa().name(sampled.front()))));
  }
  for (const TaxonId taxon : sampled) {
    if (kept[taxon] == kNone) unshared.push_back(trees.taxa().name(taxon));
  }
  if (!unshared.empty()) {
    answers.caveats.push_back(fmt::format(
        "tree {} and the sample are compared on the {} taxa that they share, without {}",
        given.info(index).name, shared, listed(unshared, 3)));
  }
  if (shared == sampled.size()) return {relabelled(given[index], renamed), trees};
  TreeSet pruned = trees.empty_copy();
  for (std::size_t i = 0; i < trees.size(); ++i)
    pruned.add(relabelled(trees[i], kept), trees.info(i));
  return {relabelled(given[index], renamed), std::move(pruned)};
}

void answer_on_trees(const std::string& path, HypothesisAnswers& answers, const Context& context) {
  constexpr std::size_t kMostTrees = 100;
  const TreeSet given = read_trees({&path, 1}, {}, context);
  if (given.size() > kMostTrees) {
    throw InputError({path}, fmt::format("has {} trees, and --tree takes up to {}; to set one "
                                         "sample against another, use 'treeatlas compare'",
                                         given.size(), kMostTrees));
  }
  for (std::size_t i = 0; i < given.size(); ++i) {
    const bool rooted = answers.rooted && given[i].is_rooted();
    if (rooted != answers.rooted)
      answers.caveats.push_back(fmt::format(
          "tree {} has no root, so the sample's roots are ignored for it", given.info(i).name));
    const auto [tree, sample] = on_shared_taxa(given, i, answers);
    AskedTree asked{given.info(i).name, rooted, standing_of(tree, sample, rooted, context)};
    if (!std::isnan(asked.standing.level))
      asked.level_error =
          TracePart(asked.standing.is_as_probable, sample, all_indices(sample.size())).mean().error;
    answers.asked_trees.push_back(std::move(asked));
  }
}

/// The user's groups, or else the runs, unless there are so many that they are a collection of
/// files.
void find_groups(HypothesisAnswers& answers, const CohortOptions& options, const Context& context) {
  constexpr std::size_t kMostRuns = 50;
  if (!options.by.empty()) {
    const Cohort cohort = make_cohort(answers.trees, options, context);
    answers.trees = cohort.trees;
    answers.groups = cohort.group_names;
    answers.trees_of_group.resize(answers.groups.size());
    for (Index tree = 0; tree < cohort.groups.size(); ++tree)
      answers.trees_of_group[cohort.groups[tree]].push_back(tree);
    return;
  }
  if (!options.meta.empty())
    throw InputError(
        "--meta is a table of trees; name its column of groups with --by, or give a table of taxa "
        "with --taxon-meta");
  const std::vector<std::vector<Index>> of_run = answers.trees.trees_by_run();
  std::vector<Index> runs = all_indices(of_run.size());
  std::erase_if(runs, [&](Index run) { return of_run[run].empty(); });
  if (runs.size() < 2 || runs.size() > kMostRuns || runs.size() == answers.trees.size()) return;
  for (const Index run : runs) answers.groups.push_back(answers.trees.runs()[run].name);
  answers.trees_of_group = pick(of_run, runs);
}

}  // namespace

HypothesisAnswers answer(const TreeSet& trees, const Hypotheses& asked,
                         const CladesOptions& options, const Context& context) {
  HypothesisAnswers answers{.trees = trees,
                            .rooted = rooted_as_sample(options.metric, trees).options.rooted};
  check_trees(trees, find_metric("rf"), {.rooted = answers.rooted, .shared_taxa = true});
  find_groups(answers, options.cohort, context);
  if ((asked.topologies || !asked.tree.empty()) && !answers.trees.all_have_same_taxa()) {
    throw InputError(
        {trees.origin(0).file},
        "the trees' taxa differ, so their topologies cannot be counted; prune them with "
        "--keep-taxa, or ask about single clades with --clade");
  }
  if (asked.asks_of_clades()) answer_on_clades(asked, answers, context);
  if (!asked.tree.empty()) answer_on_trees(asked.tree, answers, context);
  if (!asked.topologies) return answers;
  const RankedTopologies& ranked =
      answers.topologies.emplace(rank_topologies(answers.trees, answers.rooted, context));
  const auto repeated = static_cast<std::size_t>(
      std::ranges::count_if(ranked.counts, [](std::size_t count) { return count > 1; }));
  answers.topologies_listed = options.top != SIZE_MAX
                                  ? std::min(options.top, ranked.shares.size())
                                  : (ranked.credible > 0 ? ranked.credible : repeated);
  return answers;
}

}  // namespace treeatlas
