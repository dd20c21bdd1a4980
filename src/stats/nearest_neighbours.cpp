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

Vote vote(std::span<const double> distances, std::span<const Index> labels, const Voting& voting,
          std::span<const std::size_t> counts) {
  constexpr double kRounding = 1e-9;
  const auto count_of = [&](Index i) { return counts.empty() ? 1 : counts[i]; };
  std::vector<double> least = least_of(distances, voting.neighbours);
  if (least.empty()) return {};
  std::vector<Index> voters;
  for (Index i = 0; i < distances.size(); ++i) {
    if (distances[i] <= least.back() * (1 + kRounding)) voters.push_back(i);
  }
  if (!counts.empty()) {
    std::vector<double> repeated;
    for (const Index i : voters)
      repeated.insert(repeated.end(), std::min(counts[i], voting.neighbours), distances[i]);
    least = least_of(repeated, voting.neighbours);
    std::erase_if(voters, [&](Index i) { return distances[i] > least.back() * (1 + kRounding); });
  }
  const auto is_inside = [&](double d) { return d < least.back() * (1 - kRounding); };
  const auto inside = static_cast<std::size_t>(std::ranges::count_if(least, is_inside));
  std::size_t reached = 0;
  for (const Index i : voters) reached += count_of(i);
  const double tied_share =
      static_cast<double>(least.size() - inside) / static_cast<double>(reached - inside);

  struct Tally {
    double votes = 0;
    double nearest = std::numeric_limits<double>::infinity();
  };
  std::map<Index, Tally> tallies;
  double total = 0;
  for (const Index i : voters) {
    const double d = distances[i];
    double weight = (is_inside(d) ? 1 : tied_share) * static_cast<double>(count_of(i));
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

std::vector<Vote> cross_validate(const Matrix& distances, const Grouping& grouping,
                                 std::span<const Index> folds, std::span<const Index> voters,
                                 const Voting& voting, const Context& context) {
  const Labels& rows = grouping.rows();
  // Voters of one row and one label are a bloc.
  std::map<std::pair<Index, Index>, Index> numbers;
  Labels bloc_of(rows.size(), kNone);
  Labels bloc_rows;
  Labels bloc_labels;
  for (const Index point : voters) {
    const auto [entry, is_new] = numbers.try_emplace({rows[point], grouping.groups()[point]},
                                                     static_cast<Index>(bloc_rows.size()));
    bloc_of[point] = entry->second;
    if (!is_new) continue;
    bloc_rows.push_back(rows[point]);
    bloc_labels.push_back(grouping.groups()[point]);
  }
  const std::vector<std::size_t> sizes = cluster_sizes(pick(bloc_of, voters));
  std::vector<std::vector<Index>> members(cluster_sizes(folds).size());
  for (Index point = 0; point < rows.size(); ++point) members[folds[point]].push_back(point);
  std::vector<Vote> votes(rows.size());
  const auto hold_out = [&](std::size_t fold) {
    std::vector<std::size_t> counts = sizes;
    for (const Index point : members[fold]) {
      if (bloc_of[point] != kNone) --counts[bloc_of[point]];
    }
    std::vector<double> row(counts.size());
    for (const Index point : members[fold]) {
      for (std::size_t i = 0; i < row.size(); ++i)
        row[i] = counts[i] > 0 ? distances(rows[point], bloc_rows[i]) : kNA;
      votes[point] = vote(row, bloc_labels, voting, counts);
    }
  };
  parallel_for(context, members.size(), hold_out, "cross-validation");
  return votes;
}

Labels random_folds(std::span<const Index> units, std::size_t folds, std::uint64_t seed) {
  Labels fold_of_unit = all_indices(cluster_sizes(units).size());
  RandomStream(seed, 0).shuffle(std::span(fold_of_unit));
  for (Index& fold : fold_of_unit) fold %= folds;
  return pick(fold_of_unit, units);
}

}  // namespace treeatlas
