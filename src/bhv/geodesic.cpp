#include "bhv/geodesic.hpp"

#include <cmath>

#include "tree/from_splits.hpp"

namespace treeatlas::bhv {

void Geodesic::solve(const Clades& a, const Clades& b) {
  a_ = &a;
  b_ = &b;
  equal_ = finder_.find(a, b, conflicts_);
  x_.clear();
  y_.clear();
  for (const Index split : conflicts_.first) x_.push_back(a.lengths[a.leaf_count() + split]);
  for (const Index split : conflicts_.second) y_.push_back(b.lengths[b.leaf_count() + split]);
  legs_ = solver_.solve(conflicts_, x_, y_);
}

double Geodesic::length() const {
  double sum = 0;
  for (Index leaf = 0; leaf < a_->leaf_count(); ++leaf) {
    sum += squared(a_->lengths[leaf] - b_->lengths[leaf]);
  }
  for_each_shared([&](double x, double y, Index) { sum += squared(x - y); });
  for (const Leg& leg : legs_) sum += squared(leg.shrinking + leg.growing);
  return std::sqrt(sum);
}

Tree Geodesic::tree_at(double fraction, std::span<const TaxonId> taxa, bool rooted) const {
  // At the turn of a leg, what rounding leaves of its edges is dropped.
  constexpr double kRounding = 1e-14;
  std::vector<double> pendants;
  for (Index leaf = 0; leaf < a_->leaf_count(); ++leaf) {
    pendants.push_back(std::lerp(a_->lengths[leaf], b_->lengths[leaf], fraction));
  }
  std::vector<SplitEdge> splits;
  const auto add = [&](const Clades& tree, Index split, double length) {
    if (length > 0) splits.push_back({tree.leaves_of(tree.clades[split]), length});
  };
  for_each_shared(
      [&](double x, double y, Index split) { add(*a_, split, std::lerp(x, y, fraction)); });
  for_each_unshared([&](int side, Index split, double length, Index number) {
    const Leg leg = legs_[number];
    const double left = (1 - fraction) * leg.shrinking - fraction * leg.growing;
    if (std::abs(left) <= kRounding * (leg.shrinking + leg.growing)) return;
    add(side == 0 ? *a_ : *b_, split,
        length * (side == 0 ? left / leg.shrinking : -left / leg.growing));
  });
  return tree_from_splits(std::move(splits), taxa, pendants, rooted);
}

double norm(const Clades& tree) {
  double sum = 0;
  for (const double length : tree.lengths) sum += length * length;
  return std::sqrt(sum);
}

}  // namespace treeatlas::bhv
