#include "treeatlas/points/scored_map.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "stats/descriptive.hpp"
#include "stats/distortion.hpp"
#include "stats/graph.hpp"
#include "treeatlas/base/error.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

double silhouette_of(const Matrix& distances, const Labels& labels, const Context& context) {
  return mean_silhouettes(distances, {&labels, 1}, context.serial()).front();
}

/// The covariates that the first two axes miss and later ones explain.
std::string on_hidden_covariates(const ScoredMap& map) {
  constexpr double kLargeGain = 0.25;
  constexpr std::size_t kMostNamed = 3;
  // Chance alone moves an adjusted R^2 by about the root of twice the axes, over the points.
  constexpr double kBeyondChance = 5;
  const auto points = static_cast<double>(map.fits.front().axes.cols());
  std::vector<std::pair<double, std::string>> hidden;
  for (std::size_t i = 0; i < map.covariates.size(); ++i) {
    const double shown = map.score_in(2).r_squared[i];
    double most = shown;
    for (const MapScore& score : map.scores) {
      const auto axes = static_cast<double>(score.dimensions);
      if (axes > 2 &&
          score.r_squared[i] - shown > kBeyondChance * std::sqrt(2 * axes) / (points - axes))
        most = std::max(most, score.r_squared[i]);
    }
    if (!(most - shown > kLargeGain) || shown > most / 3) continue;
    const MapScore& enough = *std::ranges::find_if(map.scores, [&](const MapScore& score) {
      return score.r_squared[i] - shown > std::max(kLargeGain, 0.75 * (most - shown));
    });
    const bool is_balance =
        map.covariates[i] == "cherries" || map.covariates[i] == "cophenetic_index";
    hidden.emplace_back(
        shown - most,
        (is_balance ? "tree balance, as " : "") +
            fmt::format("{} (R² {:.2f} in two dimensions, {:.2f} in {})", map.covariates[i],
                        std::max(shown, 0.0), enough.r_squared[i], enough.dimensions));
  }
  if (hidden.empty()) return {};
  std::ranges::sort(hidden);
  std::vector<std::string> names;
  for (const auto& [gain, name] : hidden) names.push_back(name);
  return fmt::format("Hidden beyond the second axis: {}.", listed(names, kMostNamed));
}

}  // namespace

const Embedding& ScoredMap::in(std::size_t dimensions) const {
  return fits[std::min(dimensions, fits.size()) - 1];
}

const MapScore& ScoredMap::score_in(std::size_t dimensions) const {
  return scores[std::min(dimensions, scores.size()) - 1];
}

std::optional<std::size_t> ScoredMap::trustworthy_dimensions() const {
  // Among ties one axis can pass where two do not, and it is two that are drawn.
  const auto enough = std::ranges::find_if(scores, [&](const MapScore& score) {
    return score.is_trustworthy() && (score.dimensions > 1 || score_in(2).is_trustworthy());
  });
  return enough == scores.end() ? std::nullopt : std::optional(enough->dimensions);
}

ScoredMap draw_map(const Matrix& distances, const MapRequest& request, bool every,
                   const Context& context) {
  if (request.method == MapMethod::kTsne && request.dimensions > kMostTsneDimensions)
    throw InputError("t-SNE has at most 3 dimensions; ask for fewer, or choose another method");
  ScoredMap map{request, embed(distances, request, every, context)};
  for (const Embedding& fit : map.fits) {
    std::size_t dimensions = every && is_nested(request.method) ? 1 : fit.axes.rows();
    for (const MapQuality& quality : map_quality(distances, fit.axes, context, dimensions)) {
      // Of very many axes, the first few and all of them are enough.
      if (dimensions <= kMostDimensions || dimensions == fit.axes.rows())
        map.scores.push_back({quality, dimensions});
      ++dimensions;
    }
  }
  return map;
}

void measure_distortion(ScoredMap& map, const Matrix& distances, std::size_t most_pairs,
                        const Context& context) {
  map.spanning_tree = minimum_spanning_tree(distances);
  const PairSample sample(distances, map.request.seed, most_pairs);
  map.sampled_pairs = sample.is_whole() ? 0 : sample.pairs().size();
  map.correlation_dimension = sample.correlation_dimension();
  const Kendall kendall(sample.original());
  const auto measure = [&](std::size_t i) {
    MapScore& score = map.scores[i];
    const Matrix& axes = map.in(score.dimensions).axes;
    if (!std::isnan(score.correlation))
      score.kendall = kendall.with(sample.mapped(axes, score.dimensions));
    score.tree_extension = tree_extension(map.spanning_tree, axes, score.dimensions);
  };
  parallel_for(context, map.scores.size(), measure, "distortion");
}

void score_views(ScoredMap& map, const Matrix& distances, const Context& context) {
  constexpr std::size_t kFewestScored = 100;
  constexpr std::size_t kShepardPairs = 2000;
  const std::size_t points = distances.rows();
  if (map.spanning_tree.empty()) map.spanning_tree = minimum_spanning_tree(distances);
  const Matrix& axes = map.in(2).axes;
  const PairSample sample(distances, map.request.seed, kShepardPairs);
  for (const auto& [a, b] : sample.pairs())
    map.shepard.emplace_back(
        distances(a, b),
        std::hypot(axes(0, a) - axes(0, b), axes.rows() > 1 ? axes(1, a) - axes(1, b) : 0));
  for (std::size_t second = 2; second < std::min(axes.rows(), kMostDimensions); ++second) {
    for (std::size_t first = 0; first < second; ++first) map.views.push_back({{}, first, second});
  }
  const std::size_t step = std::max<std::size_t>(1, points / kFewestScored);
  map.views_are_estimates = step > 1;
  parallel_for(context, map.views.size(), [&](std::size_t i) {
    ViewScore& view = map.views[i];
    Matrix two(2, points);
    std::ranges::copy(axes.row(view.second),
                      std::ranges::copy(axes.row(view.first), two.values().begin()).out);
    static_cast<MapQuality&>(view) = map_quality(distances, two, context.serial(), 2, step).front();
  });
}

ScoredMap principal_map(const Matrix& distances, const Context& context) {
  ScoredMap map = draw_map(distances, {.dimensions = kMostDimensions}, true, context);
  score_views(map, distances, context);
  return map;
}

void compare_clusterings(ScoredMap& map, const Matrix& distances, std::span<const Index> points,
                         const std::vector<std::size_t>& counts, const ClusterSearch* search,
                         const Context& context) {
  constexpr std::size_t kMostPoints = 600;
  const std::uint64_t seed = map.request.seed;
  const std::vector<Index> sample = RandomStream(seed, 0).sample(points.size(), kMostPoints);
  if (sample.size() < points.size()) map.sampled_points = sample.size();
  const Matrix original = distances.among(sample);
  const std::vector<std::size_t> trees = pick(counts, sample);
  const ClusterSearch found = search != nullptr && map.sampled_points == 0
                                  ? *search
                                  : search_clusters(original, trees, seed, context);
  const std::vector<Index> columns = pick(std::vector(points.begin(), points.end()), sample);
  const auto mapped = [&](std::size_t dimensions) {
    return mapped_distances(map.in(dimensions).axes, dimensions, columns);
  };
  const ClusterSearch seen = search_clusters(
      mapped(std::min<std::size_t>(2, map.in(2).axes.rows())), trees, seed, context);
  if (seen.best)
    map.picture = {seen.best_k(), seen.silhouette(),
                   silhouette_of(original, seen.trials[*seen.best].labels, context)};
  if (!found.best) return;
  const ClusterTrial& best = found.trials[*found.best];
  map.silhouette = best.silhouette;
  parallel_for(context, map.scores.size(), [&](std::size_t i) {
    MapScore& score = map.scores[i];
    const Matrix on_map = mapped(score.dimensions);
    const Labels labels =
        run_clustering(on_map, best.method, {&best.k, 1}, {seed}, context.serial()).front().labels;
    score.silhouette = silhouette_of(on_map, labels, context);
    score.variation_of_information = variation_of_information(best.labels, labels);
  });
}

void explain_covariates(ScoredMap& map, const Table& covariates,
                        std::span<const Index> point_of_tree) {
  for (const Table::Column& column : covariates.columns()) {
    const auto* const values = std::get_if<Table::Numbers>(&column.cells);
    if (values == nullptr) continue;
    std::vector<double> means(map.fits.front().axes.cols());
    std::vector<double> counts(means.size());
    for (std::size_t tree = 0; tree < values->size(); ++tree) {
      const Index point = point_of_tree[tree];
      if (point == kNone || std::isnan((*values)[tree])) continue;
      means[point] += ((*values)[tree] - means[point]) / ++counts[point];
    }
    for (std::size_t i = 0; i < means.size(); ++i) means[i] = counts[i] > 0 ? means[i] : kNA;
    map.covariates.push_back(column.name);
    std::vector<std::vector<double>> of_fit;
    for (const Embedding& fit : map.fits) of_fit.push_back(adjusted_r_squared(fit.axes, means));
    for (MapScore& score : map.scores)
      score.r_squared.push_back(
          of_fit[std::min(score.dimensions, of_fit.size()) - 1][score.dimensions - 1]);
  }
}

Table quality_table(const ScoredMap& map) {
  Table table;
  const auto add = [&](std::string name, const auto& cell) {
    table.add_each(std::move(name), map.scores, cell);
  };
  const auto eigenvalue = [&](const MapScore& score) {
    const std::vector<double>& values = map.in(score.dimensions).eigenvalues;
    return values.empty() ? kNA : values[score.dimensions - 1];
  };
  add("dimensions", &MapScore::dimensions);
  add("trustworthiness", &MapScore::trustworthiness);
  add("continuity", &MapScore::continuity);
  add("correlation", &MapScore::correlation);
  add("eigenvalue", eigenvalue);
  add("variance_share",
      [&](const MapScore& score) { return eigenvalue(score) / map.fits.front().total_variance; });
  add("stress", [&](const MapScore& score) { return map.in(score.dimensions).stress; });
  add("kendall", &MapScore::kendall);
  add("tree_extension", &MapScore::tree_extension);
  add("silhouette", &MapScore::silhouette);
  add("variation_of_information", &MapScore::variation_of_information);
  for (std::size_t i = 0; i < map.covariates.size(); ++i)
    add("r2_" + map.covariates[i], [&](const MapScore& score) { return score.r_squared[i]; });
  return table;
}

std::vector<std::string> cautions(const ScoredMap& map, bool has_clusters) {
  std::vector<std::string> lines{on_hidden_covariates(map), as_sentence(map.in(2).caveat)};
  if (!has_clusters && map.picture && map.picture->invents_clusters()) {
    lines.insert(
        lines.begin(),
        fmt::format("Caution: the 2-D picture shows {} clusters (silhouette {:.2f}) that the "
                    "distances do not support ({:.2f}).",
                    map.picture->k, map.picture->silhouette, map.picture->silhouette_in_distances));
  }
  std::erase(lines, "");
  return lines;
}

std::string estimates_in(const ScoredMap& map) {
  std::vector<std::string> parts;
  if (map.sampled_pairs > 0) {
    parts.push_back(
        fmt::format("Kendall's tau and the correlation dimension are estimates from {} pairs",
                    map.sampled_pairs));
  }
  if (map.sampled_points > 0)
    parts.push_back(
        fmt::format("clusters on the map are estimated from {} points", map.sampled_points));
  return parts.size() > 1 ? parts.front() + "; " + parts.back()
                          : (parts.empty() ? "" : parts.front());
}

}  // namespace treeatlas
