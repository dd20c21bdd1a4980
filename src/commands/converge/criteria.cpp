// The criteria of `converge`. Whether the runs agree is judged against chance at their effective
// sizes, so runs that are too short cannot pass by it: those sizes have criteria of their own.

#include <algorithm>
#include <cmath>
#include <ranges>
#include <tuple>

#include "commands/converge/runs.hpp"
#include "commands/converge/steps.hpp"
#include "commands/converge/words.hpp"
#include "stats/descriptive.hpp"
#include "stats/trace_ess.hpp"

namespace treeatlas {
namespace {

using Outcome = Judgement::Outcome;

Outcome outcome_of(bool fails) { return fails ? Outcome::kFailed : Outcome::kPassed; }

/// A criterion of agreement, before anything has been held to it.
Judgement agreement(Criterion criterion, std::optional<double> given, double customary) {
  return {
      .criterion = criterion, .limit = given.value_or(customary), .is_fixed = given.has_value()};
}

/// Holds one more `value` to the criterion, and says whether it fails.
bool hold_to(Judgement& judgement, double value, bool is_beyond_chance) {
  if (std::isnan(value)) return false;
  const bool fails = value >= judgement.limit && (judgement.is_fixed || is_beyond_chance);
  if (fails && !judgement.failed()) judgement.value = value;
  if (fails || !judgement.failed()) {
    judgement.value = std::fmax(judgement.value, value);
    judgement.outcome = outcome_of(fails);
  }
  judgement.shows_disagreement = judgement.shows_disagreement || (fails && is_beyond_chance);
  return fails;
}

/// A criterion of ESS, to which so many `estimates` will be held.
class EssCriterion {
 public:
  EssCriterion(Criterion criterion, std::size_t estimates, const ConvergeOptions& options)
      : judgement_{.criterion = criterion,
                   .limit = options.aimed_ess(),
                   .is_fixed = options.min_ess.has_value()},
        lowest_by_chance_(lowest_ess_by_chance(judgement_.limit, estimates)) {}

  /// Says whether a quantity fails, whose lowest ESS in any run is `ess`. Chance is judged by its
  /// `steadier` estimates, one for each run: by their mean, since runs of one analysis mix alike,
  /// and by their lowest if that is not even half of the limit.
  bool hold(double ess, std::vector<double> steadier) {
    std::erase_if(steadier, [](double own) { return std::isnan(own); });
    if (std::isnan(ess) || steadier.empty()) return false;
    const bool is_beyond_chance =
        mean_of(steadier) < lowest_by_chance_ || 2 * std::ranges::min(steadier) < judgement_.limit;
    const bool fails = ess < judgement_.limit && (judgement_.is_fixed || is_beyond_chance);
    if (fails && !judgement_.failed()) judgement_.value = ess;
    if (fails || !judgement_.failed()) {
      judgement_.value = std::fmin(judgement_.value, ess);
      judgement_.outcome = outcome_of(fails);
    }
    return fails;
  }

  const Judgement& judgement() const { return judgement_; }

 private:
  Judgement judgement_;
  double lowest_by_chance_;
};

std::vector<Judgement> judge_splits(const Convergence& result) {
  const ConvergeOptions& options = result.options;
  Judgement asdsf = agreement(Criterion::kAsdsf, options.max_asdsf, ConvergeOptions::kAsdsf);
  hold_to(asdsf, result.asdsf, result.asdsf > result.asdsf_by_chance);
  Judgement difference =
      agreement(Criterion::kSplitDifference, options.max_difference, ConvergeOptions::kDifference);
  const auto mixes = [](const SplitAgreement& split) { return !split.monotone_ess.empty(); };
  const auto mixing = static_cast<std::size_t>(std::ranges::count_if(result.splits, mixes));
  EssCriterion ess(Criterion::kSplitEss, mixing * result.runs.size(), options);
  for (const SplitAgreement& split : result.splits) {
    hold_to(difference, split.difference, split.is_beyond_chance);
    double lowest = kNA;
    for (const double own : split.ess) lowest = std::fmin(lowest, own);
    ess.hold(lowest, split.monotone_ess);
  }
  return {asdsf, difference, ess.judgement()};
}

std::vector<Judgement> judge_parameters(std::vector<ParameterDiagnosis>& parameters,
                                        Criterion of_rhat, Criterion of_ess,
                                        const ConvergeOptions& options) {
  std::size_t estimates = 0;
  for (const ParameterDiagnosis& parameter : parameters) {
    for (const ParameterEstimate& run : parameter.runs) estimates += std::isnan(run.ess) ? 0 : 1;
  }
  EssCriterion ess(of_ess, estimates, options);
  Judgement rhat = agreement(of_rhat, options.max_rhat, ConvergeOptions::kRhat);
  for (ParameterDiagnosis& parameter : parameters) {
    parameter.fails_rhat = hold_to(rhat, parameter.rhat, parameter.is_beyond_chance);
    std::vector<double> steadier;
    for (const auto& [trace, run] : std::views::zip(parameter.traces, parameter.runs))
      steadier.push_back(run.ess < options.aimed_ess() ? trace_ess(trace, PairSums::kMonotone)
                                                       : run.ess);
    parameter.fails_ess = ess.hold(parameter.lowest_ess(), std::move(steadier));
  }
  return {rhat, ess.judgement()};
}

/// The ESS of whole trees. It is not judged in a run of one topology that is `confirmed` by others.
std::vector<Judgement> judge_trees(Convergence& result, bool confirmed) {
  constexpr double kDecisiveShare = 0.99;
  const double aim = result.options.aimed_ess();
  // The Frechet ESS is an average over all that varies, and so needs no allowance for chance.
  EssCriterion frechet(Criterion::kFrechetEss, 1, result.options);
  EssCriterion pseudo(Criterion::kPseudoEss, kMostReferences * result.runs.size(), result.options);
  std::vector<double> lowest;
  for (RunDiagnosis& run : result.runs) {
    run.is_decisive = confirmed && run.commonest_share >= kDecisiveShare &&
                      static_cast<double>(run.trees.size()) >= aim &&
                      std::min(run.frechet_ess, run.min_pseudo_ess) < aim;
    if (run.is_decisive) continue;
    frechet.hold(run.frechet_ess, {run.frechet_ess});
    lowest.push_back(run.min_pseudo_ess);
  }
  if (!lowest.empty()) pseudo.hold(std::ranges::min(lowest), lowest);
  return {frechet.judgement(), pseudo.judgement()};
}

void find_travelling_parameters(Convergence& result) {
  for (const ParameterDiagnosis& parameter : result.parameters) {
    for (std::size_t run = 0; run < result.runs.size() && parameter.failed(); ++run) {
      measure_travel(result.runs[run], name_in_words(parameter, result), parameter.traces[run],
                     parameter.dropped[run]);
    }
  }
}

}  // namespace

bool is_worse(const ParameterDiagnosis& a, const ParameterDiagnosis& b) {
  const auto rank = [](const ParameterDiagnosis& own) {
    return std::tuple(own.fails_rhat ? -own.rhat : 0, std::fmin(own.lowest_ess(), HUGE_VAL));
  };
  return rank(a) < rank(b);
}

bool Convergence::disagree() const {
  return std::ranges::any_of(criteria, &Judgement::shows_disagreement);
}

bool Convergence::too_short() const {
  return std::ranges::any_of(criteria, [](const Judgement& own) {
    return own.failed() && own.criterion > Criterion::kBurnin && !own.shows_disagreement;
  });
}

void judge(Convergence& result) {
  constexpr std::size_t kAgesTraced = 10;
  const ConvergeOptions& options = result.options;
  std::vector<Judgement> all = judge_splits(result);
  const bool splits_differ = all[1].failed();
  all.append_range(judge_parameters(result.parameters, Criterion::kParameterRhat,
                                    Criterion::kParameterEss, options));
  all.append_range(judge_parameters(result.ages, Criterion::kAgeRhat, Criterion::kAgeEss, options));
  std::ranges::stable_sort(result.ages, is_worse);
  for (std::size_t i = kAgesTraced; i < result.ages.size(); ++i) result.ages[i].traces.clear();

  const auto any_run = [&](const auto& test) { return std::ranges::any_of(result.runs, test); };
  const bool is_alone = result.runs.size() == 1;
  const bool has_copies = any_run([](const RunDiagnosis& run) { return run.copy_of != kNone; });
  // Under a metric of lengths, a run that repeats one tree is stuck whatever the others do.
  const bool uses_lengths = find_metric(options.metric.name).uses_lengths(options.metric.options);
  all.append_range(
      judge_trees(result, !is_alone && !has_copies && !splits_differ && !uses_lengths));
  all.push_back(
      {Criterion::kIndependentRuns, is_alone ? Outcome::kNotJudged : outcome_of(has_copies)});
  find_travelling_parameters(result);
  all.push_back({Criterion::kBurnin, outcome_of(any_run(&RunDiagnosis::is_travelling))});

  std::ranges::sort(all, {}, &Judgement::criterion);
  for (const Judgement& judgement : all) {
    if (judgement.failed()) result.failed.push_back(judgement.criterion);
  }
  result.criteria = std::move(all);
}

}  // namespace treeatlas
