#include "ranked/band_bound.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <tuple>

namespace treeatlas::ranked {
namespace {

constexpr std::size_t kWidest = 12;
constexpr float kNever = std::numeric_limits<float>::infinity();

}  // namespace

std::vector<BandBound::Band> BandBound::lay_out(const ShapeProblem& problem, std::size_t width) {
  std::vector<Band> bands{{0, 1, {}}};
  for (std::size_t s = 0; s < problem.steps.size(); ++s) {
    const ShapeProblem::Step& step = problem.steps[s];
    if (step.is_branching && (step.terms.size() - 1) % width == 0)
      bands.push_back({s, step.live, {}});
  }
  return bands;
}

BandBound::BandBound(const ShapeProblem& problem, double most_entries, const Context& context)
    : later_(problem.steps.size()) {
  const std::size_t steps = problem.steps.size();
  for (std::size_t width = 1, states = 3;
       width <= std::min(kWidest, problem.frame.code.size() / 3 + 1); ++width, states *= 3) {
    std::vector<Band> bands = lay_out(problem, width);
    double entries = 0;
    for (const Band& band : bands)
      entries += static_cast<double>((steps - band.first_step) * band.befores * states);
    if (entries > most_entries) break;
    std::tie(width_, states_, bands_) = std::tuple(width, states, std::move(bands));
  }
  for (const ShapeProblem::Step& step : problem.steps) {
    for (const ShapeProblem::Term& term : step.terms) scale_ = std::max(scale_, term.weight);
  }
  if (scale_ == 0) scale_ = 1;
  parallel_for(context, bands_.size(), [&](std::size_t band) { solve(problem, band); });

  for (std::size_t s = steps, band = bands_.size(); s-- > 1;) {
    later_[s - 1] = later_[s];
    if (band > 1 && bands_[band - 1].first_step == s)
      later_[s - 1] += at(--band, s, problem.steps[s].live - 1, 2);
    for (std::size_t c = 0; width_ == 0 && c < problem.steps[s].terms.size(); ++c) {
      later_[s - 1] += problem.steps[s].terms[c].at(std::round(problem.steps[s].terms[c].target));
    }
  }
}

void BandBound::solve(const ShapeProblem& problem, std::size_t band) {
  Band& own = bands_[band];
  const std::size_t first = band * width_;
  const std::size_t layer = own.befores * states_;
  own.table.assign((problem.steps.size() - own.first_step) * layer, kNever);
  std::array<std::size_t, kWidest + 1> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = 3 * powers[i - 1];

  for (std::size_t s = problem.steps.size(); s-- > own.first_step;) {
    const ShapeProblem::Step& step = problem.steps[s];
    const std::size_t born = std::min(width_, step.terms.size() - first);
    const std::size_t live = step.is_branching ? step.live + 1 : step.live - 1;
    const bool is_last = s + 1 == problem.steps.size();
    const std::size_t birth =
        !is_last && problem.steps[s + 1].is_branching && step.terms.size() - first < width_
            ? 2 * powers[born]
            : 0;
    float* const here = &own.table[(s - own.first_step) * layer];
    const float* const next = is_last ? nullptr : here + layer + birth;
    std::array<std::size_t, kWidest + 1> digits{};
    for (std::size_t state = 0; state < powers[born]; ++state) {
      // The step's own cost is a quadratic in the number of branches from before the band.
      std::array<double, 3> cost{};
      std::size_t within = 0;
      std::array<std::size_t, kWidest> moves{};
      std::size_t move_count = 0;
      for (std::size_t i = 0; i < born; ++i) {
        const auto [weight, target] = step.terms[first + i];
        const double gap = static_cast<double>(within += digits[i]) - target;
        cost = {cost[0] + weight * gap * gap, cost[1] + 2 * weight * gap, cost[2] + weight};
        if (digits[i] > 0) moves[move_count++] = powers[i];
      }
      for (std::size_t before = 0; before < own.befores && before + within <= live; ++before) {
        const std::size_t at = before * states_ + state;
        float least = is_last ? 0 : kNever;
        if (!is_last) {
          if (before + within < live) least = next[at];
          if (before > 0) least = std::min(least, next[at - states_]);
          for (std::size_t i = 0; i < move_count; ++i) least = std::min(least, next[at - moves[i]]);
        }
        const auto x = static_cast<double>(before);
        here[at] = least + static_cast<float>((cost[0] + x * (cost[1] + x * cost[2])) / scale_);
      }
      for (std::size_t i = 0; ++digits[i] == 3; ++i) digits[i] = 0;
    }
  }
}

}  // namespace treeatlas::ranked
