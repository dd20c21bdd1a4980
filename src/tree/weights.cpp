#include "tree/weights.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace treeatlas {

std::vector<double> weights_of(const Roster& trees) {
  std::vector<double> weights;
  for (std::size_t tree = 0; tree < trees.size(); ++tree)
    weights.push_back(trees.info(tree).weight);
  if (std::ranges::max(weights) == 0)
    throw InputError(trees.origin(0), "every tree has the weight 0; delete the [&W] comments");
  return weights;
}

std::size_t weighed_size(std::vector<double> weights) {
  constexpr double kMostForFew = 200;
  std::erase(weights, 0);
  std::ranges::sort(weights);
  const double size = std::reduce(weights.begin(), weights.end()) / weights[weights.size() / 4];
  return std::max(weights.size(),
                  static_cast<std::size_t>(std::lround(std::min(size, kMostForFew))));
}

std::vector<double> observation_counts(const Roster& trees) {
  if (trees.size() == 0) return {};
  std::vector<double> counts = weights_of(trees);
  const double scale =
      static_cast<double>(weighed_size(counts)) / std::reduce(counts.begin(), counts.end());
  for (double& count : counts) count *= scale;
  return counts;
}

std::vector<std::size_t> weighed_counts(const Roster& trees, std::span<const Index> point_of_tree) {
  const std::vector<double> observations = observation_counts(trees);
  std::vector<double> sums;
  for (std::size_t tree = 0; tree < trees.size(); ++tree) {
    const Index point = point_of_tree[tree];
    if (point == kNone) continue;
    sums.resize(std::max<std::size_t>(sums.size(), point + 1));
    sums[point] += observations[tree];
  }
  std::vector<std::size_t> counts(sums.size());
  std::ranges::transform(sums, counts.begin(), [](double sum) { return std::lround(sum); });
  return counts;
}

Index first_unequal_weight(const Roster& trees) {
  for (Index tree = 1; tree < trees.size(); ++tree) {
    if (trees.info(tree).weight != trees.info(0).weight) return tree;
  }
  return kNone;
}

void require_equal_weights(const Roster& trees, std::string_view method) {
  if (const Index tree = first_unequal_weight(trees); tree != kNone) {
    throw trees.error(
        tree, fmt::format(
                  "has a weight of its own, but {} takes each tree as one observation; give it the "
                  "sampled trees and not a summary of them",
                  method));
  }
}

}  // namespace treeatlas
