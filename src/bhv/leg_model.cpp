#include "bhv/leg_model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace treeatlas::bhv {
namespace {

/// What is left of an edge or a leg that Newton's step would take through 0. It is not dropped at
/// once, since the legs may be different when it is shorter.
constexpr double kLeftOfVanishing = 0.05;

double dot(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

}  // namespace

void LegModel::start(std::span<const double> x, std::span<const double> sums) {
  x_.assign(x.begin(), x.end());
  sums_ = sums;
  objective_ = dot(x, x) / 2 - dot(x, sums);
  net_.assign(sums.begin(), sums.end());
  stiffness_.assign(x.size(), 1);
  legs_.clear();
  members_.clear();
}

void LegModel::add(std::span<const Leg> legs, std::span<const Index> edges,
                   std::span<const Index> leg_of) {
  const auto first = static_cast<Index>(legs_.size());
  for (std::size_t i = 0; i < edges.size(); ++i) {
    if (leg_of[i] == kNone || legs[leg_of[i]].growing == 0) continue;
    const Leg leg = legs[leg_of[i]];
    if (leg.shrinking == x_[edges[i]]) {
      net_[edges[i]] -= leg.growing;
    } else {
      stiffness_[edges[i]] += leg.growing / leg.shrinking;
      members_.push_back({edges[i], first + leg_of[i]});
    }
  }
  for (const Leg& leg : legs) objective_ += leg.shrinking * leg.growing;
  legs_.insert(legs_.end(), legs.begin(), legs.end());
}

void LegModel::safe_step(std::span<double> out) const {
  // Each |A| is at most a quadratic that touches it at x, and this is the least of their sum.
  for (std::size_t i = 0; i < x_.size(); ++i)
    out[i] = x_[i] == 0 ? 0 : sums_[i] / (stiffness_[i] + (sums_[i] - net_[i]) / x_[i]);
}

void LegModel::project_on_legs(std::span<const double> change) {
  along_.assign(legs_.size(), 0);
  for (const auto& [edge, leg] : members_) along_[leg] += x_[edge] * change[edge];
}

void LegModel::times_hessian(std::span<const double> change, std::span<double> out) {
  project_on_legs(change);
  for (std::size_t i = 0; i < x_.size(); ++i) out[i] = stiffness_[i] * change[i];
  for (std::size_t i = 0; i < members_.size(); ++i)
    out[members_[i].edge] -= bends_[i] * along_[members_[i].leg];
}

/// By conjugate gradients, which need no matrix, and are the more exact the nearer the optimum.
void LegModel::solve_newton() {
  constexpr double kLoosest = 1e-4;
  constexpr double kTightest = 1e-16;
  constexpr std::size_t kMostSteps = 200;
  const std::size_t size = x_.size();
  bends_.clear();
  for (const auto& [edge, leg] : members_) {
    const auto [a, b] = legs_[leg];
    bends_.push_back(x_[edge] * b / (a * a * a));
  }
  step_.assign(size, 0);
  direction_.assign(size, 0);
  product_.resize(size);
  residual_.resize(size);
  for (std::size_t i = 0; i < size; ++i)
    residual_[i] = x_[i] == 0 ? 0 : net_[i] - stiffness_[i] * x_[i];
  const double at_start = dot(residual_, residual_);
  const double enough = at_start * std::clamp(at_start / dot(sums_, sums_), kTightest, kLoosest);
  double scaled = 1;
  for (std::size_t done = 0; done < kMostSteps && dot(residual_, residual_) > enough; ++done) {
    const double before = std::exchange(scaled, 0);
    for (std::size_t i = 0; i < size; ++i) scaled += residual_[i] * residual_[i] / stiffness_[i];
    for (std::size_t i = 0; i < size; ++i)
      direction_[i] = residual_[i] / stiffness_[i] + scaled / before * direction_[i];
    times_hessian(direction_, product_);
    const double curvature = dot(direction_, product_);
    if (!(curvature > 0)) return;
    for (std::size_t i = 0; i < size; ++i) {
      step_[i] += scaled / curvature * direction_[i];
      residual_[i] -= scaled / curvature * product_[i];
    }
  }
}

void LegModel::newton_step(std::span<double> out) {
  for (std::size_t i = 0; i < x_.size(); ++i) {
    if (net_[i] <= 0 || x_[i] == 0) net_[i] = kLeftOfVanishing * stiffness_[i] * x_[i];
  }
  solve_newton();
  // The step is taken in the norms |A|, and the lengths are those that suit the new norms.
  project_on_legs(step_);
  std::ranges::fill(out, 1);
  for (const auto& [edge, leg] : members_) {
    const auto [a, b] = legs_[leg];
    out[edge] += b / std::max(a + along_[leg] / a, kLeftOfVanishing * a);
  }
  for (std::size_t i = 0; i < x_.size(); ++i) out[i] = net_[i] / out[i];
}

}  // namespace treeatlas::bhv
