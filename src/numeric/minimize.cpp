#include "numeric/minimize.hpp"

#include <LBFGS.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <limits>

namespace treeatlas {

void minimize(const Objective& objective, std::span<double> x, double tolerance, int most_steps) {
  LBFGSpp::LBFGSParam<double> settings;
  settings.m = 10;
  settings.epsilon = settings.epsilon_rel = 0;
  settings.past = 5;
  // The solver's test is absolute for values below 1, so the objective is scaled to start high.
  constexpr double kStart = 1e4;
  settings.delta = tolerance;
  settings.max_iterations = most_steps;
  settings.linesearch = LBFGSpp::LBFGS_LINESEARCH_BACKTRACKING_WOLFE;
  settings.max_linesearch = 25;

  double scale = 0;
  double best = std::numeric_limits<double>::infinity();
  bool in_objective = false;
  auto evaluate = [&](const Eigen::VectorXd& at, Eigen::VectorXd& gradient) {
    if (!at.allFinite()) throw std::runtime_error("no slope");
    in_objective = true;
    const double value = objective({at.data(), x.size()}, {gradient.data(), x.size()});
    in_objective = false;
    if (value < best) {
      best = value;
      std::copy_n(at.data(), x.size(), x.begin());
    }
    if (scale == 0) scale = value > 0 ? kStart / value : 1;
    gradient *= scale;
    return value * scale;
  };
  Eigen::VectorXd at = Eigen::Map<Eigen::VectorXd>(x.data(), std::ssize(x));
  double value = 0;
  try {
    LBFGSpp::LBFGSSolver<double, LBFGSpp::LineSearchBacktracking>(settings).minimize(evaluate, at,
                                                                                     value);
  } catch (const std::exception&) {
    // The solver throws when no step goes downhill; `x` is the best point met.
    if (in_objective) throw;
  }
}

}  // namespace treeatlas
