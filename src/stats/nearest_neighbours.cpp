#include "treeatlas/stats/nearest_neighbours.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "treeatlas/base/random.hpp"

namespace treeatlas {

Vote vote(std::span<const double> distances, std::span<const Index> labels, const Voting& voting) {
  constexpr double kRounding = 1e-9;
  std::vector<double> known;
  std::ranges::copy_if(distances, std::back_inserter(known),
                       [](double d) { return !std::isnan(d); });
  if (known.empty()) return {};
  const std::size_t k = std::min(voting.neighbours, known.size());
  std::ranges::partial_sort(known, known.begin() + static_cast<std::ptrdiff_t>(k));
  const auto is_inside = [&](double d) { return d < known[k - 1] * (1 - kRounding); };
  const auto is_tied = [&](double d) {
    return !is_inside(d) && d <= known[k - 1] * (1 + kRounding);
  };
  const double tied_share =
      (static_cast<double>(k) - static_cast<double>(std::ranges::count_if(known, is_inside))) /
      static_cast<double>(std::ranges::count_if(known, is_tied));

  struct Tally {
    double votes = 0;
    double nearest = std::numeric_limits<double>::infinity();
  };
  std::map<Index, Tally> tallies;
  double total = 0;
  for (std::size_t i = 0; i < distances.size(); ++i) {
    const double d = distances[i];
    if (!is_inside(d) && !is_tied(d)) continue;
    double weight = is_inside(d) ? 1 : tied_share;
    if (voting.weighted && d > 0) weight *= known.front() / d;
    Tally& tally = tallies[labels[i]];
    tally = {tally.votes + weight, std::min(tally.nearest, d)};
    total += weight;
  }
  const auto loses = [&](const auto& a, const auto& b) {
    const double lead = b.second.votes - a.second.votes;
    return std::abs(lead) > kRounding ? lead > 0 : b.second.nearest < a.second.nearest;
  };
  const auto& [label, tally] = *std::ranges::max_element(tallies, loses);
  return {label, tally.votes / total};
}

std::vector<Vote> cross_validate(const Matrix& distances, std::span<const Index> labels,
                                 std::span<const Index> folds, const Voting& voting,
                                 const Context& context) {
  std::vector<Vote> votes(labels.size());
  const auto hold_out = [&](std::size_t point) {
    std::vector<double> row(labels.size());
    for (std::size_t i = 0; i < row.size(); ++i)
      row[i] = folds[i] == folds[point] ? kNA : distances(point, i);
    votes[point] = vote(row, labels, voting);
  };
  parallel_for(context, votes.size(), hold_out, "cross-validation");
  return votes;
}

Labels random_folds(std::span<const Index> units, std::size_t folds, std::uint64_t seed) {
  Labels fold_of_unit = all_indices(cluster_sizes(units).size());
  RandomStream(seed, 0).shuffle(std::span(fold_of_unit));
  for (Index& fold : fold_of_unit) fold %= folds;
  return pick(fold_of_unit, units);
}

}  // namespace treeatlas
