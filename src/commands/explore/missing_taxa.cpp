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

}  // namespace

MissingTaxa describe_missing_taxa(const TreeSet& trees, const MetricChoice& metric,
                                  const Context& context) {
  return {take_inventory(trees, context),
          fewest_shared_taxa(metric.options.rooted,
                             find_metric(metric.name).uses_lengths(metric.options))};
}

void refuse_unrelated(const Exploration& result, Index tree) {
  std::string message = fmt::format(
      "shares under {} taxa with most other trees, and so do at least half of them; give the "
      "same taxon the same name in every tree, or explore sets of related trees apart.",
      result.missing->fewest_shared);
  for (const auto& [one, other] : result.missing->inventory.alike_names)
    message += " " + ask_about_spelling(one, other);
  throw result.trees.error(tree, message);
}

Labels keep_only(Exploration& result, std::span<const Index> kept) {
  Topologies& points = result.points;
  Labels moved_to(points.first_tree.size(), kNone);
  for (Index point = 0; point < kept.size(); ++point) moved_to[kept[point]] = point;
  points = {pick(points.first_tree, kept), pick(moved_to, points.of_tree)};
  std::vector<Index>& left_out = result.missing->left_out;
  for (Index tree = 0; tree < points.of_tree.size(); ++tree) {
    if (points.of_tree[tree] == kNone) left_out.push_back(tree);
  }
  if (2 * left_out.size() >= result.trees.size()) refuse_unrelated(result, left_out.front());
  return moved_to;
}

std::vector<MissingnessAxis> find_missingness_axes(const Exploration& result) {
  std::vector<double> lacking;
  for (const Index tree : result.points.first_tree) {
    lacking.push_back(static_cast<double>(result.missing->inventory.taxa.size() -
                                          result.trees[tree].leaf_count()));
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

}  // namespace treeatlas
