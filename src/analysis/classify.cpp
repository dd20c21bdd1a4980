#include "treeatlas/analysis/classify.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "held_out.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

void score(Classification& result) {
  const Labels& truth = result.cohort.groups;
  const std::vector<std::size_t> sizes = cluster_sizes(truth);
  result.confusion = Matrix(sizes.size(), sizes.size());
  for (std::size_t tree = 0; tree < truth.size(); ++tree)
    ++result.confusion(truth[tree], result.held_out[tree].label);

  for (std::size_t group = 0; group < sizes.size(); ++group) {
    result.balanced_accuracy +=
        result.confusion(group, group) / static_cast<double>(sizes[group] * sizes.size());
  }
  result.accuracy = accuracy_of(result.held_out, truth);
  result.baseline = baseline_of(truth);
}

void predict(Classification& result, const TreeSet& fresh, const Context& context) {
  TreeSet both = fresh;
  for (std::size_t i = 0; i < result.cohort.trees.size(); ++i)
    both.add(result.cohort.trees[i], result.cohort.trees.info(i));
  const Matrix distances = distances_against(both, fresh.size(), result.options.metric, context);
  result.new_names = fresh.names();
  for (std::size_t i = 0; i < fresh.size(); ++i) {
    result.predictions.push_back(
        vote(distances.row(i), result.cohort.groups, result.options.voting));
  }
}

Matrix regions_of(const Classification& result, const Context& context) {
  constexpr std::size_t kCells = 160;
  Matrix regions(kCells, kCells, kNA);
  parallel_for(context, kCells, [&](std::size_t row) {
    const double height = (static_cast<double>(row) + 0.5) / kCells;
    std::vector<double> distances(result.view.trees.size());
    for (std::size_t col = 0; col < kCells; ++col) {
      const double x = (static_cast<double>(col) + 0.5) / kCells;
      if (std::abs(x - 0.5) > (1 - height) / 2) continue;
      std::ranges::transform(result.view.trees, distances.begin(), [&](View::Place place) {
        return std::sqrt(std::pow(place[0] - x, 2) +
                         std::pow(place[1] - height * std::numbers::sqrt3 / 2, 2));
      });
      const Index label = vote(distances, result.cohort.groups, result.options.voting).label;
      if (label != kNone) regions(row, col) = label;
    }
  });
  return regions;
}

}  // namespace

Classification classify(const TreeSet& trees, std::size_t known, const ClassifyOptions& options,
                        const Context& context) {
  const std::vector<Index> all = all_indices(trees.size());
  const TreeSet fresh = trees.subset(std::span(all).subspan(known));
  Classification result{
      .options = options,
      .cohort = make_cohort(trees.subset(std::span(all).first(known)), options.cohort, context)};
  // The new trees have a say in the metric, since they too may lack taxa or lengths.
  const Measured measured(result.cohort.trees, settled_for_analysis(options.metric, trees, context),
                          context);
  result.options.metric = measured.metric();
  result.caveats = measured.caveats();

  const Labels units = find_dependence(result.cohort, measured.distances()).units;
  const Labels folds = deal_folds(units, options.folds, options.seed);
  result.folds = cluster_sizes(folds).size();
  settle_neighbours(result.options.voting, "-k", folds, context);
  result.held_out = cross_validate(measured.distances(), result.cohort.groups, folds,
                                   result.options.voting, context);
  score(result);
  if (fresh.size() > 0) predict(result, fresh, context);
  if (options.draw) {
    const bool can_place = fit_triangle(trees, measured.metric().options.rooted);
    result.view = draw(measured, can_place ? fresh.trees() : std::span<const Tree>(), context);
    if (result.view.kind == View::Kind::kTriangle) result.regions = regions_of(result, context);
  }
  return result;
}

std::vector<std::string> verdict(const Classification& result) {
  const std::string& unit = result.cohort.options.unit;
  std::vector<std::string> lines{
      fmt::format("{} in {} groups, each named by its {} under {}, in {} folds{}.",
                  counted(result.cohort.trees.size(), "tree"), result.cohort.group_names.size(),
                  counted(result.options.voting.neighbours, "nearest neighbour"),
                  result.options.metric.name, result.folds,
                  unit.empty() ? "" : " that never split a " + unit),
      fmt::format("Held-out trees are named rightly {} of the time ({} on average over the "
                  "groups); always naming the largest group gives {}.",
                  percent(result.accuracy), percent(result.balanced_accuracy),
                  percent(result.baseline))};
  if (result.accuracy <= result.baseline)
    lines.emplace_back("So the trees do not tell these groups apart; do not rely on predictions.");
  for (const std::string& caveat : result.caveats) lines.push_back(as_sentence(caveat));
  return lines;
}

std::vector<NamedTable> tables(const Classification& result) {
  const std::vector<std::string>& names = result.cohort.group_names;
  Table confusion;
  confusion.add("true\\predicted", names);
  for (std::size_t col = 0; col < names.size(); ++col) {
    confusion.add(names[col], names.size(),
                  [&](std::size_t row) { return result.confusion(row, col); });
  }
  Table trees;
  trees.add("tree", result.cohort.trees.names());
  trees.add("group", pick(names, result.cohort.groups));
  add_votes(trees, result.cohort, result.held_out);
  Table predictions;
  predictions.add("tree", result.new_names);
  add_votes(predictions, result.cohort, result.predictions);
  if (result.options.draw) add_places(trees, result.view.trees);
  if (!result.view.extras.empty()) add_places(predictions, result.view.extras);
  return {{"confusion", confusion}, {"trees", trees}, {"predictions", predictions}};
}

}  // namespace treeatlas
