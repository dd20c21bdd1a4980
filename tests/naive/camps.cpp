#include "naive/camps.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace treeatlas::naive {

MarkerScores marker_scores(const TreeSet& trees, const std::vector<TaxonId>& taxa, bool rooted,
                           const std::vector<bool>& is_upper) {
  std::map<Side, std::vector<std::size_t>> trees_with;
  for (std::size_t tree = 0; tree < trees.size(); ++tree) {
    for (const Side& split : edges_of(trees[tree], taxa, rooted).splits())
      trees_with[split].push_back(tree);
  }
  const auto all = static_cast<double>(trees.size());
  const auto upper = static_cast<double>(std::ranges::count(is_upper, true));
  const std::array sizes{all - upper, upper};
  MarkerScores result{{}, std::vector<int>(trees.size())};
  for (const auto& [split, holders] : trees_with) {
    if (holders.size() < 3 || trees.size() - holders.size() < 3) continue;
    std::array<double, 2> having{};
    for (const std::size_t tree : holders) ++having[is_upper[tree] ? 1 : 0];
    double chi_square = 0;
    for (const std::size_t side : {0U, 1U}) {
      const double expected = sizes[side] * static_cast<double>(holders.size()) / all;
      const double square = std::pow(having[side] - expected, 2);
      chi_square += square / expected + square / (sizes[side] - expected);
    }
    const double difference = having[1] / sizes[1] - having[0] / sizes[0];
    if (std::abs(difference) < 0.3 - 1e-9 || chi_square < 10 - 1e-9) continue;
    result.markers[split] = difference;
    for (const std::size_t tree : holders) result.scores[tree] += difference > 0 ? 1 : -1;
  }
  return result;
}

}  // namespace treeatlas::naive
