#include "structure/conflict_axes.hpp"

#include <algorithm>
#include <cmath>

namespace treeatlas {
namespace {

/// Rarer arrangements are pooled, since a group of one or two points explains itself.
constexpr double kFewestPointsInArrangement = 5;

struct AxisSum {
  double points = 0;
  double sum = 0;

  void add(const AxisSum& other) {
    points += other.points;
    sum += other.sum;
  }
  double explained() const { return points > 0 ? sum * sum / points : 0; }
};

/// The better of two groupings of the points: by arrangement, and by one split. The second serves
/// a large conflict, in which nearly every tree has an arrangement of its own.
double axis_r_squared(const Conflict& conflict, std::span<const double> axis,
                      std::span<const Index> trees) {
  std::vector<AxisSum> by_arrangement(conflict.arrangements.size());
  AxisSum all;
  double squares = 0;
  double origin = kNA;
  for (std::size_t i = 0; i < axis.size(); ++i) {
    const Index arrangement = conflict.arrangement_of_tree[trees.empty() ? i : trees[i]];
    if (arrangement == kNone || std::isnan(axis[i])) continue;
    if (std::isnan(origin)) origin = axis[i];
    const AxisSum point{1, axis[i] - origin};
    by_arrangement[arrangement].add(point);
    all.add(point);
    squares += point.sum * point.sum;
  }
  const double total = squares - all.explained();
  const auto adjusted = [&](double explained, double groups) {
    if (total <= 0 || all.points <= groups) return 0.0;
    return 1 -
           std::max(0.0, squares - explained) / total * (all.points - 1) / (all.points - groups);
  };

  std::vector<AxisSum> by_split(conflict.splits.size());
  AxisSum pooled;
  double explained = 0;
  double groups = 0;
  for (std::size_t i = 0; i < by_arrangement.size(); ++i) {
    for (const Index split : conflict.arrangements[i].splits)
      by_split[split].add(by_arrangement[i]);
    if (by_arrangement[i].points < kFewestPointsInArrangement) {
      pooled.add(by_arrangement[i]);
    } else {
      explained += by_arrangement[i].explained();
      ++groups;
    }
  }
  double best = adjusted(explained + pooled.explained(), groups + (pooled.points > 0 ? 1 : 0));
  for (const AxisSum& with : by_split) {
    const AxisSum without{all.points - with.points, all.sum - with.sum};
    best = std::max(best, adjusted(with.explained() + without.explained(), 2));
  }
  return best;
}

}  // namespace

std::vector<AxisConflict> conflicts_of_axes(const Conflicts& found, const Matrix& axes,
                                            std::span<const Index> trees, const Context& context) {
  constexpr double kRounding = 1e-9;
  std::vector<AxisConflict> best(axes.rows());
  parallel_for(context, axes.rows(), [&](std::size_t axis) {
    double most = 0;
    for (Index rank = 0; rank < found.conflicts.size(); ++rank) {
      const double r_squared = axis_r_squared(found.conflicts[rank], axes.row(axis), trees);
      if (r_squared <= most + kRounding) continue;
      most = r_squared;
      best[axis] = {rank, r_squared};
    }
  });
  return best;
}

}  // namespace treeatlas
