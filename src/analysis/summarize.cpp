#include "treeatlas/analysis/summarize.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "remarks.hpp"
#include "treeatlas/analysis/inventory.hpp"
#include "treeatlas/analysis/measured.hpp"
#include "treeatlas/analysis/points.hpp"
#include "treeatlas/analysis/ranked.hpp"
#include "treeatlas/stats/centres.hpp"
#include "treeatlas/tree/consensus.hpp"

namespace treeatlas {
namespace {

void find_medoid(Summary& summary, const TreeSet& trees, const MetricChoice& choice,
                 const Context& context) {
  // Repeats only add weight, so the distances are among the distinct trees.
  const Points points = points_of(trees, choice, context);
  const std::vector<double> each = weights_of(trees);
  std::vector<double> weights(points.distances->rows());
  for (std::size_t tree = 0; tree < trees.size(); ++tree)
    weights[points.distinct.of_tree[tree]] += each[tree];
  const Medoid centre(*points.distances, weights);
  const Index tree = points.distinct.first_tree[centre.point()];
  summary.tree.add(trees[tree], {.name = trees.info(tree).name});
  summary.metric = points.metric;
  summary.variance = centre.variance(weights);
  summary.caveats = points.caveats;
}

void find_ranked_mean(Summary& summary, const TreeSet& trees, const MetricChoice& choice,
                      const Context& context) {
  if (choice.options.l1 || choice.options.pairwise || choice.options.normalize)
    throw InputError("a mean takes none of --l1, --pairwise and --normalize; use --method medoid");
  const RankedMean found =
      ranked_mean(ranked_sample(trees, choice.options.reading, {.threads = context.threads}),
                  {.with_times = choice.name == "genealogy",
                   .annealing = {.seed = choice.options.reading.seed}},
                  context);
  summary.tree = ranked::to_tree_set(std::span(found.mean.trees).first(1));
  summary.metric = choice;
  summary.variance = found.mean.variance;
  summary.caveats = found.caveats;
  for (const std::string& caveat : summary.caveats) context.notice(caveat);
}

void find_mean(Summary& summary, const TreeSet& trees, MetricChoice choice,
               const Context& context) {
  if (choice.name.empty()) choice.name = "bhv";
  choice = settled(choice, trees, context);
  const Metric& metric = find_metric(choice.name);
  if (metric.unlabelled) return find_ranked_mean(summary, trees, choice, context);
  if (metric.means == nullptr) {
    throw InputError(fmt::format("'{}' has no mean; use -m bhv, or --method medoid", metric.name));
  }
  if (choice.options.normalize || !trees.all_have_same_taxa()) {
    throw InputError(
        {trees.origin(0).file},
        "a mean needs the same taxa in every tree, and no --normalize; use --method medoid");
  }
  check_trees(trees, metric, choice.options);
  const std::vector<double> weights = weights_of(trees);
  const TreeMeans means = metric.means(trees, choice.options, context);
  const std::unique_ptr<Centre> centre = means.find(weights, nullptr);
  summary.tree.add(dynamic_cast<const TreeCentre&>(*centre).tree(), {.name = "mean"});
  summary.metric = choice;
  summary.variance = centre->variance(weights);
  summary.caveats = {approximation_of(choice, trees), means.caveat};
  std::erase(summary.caveats, "");
  if (!means.caveat.empty()) context.notice(means.caveat);
}

/// Starting from the largest tree, joins each that shares two taxa with those joined so far. With
/// fewer, nothing says how a tree's taxa lie among the rest.
void require_connected(const TreeSet& trees) {
  std::vector<std::vector<Index>> trees_with(trees.taxa().size());
  std::vector<std::size_t> needed;
  for (Index tree = 0; tree < trees.size(); ++tree) {
    for (const TaxonId taxon : trees[tree].taxa()) trees_with[taxon].push_back(tree);
    needed.push_back(std::min<std::size_t>(2, trees[tree].leaf_count()));
  }
  const auto largest = static_cast<Index>(
      std::ranges::max_element(trees.trees(), {}, &Tree::leaf_count) - trees.trees().begin());
  needed[largest] = 0;
  std::vector<Index> joined{largest};
  for (std::size_t next = 0; next < joined.size(); ++next) {
    for (const TaxonId taxon : trees[joined[next]].taxa()) {
      for (const Index tree : std::exchange(trees_with[taxon], {})) {
        if (needed[tree] == 0) continue;
        if (--needed[tree] == 0) joined.push_back(tree);
      }
    }
  }
  const auto apart = std::ranges::find_if(needed, [](std::size_t count) { return count > 0; });
  if (apart == needed.end()) return;
  throw trees.error(
      static_cast<std::size_t>(apart - needed.begin()),
      with_spelling_questions(
          fmt::format(
              "shares under 2 taxa with tree {} and the trees connected to it, so they have no "
              "consensus; give the same taxon the same name in every tree, or summarize "
              "sets of related trees apart",
              trees.info(largest).name),
          trees));
}

std::vector<std::string> caveats_of_partial_consensus(const TreeSet& trees, bool rooted,
                                                      const Context& context) {
  constexpr std::size_t kMostNamed = 5;
  const Inventory inventory = take_inventory(trees, context);
  std::vector<std::string> caveats{
      fmt::format("the trees' taxa differ; most often missing (from how many trees): {}",
                  list_missing_taxa(inventory, kMostNamed)),
      fmt::format("support is counted only among the trees with {}, which may be few, and a "
                  "majority split can be missed",
                  rooted ? "two taxa inside a clade and one outside it"
                         : "two taxa on each side of a split")};
  if (inventory.taxa.size() > kMostTaxaInPartialConsensus) {
    caveats.push_back(fmt::format("the consensus has only the {} commonest of the {} taxa",
                                  kMostTaxaInPartialConsensus, inventory.taxa.size()));
  }
  for (const auto& [one, other] : inventory.alike_names)
    caveats.push_back(ask_about_spelling(one, other));
  return caveats;
}

void find_consensus(Summary& summary, const TreeSet& trees, const MetricChoice& choice,
                    const Context& context) {
  if (!choice.name.empty())
    throw InputError("a consensus needs no metric; leave out -m, or add --method medoid or mean");
  const bool rooted = choice.options.rooted;
  weights_of(trees);
  check_trees(trees, find_metric("rf"), {.rooted = rooted, .shared_taxa = true});
  if (!trees.all_have_same_taxa()) {
    require_connected(trees);
    summary.caveats = caveats_of_partial_consensus(trees, rooted, context);
    for (const std::string& caveat : summary.caveats) context.notice(caveat);
  }
  summary.tree.add(consensus(trees, {.rooted = rooted}, context), {.name = "consensus"});
}

}  // namespace

Summary summarize(const TreeSet& trees, SummaryMethod method, const MetricChoice& choice,
                  const Context& context) {
  Summary summary{method, trees.empty_copy(), trees.size()};
  if (method == SummaryMethod::kMedoid) {
    find_medoid(summary, trees, choice, context);
  } else if (method == SummaryMethod::kMean) {
    find_mean(summary, trees, choice, context);
  } else {
    find_consensus(summary, trees, choice, context);
  }
  return summary;
}

}  // namespace treeatlas
