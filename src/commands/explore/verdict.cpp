// The verdict of `explore`: taxa before statistics, and no word that needs the manual.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "load/remarks.hpp"
#include "structure/association_words.hpp"
#include "structure/conflict_words.hpp"
#include "structure/short_names.hpp"
#include "structure/weight_words.hpp"
#include "tree/weights.hpp"
#include "treeatlas/analysis/explore.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

constexpr std::size_t kMostLines = 10;
constexpr std::size_t kMostNamed = 3;

std::string on_clusters(const Exploration& result) {
  const Structure& structure = result.structure;
  if (result.trees.size() == 1) return "There is only one tree, so nothing to compare.";
  if (result.counts.size() == 1) {
    const bool may_differ =
        !remark_on_roots(result.trees, result.options.metric.options.rooted).empty();
    return fmt::format("Every tree has the same {}topology.", may_differ ? "unrooted " : "");
  }
  // Camps see only topologies, and distances need more points than this.
  if (!structure.has_clusters() && structure.search.trials.empty() &&
      result.counts.size() > result.unique_topologies)
    return "Too few of them differ to tell if their branch lengths form groups.";
  if (!structure.has_clusters()) {
    return result.trees.size() < kFewestToCluster
               ? "They are too few to tell if they form groups."
               : "They form one population, with no separate groups.";
  }
  std::vector<std::string> shares;
  for (const Cluster& cluster : result.clusters) shares.push_back(percent(cluster.share));
  const bool is_of_topology =
      !structure.camps.empty() ||
      !find_metric(result.options.metric.name).uses_lengths(result.options.metric.options);
  std::string line = fmt::format(
      "They fall into {} separate clusters{}, with {} of the trees.", shares.size(),
      is_of_topology ? "" : " by shape and branch lengths together", listed(shares, kMostClusters));
  const std::optional<CrossCheck>& check = result.cross_check;
  if (check && structure.camps.empty() && is_of_topology &&
      strength_of(check->silhouette_of_clusters) < Strength::kReasonable)
    line += " A second way of comparing trees does not confirm them, so treat them with caution.";
  return line;
}

std::string on_trees(const Exploration& result) {
  const auto present =
      std::ranges::count_if(result.trees.taxon_counts(), [](auto n) { return n > 0; });
  std::size_t burnin = 0;
  for (const Run& run : result.trees.runs()) burnin += run.burnin;
  return fmt::format(
      "{} of {}{}. {}",
      counted(result.trees.size(), result.options.metric.options.rooted ? "rooted tree" : "tree"),
      counted(static_cast<std::size_t>(present), "taxon", "taxa"),
      burnin > 0 ? fmt::format(", after dropping {} as burn-in", burnin) : "", on_clusters(result));
}

std::string on_several_tips(const Exploration& result) {
  if (!result.has_drawn_tips) return {};
  constexpr std::string_view kDrawn = "one tip of each, drawn at random in each tree";
  const std::string heaviest =
      result.weights ? list_heaviest_topologies(*result.weights, result.trees.taxa()) : "";
  if (heaviest.empty())
    return fmt::format("Some species have several tips, and all of this is for {}.", kDrawn);
  return fmt::format("Taking one tip of each species in every way gives {}. All else is for {}.",
                     heaviest, kDrawn);
}

/// The trees of each topology, in order of first appearance.
std::vector<std::vector<Index>> trees_by_topology(const Exploration& result) {
  const Topologies& topologies = result.topologies;
  std::vector<std::vector<Index>> groups(topologies.first_tree.size());
  for (Index tree = 0; tree < result.trees.size(); ++tree)
    groups[topologies.of_tree[tree]].push_back(tree);
  return groups;
}

/// For a few topologies whose taxa are too many for the conflicts to spell them out.
std::string on_frequencies(const Exploration& result) {
  if (result.unique_topologies >= kFewestToCluster || !result.conflicts.topologies.empty())
    return {};
  std::vector<std::pair<double, Index>> topologies;
  double total = 0;
  for (const std::vector<Index>& trees : trees_by_topology(result)) {
    double weight = 0;
    for (const Index tree : trees) weight += result.trees.info(tree).weight;
    topologies.emplace_back(weight, trees.front());
    total += weight;
  }
  std::ranges::stable_sort(topologies, std::greater(), &std::pair<double, Index>::first);
  std::vector<std::string> shares;
  shares.reserve(topologies.size());
  for (const auto& [weight, tree] : topologies) {
    shares.push_back(
        fmt::format("{} like tree {}", percent(weight / total), result.trees.info(tree).name));
  }
  return fmt::format("The topologies' frequencies: {}.", listed(shares, kFewestToCluster));
}

/// The trees of a cluster or a topology, and what to call them.
struct Part {
  std::string name;
  std::vector<Index> trees;
};

/// Names the part that two runs of `fewest_trees` or more visit most unequally, if its shares of
/// them differ by over `difference`.
std::string on_unequal_runs(const TreeSet& trees, std::span<const Part> parts, double fewest_trees,
                            double difference) {
  const std::span<const Run> runs = trees.runs();
  std::vector<double> sizes(runs.size());
  std::vector<double> weights(runs.size());
  for (std::size_t i = 0; i < trees.size(); ++i) {
    ++sizes[trees.info(i).run];
    weights[trees.info(i).run] += trees.info(i).weight;
  }
  // A few weighted trees can stand for a long run.
  const bool is_weighted = first_unequal_weight(trees) != kNone;
  std::vector<Index> long_runs = all_indices(runs.size());
  std::erase_if(long_runs, [&](Index run) {
    return weights[run] == 0 || sizes[run] < (is_weighted ? 2 : fewest_trees);
  });
  if (long_runs.size() < 2) return {};

  std::vector<std::string> names;
  for (const Run& run : runs) names.push_back(run.name);
  names = shorten_names(names, 0);
  std::string line;
  for (const Part& part : parts) {
    if (!is_weighted && static_cast<double>(part.trees.size()) <= difference * fewest_trees)
      continue;
    std::vector<double> shares(runs.size());
    for (const Index tree : part.trees) shares[trees.info(tree).run] += trees.info(tree).weight;
    for (const Index run : long_runs) shares[run] /= weights[run];
    const auto [low, high] =
        std::ranges::minmax(long_runs, {}, [&](Index run) { return shares[run]; });
    if (shares[high] - shares[low] <= difference) continue;
    difference = shares[high] - shares[low];
    const bool are_chains = !runs[low].sampler.empty() && !runs[high].sampler.empty();
    line = fmt::format("The {} differ: {} holds {} of {} but {} of {}.{}",
                       are_chains ? "runs" : "files", part.name, percent(shares[high]), names[high],
                       percent(shares[low]), names[low],
                       are_chains ? " If they are of one analysis, it has not converged." : "");
  }
  return line;
}

/// Says so if two runs visit a cluster or, without clusters, a topology very unequally.
std::string on_runs(const Exploration& result) {
  constexpr double kLongRun = 20;
  constexpr double kLargeDifference = 0.3;
  // Between short runs, only all against nothing is beyond chance.
  constexpr double kShortRun = 5;
  constexpr double kWholeDifference = 0.99;
  if (result.trees.runs().size() < 2) return {};
  std::vector<Part> parts;
  if (result.clusters.size() > 1) {
    for (const Cluster& cluster : result.clusters)
      parts.push_back({fmt::format("cluster {}", parts.size() + 1), cluster.trees});
  } else {
    for (const std::vector<Index>& trees : trees_by_topology(result))
      parts.push_back({"the topology of tree " + result.trees.info(trees.front()).name, trees});
  }
  const std::string line = on_unequal_runs(result.trees, parts, kLongRun, kLargeDifference);
  return line.empty() ? on_unequal_runs(result.trees, parts, kShortRun, kWholeDifference) : line;
}

std::string on_outliers(const Exploration& result) {
  std::vector<Index> outliers = result.outlying_trees();
  if (outliers.empty()) return {};
  // The clearest are named first, since another sample would find those too.
  if (result.sampling) {
    std::ranges::stable_sort(outliers, std::greater(), [&](Index tree) {
      return std::fmax(result.structure.outliers.isolation[result.points.of_tree[tree]], 0);
    });
  }
  const std::vector<std::string> names = pick(
      distinct_tree_names(shorten_names(result.trees.names(), kRoomForName), result.covariates),
      outliers);
  return fmt::format("{} unlike all the others: {}.", counted(names.size(), "tree is", "trees are"),
                     listed(names, kMostNamed));
}

/// A group that is too large for outliers and too small for a cluster can be thousands of trees.
std::string on_small_group(const Exploration& result) {
  if (result.structure.search.trials.empty() || !result.structure.camps.empty()) return {};
  const ClusterTrial& top = *std::ranges::max_element(
      result.structure.search.trials, {},
      [](const ClusterTrial& trial) { return std::fmax(trial.silhouette, -1); });
  if (top.admissible || strength_of(top.silhouette) < Strength::kReasonable) return {};
  const std::vector<std::size_t> sizes = cluster_sizes(top.labels);
  const auto smallest = std::ranges::min_element(sizes);
  if (*smallest < kIsolationNeighbours) return {};
  std::vector<Index> clustered =
      result.sampling ? result.sampling->points : all_indices(result.labels.size());
  std::erase_if(clustered, [&](Index point) { return result.labels[point] == 0; });
  const Index point = clustered[static_cast<std::size_t>(
      std::ranges::find(top.labels, smallest - sizes.begin()) - top.labels.begin())];
  return fmt::format(
      "{}{} distinct trees like tree {} stand apart, "
      "but are too few to count as a cluster.",
      result.sampling ? "About " : "", *smallest * result.counts.size() / result.compared(),
      result.trees.info(result.points.first_tree[point]).name);
}

/// Whether another sample could find clusters where this one has none. A silhouette seldom moves by
/// over a tenth between samples, or a cluster's size by over half.
bool are_clusters_a_close_call(const Structure& structure) {
  constexpr double kMargin = 0.1;
  const std::string_view deciding = structure.deciding_check().name;
  // These two are decided by the splits of all the trees.
  if (structure.has_clusters() || deciding == "wanderers" || deciding == "camps") return false;
  const SmallestCluster smallest(std::vector<std::size_t>(structure.clustered.size(), 1));
  return std::ranges::any_of(structure.search.trials, [&](const ClusterTrial& trial) {
    return trial.silhouette > kReasonableSilhouette - kMargin &&
           (trial.admissible ||
            2 * std::ranges::min(cluster_sizes(trial.labels)) >= smallest.points());
  });
}

/// What is estimated from a sample, and which findings another sample could change.
std::string on_seed(const Exploration& result) {
  if (!result.sampling) return {};
  const Structure& structure = result.structure;
  const bool of_clusters =
      !result.conflicts.tree || structure.evidence == Structure::Evidence::kSilhouette;
  const std::string source =
      result.compared() < result.sampling->population
          ? fmt::format("{} of the {} distinct trees{}", result.compared(),
                        result.sampling->population,
                        result.sampling->taxa_measured > 0 ? ", by approximate distances" : "")
          : "approximate distances";
  return fmt::format(
      "The map{} estimated from {}, so another --seed can change which trees are outliers{}.{}",
      of_clusters ? ", the clusters and the outliers are" : " and the outliers are", source,
      !structure.has_clusters() ? ""
      : of_clusters             ? ", and the clusters too"
                                : ", and with them the clusters' figures a little",
      are_clusters_a_close_call(structure)
          ? " That there are no clusters is a close call, which it could change too."
          : "");
}

/// What the answer rests on, where that is less than all of every tree.
std::string on_limits(const Exploration& result) {
  const MetricChoice& metric = result.options.metric;
  std::vector<std::string> parts;
  if (const auto& missing = result.missing) {
    parts.push_back("Some trees lack taxa, so each is asked only about those that it has.");
    for (const auto& [one, other] : missing->inventory.alike_names)
      parts.push_back(ask_about_spelling(one, other));
    if (!missing->left_out.empty()) {
      parts.push_back(fmt::format("{} too few taxa with the rest to be mapped or clustered.",
                                  counted(missing->left_out.size(), "tree shares", "trees share")));
    }
    if (!missing->axes.empty()) parts.emplace_back("The map partly shows which taxa are missing.");
  }
  const Labels& camps = result.structure.camps;
  const auto between = std::ranges::count_if(all_indices(camps.size()), [&](Index tree) {
    const Index label = result.label_of_tree(tree);
    return camps[tree] == kNone && label != kNone && label != 0;
  });
  if (between > 0) {
    parts.push_back(
        fmt::format("{} two clusters equally, and went with the nearer.",
                    counted(static_cast<std::size_t>(between), "tree fits", "trees fit")));
  }
  parts.push_back(on_seed(result));
  parts.push_back(as_sentence(approximation_of(metric, result.trees)));
  const Metric& used = find_metric(metric.name);
  if (used.unlabelled) {
    parts.emplace_back("The taxa's names were not looked at.");
  } else if (!used.uses_lengths(metric.options) &&
             std::ranges::any_of(result.trees.trees(), &Tree::has_branch_lengths)) {
    parts.push_back(
        fmt::format("Branch lengths and ages were not looked at{}.",
                    result.has_checked_lengths ? ", except to find overlong branches" : ""));
  }
  parts.push_back(remark_on_least_length(result.trees));
  std::erase(parts, "");
  return fmt::format("{}", fmt::join(parts, " "));
}

std::string next_step(const Exploration& result) {
  if (result.counts.size() == 1) return {};
  std::string step = result.structure.has_clusters()
                         ? "'summarize' gives a tree for each cluster, since one consensus would "
                           "hide them; 'clades' lists what differs"
                         : "'summarize' gives one tree to stand for them";
  if (result.structure.camps.empty() && result.structure.has_clusters() &&
      find_metric(result.options.metric.name).uses_lengths(result.options.metric.options))
    step = "the report has a tree for each cluster";
  if (!result.rogues.empty()) step += "; 'rogues' shows where wandering taxa attach";
  if (!result.on_cells.empty())
    step += result.rogues.empty() ? "; 'rogues' lists and removes the bad sequences"
                                  : ", and removes the bad sequences";
  if (result.genome && (result.weights || !result.conflicts.conflicts.empty()))
    step += "; the report plots the arrangements along each chromosome";
  return fmt::format(
      "Next: {}{}.",
      result.trees.has_traces() ? "check the runs with 'converge'. If they pass, " : "", step);
}

std::vector<std::string> lines_with(const Exploration& result, std::size_t conflicts,
                                    std::size_t associations) {
  const std::string runs = on_runs(result);
  std::vector<std::string> lines{on_trees(result), on_several_tips(result), on_small_group(result),
                                 on_clades(result.clades), runs};
  // A column that goes with the clusters goes with their conflicts too, which need not be said
  // again.
  std::vector<std::string> told;
  if (!runs.empty()) told = {"run", ""};
  const auto is_told = [&](const ConflictAssociation& each) {
    return std::ranges::count(told, each.column) > 0;
  };
  const auto& of_clusters = result.cluster_associations;
  if (const auto first = std::ranges::find_if_not(of_clusters, is_told);
      first != of_clusters.end()) {
    lines.push_back(describe_cluster_association(result.trees, *first));
    told.insert(told.end(), {first->column, ""});
  }
  if (result.unique_topologies == 1)
    lines.push_back(remark_on_roots(result.trees, result.options.metric.options.rooted));
  if (result.unique_topologies > 1) {
    std::ranges::move(conflict_verdict(result.conflicts, conflicts), back_inserter(lines));
    lines.push_back(on_frequencies(result));
    std::vector<ConflictAssociation> found = result.associations;
    std::erase_if(found, is_told);
    std::ranges::move(association_verdict(result.trees, result.conflicts, found, associations),
                      back_inserter(lines));
  }
  // Bad sequences share a line with odd trees, so as to take none from the conflicts.
  const std::string oddities(trim(on_outliers(result) + " " + result.on_cells));
  lines.insert(lines.end(), {result.on_rogues, oddities, on_limits(result), next_step(result)});
  std::erase(lines, "");
  return lines;
}

}  // namespace

std::vector<std::string> verdict(const Exploration& result) {
  std::vector<std::string> lines = lines_with(result, 3, 2);
  for (std::size_t conflicts = 2; conflicts > 0 && lines.size() > kMostLines; --conflicts)
    lines = lines_with(result, conflicts, 1);
  // The last lines are short, and can share one.
  for (; lines.size() > kMostLines; lines.pop_back()) lines.rbegin()[1] += " " + lines.back();
  return lines;
}

}  // namespace treeatlas
