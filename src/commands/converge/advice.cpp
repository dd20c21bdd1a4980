// What to do about runs that have, or have not, converged.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "commands/converge/words.hpp"
#include "stats/descriptive.hpp"

namespace treeatlas {
namespace {

/// How many times as many independent samples the runs need, if errors fall with their root.
double lengthening(const Convergence& result) {
  double times = 2;
  for (const Judgement& own : result.criteria) {
    if (!own.failed() || own.shows_disagreement || std::isnan(own.value)) continue;
    double needed = std::pow(own.value / own.limit, 2);
    if (own.criterion >= Criterion::kParameterRhat) needed = (own.value - 1) / (own.limit - 1);
    if (own.is_of_ess()) needed = result.options.aimed_ess() / std::max(own.value, 1.0);
    times = std::max(times, needed);
  }
  // An estimate so rough deserves one digit.
  const double unit = std::pow(10, std::floor(std::log10(times)));
  return std::ceil(times / unit) * unit;
}

/// Whether successive samples are already about independent, so that it is their number that falls
/// short. Otherwise more of them from the same stretch of chain would add little.
bool are_samples_independent(const Convergence& result) {
  // Chance alone takes some estimates well below the number of samples.
  constexpr double kTypicalShare = 0.7;
  constexpr double kLowestShare = 0.2;
  std::vector<double> shares;
  const auto add = [&](double ess, std::size_t samples) {
    if (!std::isnan(ess)) shares.push_back(ess / static_cast<double>(samples));
  };
  for (std::size_t i = 0; i < result.runs.size(); ++i) {
    const RunDiagnosis& run = result.runs[i];
    if (result.fails(Criterion::kFrechetEss) || !result.fails(Criterion::kParameterEss)) {
      add(run.frechet_ess, run.trees.size());
      for (const SplitAgreement& split : result.splits) add(split.ess[i], run.trees.size());
    }
    for (const auto* const kind : {&result.parameters, &result.ages}) {
      for (const ParameterDiagnosis& own : *kind) {
        if (own.failed()) add(own.runs[i].ess, own.runs[i].samples);
      }
    }
  }
  std::ranges::sort(shares);
  return !shares.empty() && quantile(shares, 0.5) >= kTypicalShare && shares[0] >= kLowestShare;
}

bool is_thinned(const Convergence& result) {
  const Run& source = result.trees.runs().front();
  return source.trees_read - source.burnin > result.runs.front().trees.size();
}

std::string remedy(const Convergence& result) {
  const bool is_alone = result.runs.size() == 1;
  const bool trees_differ = result.on(Criterion::kAsdsf).shows_disagreement ||
                            result.on(Criterion::kSplitDifference).shows_disagreement;
  if (result.disagree() && is_alone)
    return "do not use this run yet: it is still changing. Run it much longer, and add a second.";
  if (trees_differ) {
    return "do not pool these runs: they sampled different trees. Run them much longer, with more "
           "heated chains or bolder tree moves, and add runs.";
  }
  if (result.disagree()) {
    return "do not pool these runs. Check that they had the same data, model and priors; if so, "
           "run them much longer, and add runs.";
  }
  if (are_samples_independent(result)) {
    return fmt::format(
        "{}keep about {:.0f} times as many samples. They are already nearly independent, so "
        "sampling more often may do; running longer surely will.",
        is_thinned(result) ? "lower --thin, to " : "", lengthening(result));
  }
  return fmt::format(
      "continue the run{} to roughly {:.0f} times the length, and check again. Sampling more often "
      "would add little.",
      is_alone ? "" : "s", lengthening(result));
}

}  // namespace

std::string next_step(const Convergence& result) {
  const bool is_alone = result.runs.size() == 1;
  if (result.converged()) {
    return is_alone ? "Next: start a second run from another tree, since one run cannot show what "
                      "it never found."
                    : "Next: pool the runs with 'treeatlas summarize'.";
  }
  if (result.fails(Criterion::kIndependentRuns))
    return "Next: give each run once, and start each with its own seed.";
  if (is_alone && result.runs.front().commonest_share == 1)
    return "Next: start a second run from another tree, and give both to 'converge'.";
  if (!result.fails(Criterion::kBurnin)) return "Next: " + remedy(result);
  return fmt::format("Next: try --burnin {}%.{}", result.suggested_burnin(),
                     result.failed.size() > 1 ? " If that fails too, " + remedy(result) : "");
}

}  // namespace treeatlas
