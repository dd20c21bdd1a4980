#include "treeatlas/analysis/summarize.hpp"

#include <fmt/core.h>

#include "treeatlas/analysis/measured.hpp"
#include "treeatlas/stats/centres.hpp"
#include "treeatlas/tree/consensus.hpp"

namespace treeatlas {
namespace {

void find_medoid(Summary& summary, const TreeSet& trees, const MetricChoice& choice,
                 const Context& context) {
  // Repeats only add weight, so the distances are among the distinct trees.
  const Topologies distinct = distinct_under(settled_for_analysis(choice, trees), trees, context);
  const std::vector<double> each = weights_of(trees);
  std::vector<double> weights(distinct.first_tree.size());
  for (std::size_t tree = 0; tree < trees.size(); ++tree)
    weights[distinct.of_tree[tree]] += each[tree];
  const Measured measured(trees.subset(distinct.first_tree), choice, context);
  const Medoid centre(measured.distances(), weights);
  summary.tree.add(measured.trees()[centre.point()],
                   {.name = measured.trees().info(centre.point()).name});
  summary.metric = measured.metric();
  summary.variance = centre.variance(weights);
  summary.caveats = measured.caveats();
}

void find_mean(Summary& summary, const TreeSet& trees, MetricChoice choice,
               const Context& context) {
  if (choice.name.empty()) choice.name = "bhv";
  choice = settled(choice, trees, context);
  const Metric& metric = find_metric(choice.name);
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

}  // namespace

Summary summarize(const TreeSet& trees, SummaryMethod method, const MetricChoice& choice,
                  const Context& context) {
  Summary summary{method, trees.empty_copy(), trees.size()};
  if (method == SummaryMethod::kMedoid) {
    find_medoid(summary, trees, choice, context);
  } else if (method == SummaryMethod::kMean) {
    find_mean(summary, trees, choice, context);
  } else {
    if (!choice.name.empty())
      throw InputError("a consensus needs no metric; leave out -m, or add --method medoid or mean");
    weights_of(trees);
    check_trees(trees, find_metric("rf"), {.rooted = choice.options.rooted, .shared_taxa = true});
    summary.tree.add(consensus(trees, {.rooted = choice.options.rooted}, context),
                     {.name = "consensus"});
  }
  return summary;
}

}  // namespace treeatlas
