#include "treeatlas/stats/groups.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "treeatlas/base/random.hpp"

namespace treeatlas {

namespace {

/// The least `count` of the values that are not NA, in increasing order.
std::vector<double> least_of(std::span<const double> values, std::size_t count) {
  std::vector<double> heap;
  double bar = std::numeric_limits<double>::infinity();
  for (const double value : values) {
    if (!(value < bar)) continue;
    heap.push_back(value);
    std::ranges::push_heap(heap);
    if (heap.size() > count) {
      std::ranges::pop_heap(heap);
      heap.pop_back();
    }
    if (heap.size() == count) bar = heap.front();
  }
  std::ranges::sort_heap(heap);
  return heap;
}

}  // namespace

Vote vote(std::span<const double> distances, std::span<const Index> labels, const Voting& voting) {
  constexpr double kRounding = 1e-9;
  const std::vector<double> least = least_of(distances, voting.neighbours);
  if (least.empty()) return {};
  const double reach = least.back() * (1 + kRounding);
  std::vector<Index> voters;
  for (Index i = 0; i < distances.size(); ++i) {
    if (distances[i] <= reach) voters.push_back(i);
  }
  const auto is_inside = [&](double d) { return d < least.back() * (1 - kRounding); };
  const auto inside = static_cast<std::size_t>(std::ranges::count_if(least, is_inside));
  const double tied_share =
      static_cast<double>(least.size() - inside) / static_cast<double>(voters.size() - inside);

  struct Tally {
    double votes = 0;
    double nearest = std::numeric_limits<double>::infinity();
  };
  std::map<Index, Tally> tallies;
  double total = 0;
  for (const Index i : voters) {
    const double d = distances[i];
    double weight = is_inside(d) ? 1 : tied_share;
    if (voting.weighted && d > 0) weight *= least.front() / d;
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
    std::vector<double> row(distances.row(point).begin(), distances.row(point).end());
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (folds[i] == folds[point]) row[i] = kNA;
    }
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
