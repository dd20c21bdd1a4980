// What `explore` leaves to its report and JSON: the statistics behind the verdict.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "points/sample_plan.hpp"
#include "treeatlas/analysis/explore.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

constexpr std::size_t kMostDetailsNamed = 3;

std::string on_silhouettes(const Exploration& result) {
  const Structure& structure = result.structure;
  const std::string& metric = result.options.metric.name;
  if (std::isnan(structure.silhouette)) return {};
  if (structure.evidence == Structure::Evidence::kCamps) {
    return fmt::format(
        "The clusters are camps, found from the splits of all the trees. Their silhouette under {} "
        "is {:.2f}.",
        metric, structure.silhouette);
  }
  const std::string_view objection = structure.deciding_check().objection;
  return fmt::format("The best division of the {} distances, into {}, has silhouette {:.2f}{}.",
                     metric, structure.search.best_k(), structure.silhouette,
                     structure.has_clusters() ? ""
                     : objection.empty()      ? ", and clusters need over 0.5"
                                              : fmt::format(", but {}", objection));
}

std::string on_cross_check(const Exploration& result) {
  if (!result.cross_check) return {};
  const CrossCheck& check = *result.cross_check;
  return fmt::format(
      "Under the {} distance the same clusters have silhouette {:.2f}{}.", check.metric,
      check.silhouette_of_clusters,
      check.is_sample ? fmt::format(", in a sample of {}", check.points.size()) : "");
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
    parts.push_back(
        fmt::format("Left out {} that cannot be compared with most others: {}.",
                    counted(missing.left_out.size(), "tree"),
                    listed(pick(result.trees.names(), missing.left_out), kMostDetailsNamed)));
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
      listed(axes, kMostDetailsNamed));
}

std::string on_sample(const Exploration& result) {
  if (!result.sampling || result.compared() == result.sampling->population) return {};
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
  if (!result.sampling || result.outlying_trees().empty()) return {};
  const std::size_t fewest =
      std::min(kIsolationNeighbours,
               SmallestCluster(std::vector<std::size_t>(result.compared(), 1)).points());
  return fmt::format("A group of under about {} distinct trees counts as outliers too.",
                     fewest * result.counts.size() / result.compared());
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

}  // namespace

std::vector<std::string> details(const Exploration& result) {
  std::vector<std::string> lines{on_silhouettes(result), on_cross_check(result), on_map(result)};
  // A picture that shows clusters invents nothing if there are some.
  std::ranges::move(cautions(result.map, result.structure.has_clusters()), back_inserter(lines));
  const bool places_clusters = result.structure.evidence == Structure::Evidence::kSilhouette;
  lines.insert(
      lines.end(),
      {on_sample(result),
       result.sampling ? on_estimated_distances(*result.sampling, result.options.metric.name) : "",
       result.sampling ? on_placing(*result.sampling, places_clusters) : "", on_rare_groups(result),
       on_missing_taxa(result), on_small_overlaps(result), on_missingness_axes(result)});
  std::erase(lines, "");
  return lines;
}

}  // namespace treeatlas
