#include "commands/explore/missing_taxa.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "stats/descriptive.hpp"

namespace treeatlas {
namespace {

/// A correlation counts if it is this strong, and too strong for chance.
constexpr double kTracking = 0.5;
/// Standard errors of Fisher's z: strict, since every taxon is tried.
constexpr double kBeyondChance = 4;

bool tracks(double correlation, std::size_t points) {
  const double size = std::min(std::abs(correlation), 1 - 1e-12);
  return size >= kTracking &&
         std::atanh(size) * std::sqrt(static_cast<double>(points) - 3) > kBeyondChance;
}

/// The taxon whose absence goes most closely with the axis.
MissingnessAxis closest_taxon(const Exploration& result, std::size_t axis) {
  const std::span<const double> row = result.map.in(2).axes.row(axis);
  std::vector<double> place(row.begin(), row.end());
  subtract_mean(place);
  const double squares = std::inner_product(place.begin(), place.end(), place.begin(), 0.0);
  const auto points = static_cast<double>(place.size());
  std::vector<double> counts(result.trees.taxa().size());
  std::vector<double> sums(counts.size());
  for (std::size_t point = 0; point < place.size(); ++point) {
    for (const Node& node : result.trees[result.points.first_tree[point]].nodes()) {
      if (!node.is_leaf()) continue;
      ++counts[node.taxon];
      sums[node.taxon] += place[point];
    }
  }
  // Pearson's r with a 0 or 1.
  MissingnessAxis best{axis};
  for (TaxonId taxon = 0; taxon < counts.size(); ++taxon) {
    if (std::min(counts[taxon], points - counts[taxon]) < std::max(3.0, points / 20)) continue;
    const double spread = counts[taxon] * (points - counts[taxon]) / points;
    const double r = -sums[taxon] / std::sqrt(spread * squares);
    if (std::abs(r) > std::abs(best.correlation)) best = {axis, r, taxon};
  }
  return best;
}

/// The axes, among those that the picture shows or needs, that go with missing taxa.
std::vector<MissingnessAxis> find_missingness_axes(const Exploration& result, std::size_t taxa) {
  std::vector<double> lacking;
  for (const Index tree : result.points.first_tree) {
    lacking.push_back(static_cast<double>(taxa - result.trees[tree].leaf_count()));
  }
  std::vector<MissingnessAxis> found;
  const Matrix& shown = result.map.in(2).axes;
  const std::size_t axes =
      std::max<std::size_t>(3, result.map.trustworthy_dimensions().value_or(0));
  for (std::size_t axis = 0; axis < std::min(axes, shown.rows()); ++axis) {
    MissingnessAxis best{axis, correlation(shown.row(axis), lacking)};
    if (!tracks(best.correlation, lacking.size())) best = closest_taxon(result, axis);
    if (tracks(best.correlation, lacking.size())) found.push_back(best);
  }
  return found;
}

}  // namespace

MissingTaxa describe_missing_taxa(const Exploration& result, const Points& points,
                                  const Context& context) {
  const MetricChoice& metric = *points.metric;
  MissingTaxa missing{take_inventory(result.trees, context),
                      fewest_shared_taxa(metric.options.rooted,
                                         find_metric(metric.name).uses_lengths(metric.options)),
                      all_indices(result.trees.size()), points.estimated_pairs};
  std::erase_if(missing.left_out, [&](Index tree) { return result.points.of_tree[tree] != kNone; });
  missing.axes = find_missingness_axes(result, missing.inventory.taxa.size());
  return missing;
}

}  // namespace treeatlas
