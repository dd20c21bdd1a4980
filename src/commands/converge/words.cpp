#include "commands/converge/words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "present/short_number.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

struct CriterionNames {
  std::string_view key;
  std::string_view question;
  /// What is measured, or why nothing was.
  std::string_view measure;
  std::string_view absent;
};

/// In the order of the enumerators.
constexpr std::array<CriterionNames, 11> kCriterionNames{{
    {"independent_runs", "The runs are independent", "", "there is one run"},
    {"burnin", "The burn-in is long enough", "", ""},
    {"asdsf", "Agreement on the topology", "ASDSF", "no split is common"},
    {"max_split_difference", "Agreement on each split", "difference", "no split is common"},
    {"parameter_rhat", "Agreement on each parameter", "R-hat", "no parameter varies"},
    {"age_rhat", "Agreement on each clade's age", "R-hat", "there are no ages"},
    {"frechet_ess", "Enough trees", "Fréchet ESS", "one topology"},
    {"min_pseudo_ess", "Enough trees in every direction", "pseudo-ESS", "one topology"},
    {"split_ess", "Enough samples of each split", "ESS", "no split comes and goes"},
    {"parameter_ess", "Enough samples of each parameter", "ESS", "no parameter varies"},
    {"age_ess", "Enough samples of each clade's age", "ESS", "there are no ages"},
}};

CriterionWords words_for_runs(const Judgement& judgement, const Convergence& result) {
  if (judgement.criterion == Criterion::kIndependentRuns)
    return {"", judgement.failed() ? "a run is a copy" : "no copies", "no copies"};
  return {"", fmt::format("{}% is suggested", result.suggested_burnin()),
          "no run still travelling"};
}

CriterionWords words_for_ess(const Judgement& judgement, std::string_view measure) {
  const bool is_excused = !judgement.failed() && judgement.value < judgement.limit;
  const bool is_strict = judgement.is_fixed || judgement.criterion == Criterion::kFrechetEss;
  return {"",
          fmt::format("lowest {} {}{}", measure, ess_in_words(judgement.value),
                      is_excused ? ", within chance" : ""),
          fmt::format("{:.0f} or more{}", judgement.limit, is_strict ? "" : ", or within chance")};
}

CriterionWords words_for_agreement(const Judgement& judgement, std::string_view measure) {
  const bool is_over = judgement.value >= judgement.limit;
  return {
      "",
      fmt::format(
          "{} {}{}", measure,
          measure == "R-hat" ? rhat_in_words(judgement.value, judgement.limit)
                             : number_beside(judgement.value, judgement.limit, 2),
          judgement.shows_disagreement ? ", beyond chance" : (is_over ? ", within chance" : "")),
      fmt::format("below {}{}", judgement.limit, judgement.is_fixed ? "" : ", or within chance")};
}

}  // namespace

std::string taxa_in_words(std::span<const TaxonId> taxa, const Convergence& result) {
  constexpr std::size_t kMostTaxa = 3;
  return "(" + listed(pick(result.trees.taxa().names(), taxa), kMostTaxa) + ")";
}

std::string name_in_words(const ParameterDiagnosis& parameter, const Convergence& result) {
  if (!parameter.clade.empty()) return "the age of " + taxa_in_words(parameter.clade, result);
  std::string name = parameter.name;
  if (!parameter.is_from_log) std::ranges::replace(name, '_', ' ');
  return name;
}

std::vector<std::string> group_labels(const Convergence& result) {
  if (result.runs.size() == 1) return {"the first half", "the second half"};
  std::vector<std::string> labels;
  labels.reserve(result.runs.size());
  for (const RunDiagnosis& run : result.runs) labels.push_back(run.label);
  return labels;
}

std::string number_beside(double value, double other, int digits) {
  constexpr int kMostDigits = 17;
  const auto shown = [&](double own) {
    return parse_number(short_number(own, digits)).value_or(own);
  };
  const auto is_clear = [&] {
    return (shown(value) <=> other) == (value <=> other) &&
           (shown(value) <=> shown(other)) == (value <=> other);
  };
  while (digits < kMostDigits && !is_clear()) ++digits;
  return short_number(value, digits);
}

std::string ess_in_words(double ess) {
  return std::isnan(ess) ? "NA" : (ess < 1 ? "under 1" : fmt::format("{:.0f}", std::floor(ess)));
}

std::string rhat_in_words(double rhat, double limit) {
  if (!std::isfinite(rhat)) return std::isnan(rhat) ? "NA" : "infinite";
  // Rounded down, it is below a limit of as many decimals exactly when the R-hat is.
  const std::string text = fmt::format("{:.3f}", std::floor(rhat * 1000) / 1000);
  return (parse_number(text) >= limit) == (rhat >= limit) ? text : number_beside(rhat, limit);
}

std::string_view key_of(Criterion criterion) {
  return kCriterionNames.at(std::to_underlying(criterion)).key;
}

std::string_view word_for(Judgement::Outcome outcome) {
  constexpr std::array<std::string_view, 3> kWords{"passed", "failed", "not judged"};
  return kWords.at(std::to_underlying(outcome));
}

CriterionWords words_for(const Judgement& judgement, const Convergence& result) {
  const CriterionNames& names = kCriterionNames.at(std::to_underlying(judgement.criterion));
  CriterionWords words{.found = std::string(names.absent)};
  if (judgement.outcome != Judgement::Outcome::kNotJudged) {
    if (judgement.is_of_ess()) {
      words = words_for_ess(judgement, names.measure);
    } else {
      words = names.measure.empty() ? words_for_runs(judgement, result)
                                    : words_for_agreement(judgement, names.measure);
    }
  }
  words.question = names.question;
  return words;
}

}  // namespace treeatlas
