#include "treeatlas/analysis/summarize.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "commands/summarize/clade_summary.hpp"
#include "commands/summarize/quartet_summary.hpp"
#include "commands/time_scale.hpp"
#include "load/trees_on_disk.hpp"
#include "points/sample_medoid.hpp"
#include "points/sample_plan.hpp"
#include "stats/centres.hpp"
#include "tree/annotated_tree.hpp"
#include "tree/rooting.hpp"
#include "tree/weights.hpp"
#include "treeatlas/analysis/ranked.hpp"
#include "treeatlas/base/text.hpp"
#include "treeatlas/points/points.hpp"
#include "treeatlas/tree/tree.hpp"

namespace treeatlas {
namespace {

CentralPoint medoid_among(const Points& points, Summary& summary, const Context& context) {
  if (!points.sampling) {
    const Medoid centre(points.distances, points.shares);
    return {centre.point(), centre.variance(points.shares)};
  }
  const CentralPoint found = search_for_medoid(points, context);
  const Sampling& sampling = *(summary.sampling = points.sampling);
  context.notice(summary.caveats.emplace_back(trim(fmt::format(
      "{} the medoid is an estimate: the most central of {} trees that a sample of {} suggested, "
      "each measured against all {} distinct trees. {}",
      why_sampled(sampling), found.tried, sampling.points.size(), sampling.population,
      on_estimated_distances(sampling, points.metric->name)))));
  return found;
}

void find_medoid(Summary& summary, const TreeSet& trees, const SummaryOptions& options,
                 const Context& context) {
  // Repeats only add weight, so the distances are among the distinct trees.
  const Points points = points_of(trees, options.metric, options.sample, options.seed, context);
  summary.metric = points.metric;
  summary.caveats = points.caveats;
  const CentralPoint centre = medoid_among(points, summary, context);
  const Index tree = points.distinct.first_tree[centre.point];
  summary.tree.add(trees[tree], {.name = trees.info(tree).name});
  summary.variance = centre.variance;
}

void find_ranked_mean(Summary& summary, const TreeSet& trees, const MetricChoice& choice,
                      const Context& context) {
  if (choice.options.l1 || choice.options.pairwise || choice.options.normalize)
    throw InputError("a mean takes none of --l1, --pairwise and --normalize; use --method medoid");
  const RankedMean found =
      ranked_mean(ranked_sample(trees, choice.options.reading, context.quiet()),
                  {.with_times = find_metric(choice.name).with_times,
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
  choice = settled(rooted_as_sample(choice, trees), trees, context);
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

void check_options(const SummaryOptions& options) {
  const bool measures = options.method >= SummaryMethod::kMedoid;
  if (!measures && !options.metric.name.empty()) {
    throw InputError(fmt::format("{} needs no metric; leave out -m, or add --method medoid or mean",
                                 options.method == SummaryMethod::kConsensus ? "a consensus"
                                 : options.method == SummaryMethod::kQuartet
                                     ? "the quartet median"
                                     : "a tree of the highest clade credibility"));
  }
  if (options.threshold && options.method != SummaryMethod::kConsensus)
    throw InputError("only a consensus has a threshold; leave out --threshold or --method");
  if (options.threshold && !(*options.threshold >= 0 && *options.threshold <= 1))
    throw InputError("a threshold is a frequency; give one from 0 to 1");
  if (options.method >= SummaryMethod::kQuartet && options.heights)
    throw InputError("--heights is for consensus, mcc, hipstr, mrhipstr and ccd0; leave it out");
  if (options.method >= SummaryMethod::kQuartet &&
      (is_given(options.dating) || options.node_table || !options.discrete.empty())) {
    throw InputError(
        "dates, traits and the table of nodes are for consensus, mcc, hipstr, mrhipstr and ccd0; "
        "choose one of those with --method");
  }
  if (options.heights == Heights::kKeep && options.method != SummaryMethod::kMcc)
    throw InputError("only the MCC tree has heights of its own to keep; add --method mcc");
  if (options.unrooted && options.heights && *options.heights < Heights::kKeep)
    throw InputError("unrooted trees have no heights; leave out --heights or --unrooted");
}

/// Adds to each tree's settings those that it took to read the trees.
TreeSet with_input_settings(const TreeSet& trees, const TreeInput& input) {
  AnnotationWriter more;
  more.number("thin", static_cast<double>(input.read.thin));
  if (input.collapse_support) more.number("collapse_support", input.collapse_support->share);
  if (!input.tip_map.empty()) more.text("tip_map", input.tip_map);
  if (!input.tip_pattern.empty()) more.text("tip_pattern", input.tip_pattern);
  const auto add_items = [&](std::string_view key, std::span<const std::string> lists) {
    std::size_t count = 0;
    for (const std::string& list : lists) {
      for (const std::string_view item : split(list, ","))
        more.text(fmt::format("{}{}", key, ++count), std::string(item));
    }
  };
  add_items("drop_taxa", input.drop_taxa);
  add_items("keep_taxa", input.keep_taxa);
  TreeSet result = trees.empty_copy();
  for (std::size_t i = 0; i < trees.size(); ++i) {
    TreeInfo info = trees.info(i);
    info.comments.back() = ',';
    info.comments += more.comment().substr(std::string_view("[&").size());
    result.add(trees[i], std::move(info));
  }
  return result;
}

}  // namespace

double parse_threshold(std::string_view text) {
  const std::string word = lower_case(trim(text));
  if (word == "strict") return 1;
  if (word == "majority") return 0.5;
  if (word == "greedy") return 0;
  std::string_view rest = word;
  const double value = take_number(rest).value_or(-1);
  // A bare 70 can only be a percentage, but a bare 1.5 or 5 is as likely a slip for a proportion.
  constexpr double kLeastBarePercentage = 10;
  if (rest.empty() && value > 1 && value < kLeastBarePercentage) {
    throw InputError(
        fmt::format("--threshold {0} is ambiguous; give a frequency from 0 to 1, or write {0}% if "
                    "that is meant",
                    word));
  }
  const double share = value > 1 || rest == "%" ? value / 100 : value;
  if (share >= 0 && share <= 1 && (rest.empty() || rest == "%")) return share;
  throw InputError(fmt::format(
      "--threshold takes strict, majority, greedy, or a frequency such as 0.7 or 70%, not {}",
      excerpt(text)));
}

Summary summarize(const TreeStream& trees, const SummaryOptions& options, const Context& context,
                  std::span<const std::string> outgroup) {
  check_options(options);
  if (options.method == SummaryMethod::kQuartet)
    return summarize_quartets(trees.collect(), options, outgroup, context);
  if (options.method < SummaryMethod::kMedoid)
    return summarize_clades(trees, options, outgroup, context);
  TreeSet all = trees.collect();
  if (options.unrooted) all.set_sample({.dated = sample_of(all).dated});
  Summary summary{options, all.empty_copy(), all.size()};
  if (options.method == SummaryMethod::kMedoid) {
    find_medoid(summary, all, options, context);
  } else {
    find_mean(summary, all, options.metric, context);
  }
  summary.tree = with_outgroup_at_base(
      summary.tree,
      outgroup.empty() ? shared_outgroup(all) : std::vector(outgroup.begin(), outgroup.end()));
  return summary;
}

Summary summarize(const TreeInput& input, const SummaryOptions& options, const Context& context) {
  const std::size_t memory = std::min(std::size_t{128} << 20U, memory_for_trees(context));
  check_options(options);
  if (options.method >= SummaryMethod::kMedoid)
    return summarize(load_trees(input, context), options, context, input.outgroup);
  TreeInput with_notes = input;
  with_notes.keep_zero_edges = with_notes.read.several_tips =
      options.method == SummaryMethod::kQuartet;
  with_notes.read.keep_notes = options.method != SummaryMethod::kQuartet;
  Summary summary =
      summarize(load_stream(with_notes, memory, context), options, context, input.outgroup);
  summary.tree = with_input_settings(summary.tree, input);
  return summary;
}

TreeSet plain_trees(const Summary& summary) {
  if (summary.metric) return summary.tree;
  TreeSet plain = summary.tree.empty_copy();
  for (std::size_t i = 0; i < summary.tree.size(); ++i) {
    const Tree& tree = summary.tree[i];
    std::vector<NodeNote> labels;
    for (const NodeNote& note : tree.notes()) labels.push_back({note.label});
    plain.add(Tree({tree.nodes().begin(), tree.nodes().end()}, tree.is_rooted(), std::move(labels)),
              {.name = summary.tree.info(i).name});
  }
  return plain;
}

}  // namespace treeatlas
