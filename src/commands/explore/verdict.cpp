#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "load/remarks.hpp"
#include "points/sample_plan.hpp"
#include "tree/weights.hpp"
#include "treeatlas/analysis/explore.hpp"
#include "treeatlas/base/text.hpp"
#include "treeatlas/tree/topologies.hpp"

namespace treeatlas {
namespace {

constexpr std::size_t kMostNamed = 3;

std::string on_trees(const Exploration& result) {
  const auto present =
      std::ranges::count_if(result.trees.taxon_counts(), [](auto n) { return n > 0; });
  std::size_t burnin = 0;
  for (const Run& run : result.trees.runs()) burnin += run.burnin;
  std::string line =
      fmt::format("{} of {}{}: {}", counted(result.trees.size(), "tree"),
                  counted(static_cast<std::size_t>(present), "taxon", "taxa"),
                  burnin > 0 ? fmt::format(", after dropping {} as burn-in", burnin) : "",
                  counted(result.unique_topologies, "distinct topology", "distinct topologies"));
  const double commonest = std::ranges::max(result.shares);
  if (result.counts.size() > 1 && result.counts.size() == result.unique_topologies &&
      std::ranges::max(result.counts) > 1 && commonest >= 0.01) {
    line += fmt::format(", the commonest in {} of them", percent(commonest));
  }
  return line + ".";
}

std::string on_missing_taxa(const Exploration& result) {
  if (!result.missing) return {};
  const Inventory& inventory = result.missing->inventory;
  std::string line = fmt::format(
      "Trees have {} of the taxa, so each pair is compared on those it shares, with "
      "normalised "
      "distances. Most often missing (from how many trees): {}.",
      inventory.fewest_leaves == inventory.most_leaves
          ? std::to_string(inventory.most_leaves)
          : fmt::format("{} to {}", inventory.fewest_leaves, inventory.most_leaves),
      list_missing_taxa(inventory, 5));
  for (const auto& [one, other] : inventory.alike_names)
    line += " " + ask_about_spelling(one, other);
  return line;
}

std::string on_small_overlaps(const Exploration& result) {
  if (!result.missing) return {};
  const MissingTaxa& missing = *result.missing;
  std::vector<std::string> parts;
  if (!missing.left_out.empty()) {
    parts.push_back(fmt::format("Left out {} that cannot be compared with most others: {}.",
                                counted(missing.left_out.size(), "tree"),
                                listed(pick(result.trees.names(), missing.left_out), kMostNamed)));
  }
  if (missing.estimated_pairs > 0) {
    const auto points = static_cast<double>(result.compared());
    parts.push_back(fmt::format(
        "For {} ({}{}) with under {} shared taxa, the distance is an estimate: the two trees' mean "
        "distance to the rest.",
        counted(missing.estimated_pairs, "pair"),
        percent(static_cast<double>(missing.estimated_pairs) / (points * (points - 1) / 2)),
        result.sampling ? " of the sample's" : "", missing.fewest_shared));
  }
  if (parts.empty())
    return fmt::format("Every {}pair shares enough taxa to be compared.",
                       result.sampling ? "sampled " : "");
  return parts.size() == 1 ? parts.front() : parts.front() + " " + parts.back();
}

std::string on_missingness_axes(const Exploration& result) {
  if (!result.missing || result.missing->axes.empty()) return {};
  std::vector<std::string> axes;
  for (const MissingnessAxis& found : result.missing->axes) {
    axes.push_back(fmt::format(
        "axis {} tracks {} (r = {:.2f})", found.axis + 1,
        found.taxon ? fmt::format("whether {} is missing", result.trees.taxa().name(*found.taxon))
                    : "how many taxa are missing",
        found.correlation));
  }
  return fmt::format(
      "Caution: {}, so structure there may come from missing data and not from history.",
      listed(axes, kMostNamed));
}

/// The trees of each topology, in order of first appearance.
std::vector<std::vector<Index>> trees_by_topology(const Exploration& result) {
  const Topologies& topologies = result.topologies;
  std::vector<std::vector<Index>> groups(topologies.first_tree.size());
  for (Index tree = 0; tree < result.trees.size(); ++tree)
    groups[topologies.of_tree[tree]].push_back(tree);
  return groups;
}

/// Stands in for clusters where the distinct trees are too few to have any.
std::string on_frequencies(const Exploration& result) {
  if (!result.structure.search.trials.empty() || result.unique_topologies == 1) return {};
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

std::string on_islands(const Exploration& result) {
  if (result.structure.peaks.empty()) return {};
  if (result.structure.search.trials.empty())
    return fmt::format("They make {} peaks, more than one rearrangement apart.",
                       result.structure.peaks.size());
  std::vector<std::string> parts;
  parts.reserve(result.structure.peaks.size());
  for (const auto& [tree, share] : result.structure.peaks)
    parts.push_back(fmt::format("{} near tree {}", percent(share), result.trees.info(tree).name));
  return fmt::format("But by frequency there are {} peaks, more than one rearrangement apart: {}.",
                     parts.size(), listed(parts, kMostClusters));
}

std::string on_roots(const Exploration& result) {
  if (result.unique_topologies > 1) return {};
  return remark_on_roots(result.trees, result.options.metric.options.rooted);
}

std::string on_clusters(const Exploration& result) {
  const ClusterSearch& search = result.structure.search;
  const std::string& metric = result.options.metric.name;
  if (result.trees.size() == 1) return "No clusters: there is only one tree.";
  if (result.counts.size() == 1) {
    return fmt::format("No clusters: every tree has the same {}topology.",
                       on_roots(result).empty() ? "" : "unrooted ");
  }
  if (search.trials.empty()) return "Too few distinct trees to look for clusters, which takes 6.";
  if (!search.best) return "No clusters: every division tried only splits off a few trees.";
  if (const std::string_view objection = result.structure.deciding_check().objection;
      !objection.empty()) {
    return fmt::format("No clusters under {}: the best silhouette is {:.2f}, but {}.", metric,
                       search.silhouette(), objection);
  }
  if (result.structure.strength() == Strength::kNone) {
    return fmt::format("No clusters under {}: the {}trees form one cloud (best silhouette {:.2f}).",
                       metric, result.structure.peaks.empty() ? "" : "distinct ",
                       search.silhouette());
  }
  if (result.structure.strength() == Strength::kWeak) {
    return fmt::format(
        "Only weak structure under {}: the best division, into {}, has silhouette "
        "{:.2f}, and clusters need over 0.5.",
        metric, search.best_k(), search.silhouette());
  }
  std::vector<std::string> shares;
  shares.reserve(result.clusters.size());
  for (const Cluster& cluster : result.clusters) shares.push_back(percent(cluster.share));
  return fmt::format(
      "{} clusters under {}: {} of them (silhouette {:.2f}), with {} of the trees.{}",
      result.structure.strength() == Strength::kStrong ? "Strong" : "Reasonable", metric,
      search.best_k(), search.silhouette(), listed(shares, kMostClusters),
      search.best_k() == search.trials.back().k && search.best_k() > 2
          ? " That is the most tried, so there may be more."
          : "");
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
                       are_chains ? "runs" : "files", part.name, percent(shares[high]),
                       runs[high].name, percent(shares[low]), runs[low].name,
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

std::string second_opinion(const Exploration& result) {
  const CrossCheck& check = *result.cross_check;
  const std::string own =
      fmt::format("{} clusters (silhouette {:.2f})", check.structure.search.best_k(),
                  check.structure.search.silhouette());
  if (!result.structure.has_clusters()) {
    if (!check.structure.has_clusters())
      return fmt::format("The {} distance finds no clusters either.", check.metric);
    return fmt::format(
        "Only the {0} distance suggests {1}, which makes them doubtful; -m {0} looks closer.",
        check.metric, own);
  }
  if (strength_of(check.silhouette_of_clusters) >= Strength::kReasonable) {
    return fmt::format("The {} distance supports the same clusters (silhouette {:.2f}).",
                       check.metric, check.silhouette_of_clusters);
  }
  return fmt::format(
      "The {} distance does not confirm these clusters (silhouette {:.2f}){}; treat them with "
      "caution.",
      check.metric, check.silhouette_of_clusters,
      check.structure.has_clusters() ? ", and finds its own " + own : "");
}

std::string on_cross_check(const Exploration& result) {
  if (!result.cross_check) return {};
  std::string line = second_opinion(result);
  if (result.cross_check->is_sample)
    line += fmt::format(" That is from a sample of {} trees.", result.cross_check->points.size());
  return line;
}

std::string on_sample(const Exploration& result) {
  if (!result.sampling) return {};
  const MapQuality& flat = result.map.score_in(2);
  return fmt::format(
      "{} clusters, outliers and the map are estimated from {} of the {} distinct trees. Standard "
      "errors: {}trustworthiness {:.4f}, continuity {:.4f}. They hold for this division and map: "
      "without clear structure, another --seed can find other clusters and outliers.",
      why_sampled(*result.sampling), result.compared(), result.sampling->population,
      result.structure.search.best ? fmt::format("silhouette {:.4f}, ", result.silhouette_error)
                                   : "",
      flat.trustworthiness_error, flat.continuity_error);
}

/// In a sample, a group can have too few members to be each other's neighbours.
std::string on_rare_groups(const Exploration& result) {
  if (!result.sampling) return {};
  const std::size_t fewest =
      std::min(kIsolationNeighbours,
               SmallestCluster(std::vector<std::size_t>(result.compared(), 1)).points());
  return fmt::format(" A group of under about {} distinct trees counts as outliers too.",
                     fewest * result.counts.size() / result.compared());
}

/// A group that is too large for outliers and too small for a cluster can be thousands of trees.
std::string on_small_group(const Exploration& result) {
  if (result.structure.search.trials.empty()) return {};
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
      "{}{} distinct trees like tree {} stand apart (silhouette {:.2f} with them as a group), "
      "but are too few to count as a cluster.",
      result.sampling ? "About " : "", *smallest * result.counts.size() / result.compared(),
      result.trees.info(result.points.first_tree[point]).name, top.silhouette);
}

std::string on_outliers(const Exploration& result) {
  if (std::isnan(result.structure.outliers.fence)) return {};
  std::vector<std::string> names;
  for (const Index tree : result.outlying_trees()) names.push_back(result.trees.info(tree).name);
  if (names.empty())
    return result.sampling ? "No outliers, by a fence set in the sample, which is often wider than "
                             "that of all the trees."
                           : "No outliers.";
  return fmt::format("{}, far from the other trees and left out of the clustering: {}.{}",
                     counted(names.size(), "outlier"), listed(names, kMostNamed),
                     on_rare_groups(result));
}

std::string on_map(const Exploration& result) {
  if (result.counts.size() == 1) return {};
  const MapQuality& flat = result.map.score_in(2);
  const std::optional<std::size_t> enough = result.map.trustworthy_dimensions();
  const std::string scores = fmt::format("trustworthiness {:.3f}, continuity {:.3f}",
                                         flat.trustworthiness, flat.continuity);
  if (flat.is_trustworthy()) return fmt::format("The 2-D map is trustworthy ({}).", scores);
  return fmt::format("The 2-D map misleads ({}; both should pass 0.95): {}.", scores,
                     enough ? "a trustworthy one needs " + counted(*enough, "dimension")
                            : fmt::format("there is no trustworthy map in up to {}",
                                          counted(result.map.scores.size(), "dimension")));
}

std::string next_step(const Exploration& result) {
  if (result.counts.size() == 1) return {};
  const std::span<const Run> runs = result.trees.runs();
  const bool has_traces =
      std::ranges::any_of(runs, [](const Run& run) { return !run.sampler.empty(); });
  std::string step = result.clusters.size() > 1
                         ? "report a tree for each cluster, since one consensus would hide them; "
                           "'clades' lists what differs"
                         : "'summarize' gives one tree to stand for them";
  if (!result.structure.peaks.empty())
    step = "'summarize' gives a tree for each peak, since one consensus would hide them";
  if (!result.outlying_trees().empty()) step += "; look at the outliers with 'extract'";
  return fmt::format("Next: {}{}.",
                     has_traces ? "check the runs with 'converge'. If they pass, " : "", step);
}

}  // namespace

std::vector<std::string> verdict(const Exploration& result) {
  std::vector<std::string> lines{
      on_trees(result),         on_clusters(result),    on_roots(result),
      on_frequencies(result),   on_islands(result),     on_runs(result),
      on_clades(result.clades), on_cross_check(result), on_outliers(result),
      on_small_group(result),   on_map(result)};
  std::ranges::move(cautions(result.map), std::back_inserter(lines));
  lines.insert(
      lines.end(),
      {on_sample(result),
       result.sampling ? on_placing(*result.sampling, result.clusters.size() > 1) : "",
       on_missing_taxa(result), on_small_overlaps(result), on_missingness_axes(result),
       as_sentence(approximation_of(result.options.metric, result.trees)), next_step(result)});
  std::erase(lines, "");
  return lines;
}

}  // namespace treeatlas
