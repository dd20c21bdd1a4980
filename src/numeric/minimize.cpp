#include "numeric/minimize.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <deque>
#include <optional>
#include <utility>
#include <vector>

namespace treeatlas {
namespace {

/// A place where the objective has been evaluated.
struct Probe {
  Eigen::VectorXd at;
  Eigen::VectorXd gradient;
  double value = 0;
};

Probe probe(const Objective& objective, Eigen::VectorXd at) {
  const auto size = static_cast<std::size_t>(at.size());
  Eigen::VectorXd gradient(at.size());
  const double value = objective({at.data(), size}, {gradient.data(), size});
  return {std::move(at), std::move(gradient), value};
}

/// One step, and how the gradient changed over it.
struct Secant {
  Eigen::VectorXd step;
  Eigen::VectorXd change;
  double curvature = 0;
};

/// Newton's step under the curvature that the latest steps imply, by Nocedal's two loops.
Eigen::VectorXd downhill(const Eigen::VectorXd& gradient, const std::deque<Secant>& secants) {
  if (secants.empty()) return -gradient.normalized();
  Eigen::VectorXd direction = -gradient;
  std::vector<double> shares(secants.size());
  for (std::size_t i = secants.size(); i-- > 0;) {
    shares[i] = secants[i].step.dot(direction) / secants[i].curvature;
    direction -= shares[i] * secants[i].change;
  }
  direction *= secants.back().curvature / secants.back().change.squaredNorm();
  for (std::size_t i = 0; i < secants.size(); ++i) {
    const double share = secants[i].change.dot(direction) / secants[i].curvature;
    direction += (shares[i] - share) * secants[i].step;
  }
  return direction;
}

/// A point along `direction` that is lower, and if one can be found also flatter (Wolfe's
/// conditions, with the customary constants). There is none once rounding hides the slope.
std::optional<Probe> search_line(const Objective& objective, const Probe& from,
                                 const Eigen::VectorXd& direction) {
  constexpr double kLeastFall = 1e-4;
  constexpr double kMostSlope = 0.9;
  constexpr int kMostTries = 25;
  const double slope = from.gradient.dot(direction);
  if (!std::isfinite(slope) || slope >= 0) return std::nullopt;
  std::optional<Probe> lower;
  double length = 1;
  for (int tries = 0; tries < kMostTries; ++tries) {
    Probe next = probe(objective, from.at + length * direction);
    const bool falls = next.value <= from.value + kLeastFall * length * slope;
    if (falls && next.gradient.dot(direction) >= kMostSlope * slope) return next;
    if (falls) lower = std::move(next);
    // Growing by just 2 would undo a halving, and try the same lengths again.
    length *= falls ? 2.1 : 0.5;
  }
  return lower;
}

}  // namespace

void minimize(const Objective& objective, std::span<double> x, double tolerance, int most_steps) {
  constexpr std::size_t kRemembered = 10;
  constexpr std::size_t kStepsJudged = 5;
  // An objective that falls towards 0 keeps gaining a large share of itself. Below this share of
  // its first value, gains are held against that level instead.
  constexpr double kNearlyZero = 1e-4;
  Probe here = probe(objective, Eigen::Map<Eigen::VectorXd>(x.data(), std::ssize(x)));
  std::vector<double> values{here.value};
  std::deque<Secant> secants;
  for (int steps = 0; steps < most_steps; ++steps) {
    std::optional<Probe> next = search_line(objective, here, downhill(here.gradient, secants));
    if (!next) break;
    Secant secant{next->at - here.at, next->gradient - here.gradient};
    secant.curvature = secant.step.dot(secant.change);
    if (secant.curvature > 0) secants.push_back(std::move(secant));
    if (secants.size() > kRemembered) secants.pop_front();
    here = std::move(*next);
    values.push_back(here.value);
    if (values.size() <= kStepsJudged) continue;
    const double before = values[values.size() - 1 - kStepsJudged];
    if (before - here.value <= tolerance * std::max(before, kNearlyZero * values.front())) break;
  }
  std::ranges::copy(here.at, x.begin());
}

}  // namespace treeatlas
