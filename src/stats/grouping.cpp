#include "treeatlas/stats/groups.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace treeatlas {

Grouping::Grouping(Labels groups, std::span<const Index> units, Labels rows)
    : groups_(std::move(groups)),
      rows_(rows.empty() ? all_indices(groups_.size()) : std::move(rows)),
      row_count_(rows_.empty() ? 0 : std::ranges::max(rows_) + 1),
      unit_counts_(cluster_sizes(groups_).size()),
      unit_of_point_(in_order_of_appearance(units)) {
  std::vector<std::map<Index, Index>> cells_of_unit(cluster_sizes(unit_of_point_).size());
  for (std::size_t point = 0; point < groups_.size(); ++point) {
    const auto [cell, is_new] = cells_of_unit[unit_of_point_[point]].try_emplace(
        groups_[point], static_cast<Index>(group_of_cell_.size()));
    if (is_new) {
      group_of_cell_.push_back(groups_[point]);
      ++unit_counts_[groups_[point]];
    }
    cell_of_point_.push_back(cell->second);
  }
  exchanges_.emplace_back();
  std::map<Labels, std::vector<Index>> strata;
  for (Index unit = 0; unit < cells_of_unit.size(); ++unit) {
    std::vector<Index>& exchange =
        cells_of_unit[unit].size() == 1 ? exchanges_.front() : exchanges_.emplace_back();
    Labels spanned;
    for (const auto& [group, cell] : cells_of_unit[unit]) {
      exchange.push_back(cell);
      spanned.push_back(group);
    }
    strata[spanned].push_back(unit);
  }
  for (auto& [spanned, members] : strata) strata_.push_back(std::move(members));
}

std::vector<double> Grouping::by_row(Index group, std::span<const double> weights) const {
  std::vector<double> sums(row_count_);
  for (std::size_t point = 0; point < rows_.size(); ++point) {
    if (groups_[point] == group) sums[rows_[point]] += weights.empty() ? 1 : weights[point];
  }
  return sums;
}

Labels Grouping::permuted(RandomStream random) const {
  Labels group_of_cell = group_of_cell_;
  for (const std::vector<Index>& cells : exchanges_) {
    Labels dealt = pick(group_of_cell_, cells);
    random.shuffle(std::span(dealt));
    for (std::size_t i = 0; i < cells.size(); ++i) group_of_cell[cells[i]] = dealt[i];
  }
  return pick(group_of_cell, cell_of_point_);
}

double Grouping::arrangements() const {
  double count = 1;
  for (const std::vector<Index>& cells : exchanges_) {
    std::vector<double> seen(group_count());
    for (std::size_t i = 0; i < cells.size(); ++i)
      count *= static_cast<double>(i + 1) / ++seen[group_of_cell_[cells[i]]];
  }
  return std::round(count);
}

std::vector<double> Grouping::resampled(RandomStream random, std::size_t subsample) const {
  std::vector<double> draws(groups_.size());
  for (std::vector<Index> units : strata_) {
    if (subsample == 0) {
      for (std::size_t i = 0; i < units.size(); ++i) ++draws[units[random.below(units.size())]];
      continue;
    }
    random.shuffle(std::span(units));
    for (const Index unit : std::span(units).first(std::min(subsample, units.size())))
      draws[unit] = 1;
  }
  return pick(draws, unit_of_point_);
}

double p_value_of(std::span<const double> statistics) {
  constexpr double kRounding = 1e-9;
  const double least = statistics.front() - kRounding * std::max(1.0, std::abs(statistics.front()));
  return static_cast<double>(
             std::ranges::count_if(statistics, [&](double value) { return value >= least; })) /
         static_cast<double>(statistics.size());
}

}  // namespace treeatlas
