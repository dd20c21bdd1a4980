#pragma once

// Whether MCMC runs sampled the same trees and parameters, and enough of them.
// See docs/converge.md.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "treeatlas/analysis/input.hpp"
#include "treeatlas/points/points.hpp"
#include "treeatlas/points/scored_map.hpp"
#include "treeatlas/present/figures.hpp"
#include "treeatlas/present/json.hpp"
#include "treeatlas/structure/contrast.hpp"

namespace treeatlas {

/// The most trees of a run that its pseudo-ESS takes as references.
inline constexpr std::size_t kMostReferences = 50;
/// The least frequency of a clade whose age is compared.
inline constexpr double kWellSupported = 0.9;

struct ConvergeOptions {
  /// The customary limits, which allow for chance unless they are given below.
  static constexpr double kAsdsf = 0.01;
  static constexpr double kDifference = 0.1;
  static constexpr double kRhat = 1.01;
  static constexpr std::size_t kEss = 200;

  /// For the trees' effective sizes, their trace and their map. Its `rooted` holds for the splits
  /// too. With no name it is `rf`, and the map is under `cid` if that is quick.
  MetricChoice metric;
  /// Fixed limits. The ASDSF, the largest difference in a split's frequency and each R-hat must be
  /// below theirs, and each ESS at least its own.
  std::optional<double> max_asdsf;
  std::optional<double> max_difference;
  std::optional<double> max_rhat;
  std::optional<std::size_t> min_ess;
  /// Logs of parameters. A file of trees that has none takes the one beside it, if `finds_logs`.
  std::vector<std::string> logs;
  bool finds_logs = true;

  double aimed_ess() const { return static_cast<double>(min_ess.value_or(kEss)); }
};

enum class Criterion : std::uint8_t {
  kIndependentRuns,
  kBurnin,
  // Do the runs agree?
  kAsdsf,
  kSplitDifference,
  kParameterRhat,
  kAgeRhat,
  // Are they long enough?
  kFrechetEss,
  kPseudoEss,
  kSplitEss,
  kParameterEss,
  kAgeEss,
};

/// How the runs fared on one criterion.
struct Judgement {
  enum class Outcome : std::uint8_t { kPassed, kFailed, kNotJudged };

  Criterion criterion = Criterion::kIndependentRuns;
  Outcome outcome = Outcome::kNotJudged;
  /// The worst value, among those that failed if any did.
  double value = kNA;
  /// An ESS must reach it, and anything else be below it, unless chance explains the miss and the
  /// limit is not fixed.
  double limit = kNA;
  bool is_fixed = false;
  /// It failed, and the runs differ by more than chance gives.
  bool shows_disagreement = false;

  bool failed() const { return outcome == Outcome::kFailed; }
  bool is_of_ess() const { return criterion >= Criterion::kFrechetEss; }
};

/// What one run, or all together, says of a parameter. A run that lacks it has no `samples`.
struct ParameterEstimate {
  std::size_t samples = 0;
  double mean = kNA;
  double median = kNA;
  /// The shortest interval that holds 95% of the samples.
  double lower = kNA;
  double upper = kNA;
  /// As in Tracer, and NA if the parameter never changes. That of all the runs is the sum of
  /// theirs.
  double ess = kNA;
};

/// The trees' root height or length, a column of the logs, or the age of a clade.
struct ParameterDiagnosis {
  /// "root_height", "tree_length" or the column's heading; empty for an age.
  std::string name;
  bool is_from_log = false;
  std::vector<TaxonId> clade;
  /// For each run, its values after the burn-in. Of ages, only the first few keep them.
  std::vector<std::vector<double>> traces;
  /// For each run, how many values came before those.
  std::vector<std::size_t> dropped;

  std::vector<ParameterEstimate> runs;
  ParameterEstimate pooled;
  /// Rank-normalised and split; NA if the parameter never changes.
  double rhat = kNA;
  /// Whether chance cannot explain the R-hat, or else the runs' means; and whether it is the means.
  bool is_beyond_chance = false;
  bool means_differ = false;
  bool fails_rhat = false;
  bool fails_ess = false;

  bool failed() const { return fails_rhat || fails_ess; }
  /// Over the runs; NA if none has an ESS.
  double lowest_ess() const;
};

struct RunDiagnosis {
  /// No other run's, even if a file was given twice.
  std::string name;
  /// The part of that which tells it from the others, for verdicts and figures.
  std::string label;
  /// The files of parameters that were read for it.
  std::vector<std::string> logs;
  /// Its trees among the `Convergence`'s `burnin`, and among its `trees`.
  std::vector<Index> burnin;
  std::vector<Index> trees;
  /// An earlier run that has the same trees in the same order, or `kNone`.
  Index copy_of = kNone;

  double frechet_ess = kNA;
  /// Above 1, that is an estimate from the short lags and the multiples of this.
  std::size_t lag_stride = 1;
  double min_pseudo_ess = kNA;
  double median_pseudo_ess = kNA;
  /// The share of its trees that are its commonest, as the metric sees them.
  double commonest_share = 0;
  /// It sampled almost only one topology, and independent runs agree, so a low ESS is excused.
  bool is_decisive = false;

  /// For its burn-in and then its trees: the distance to the reference of all the runs, and to a
  /// central tree of its own second half.
  std::vector<double> trace;
  std::vector<double> own_trace;
  /// How many trees come before `own_trace` first falls to its median over the second half.
  std::size_t travel = 0;

  /// Whether enough of that travel is among the trees kept to matter.
  bool trees_travel = false;
  /// A failed parameter that starts far from where it settles, if there is one, and the share of
  /// the whole run that it takes to arrive.
  std::string travelling_parameter;
  double parameter_travel = 0;

  bool is_travelling() const { return trees_travel || !travelling_parameter.empty(); }
  /// The longer of the two travels, as a share of the run.
  double travel_share() const;
  /// A percentage of the run, with a margin.
  std::size_t suggested_burnin() const;
};

struct SplitAgreement : SplitTally {
  /// Of its frequencies: the sample standard deviation, and the highest less the lowest.
  double deviation = 0;
  double difference = 0;
  /// Whether two of the groups differ in it by more than chance gives.
  bool is_beyond_chance = false;
  /// For each run, the ESS of its presence. NA if it never changes there, or is nearly certain in
  /// every run.
  std::vector<double> ess;
  /// The same by Geyer's monotone sequence, which chance lowers less; empty if nearly certain.
  std::vector<double> monotone_ess;
};

struct Convergence {
  /// The trees kept, and those before them.
  TreeSet trees;
  TreeSet burnin;
  /// As they were used.
  ConvergeOptions options;
  std::vector<RunDiagnosis> runs;

  /// Whose splits are compared: the runs, or the halves of a single one.
  std::vector<std::string> group_names;
  std::vector<std::vector<Index>> groups;
  CladeContrast clades;
  /// The largest difference first. If there are none, the next two are NA.
  std::vector<SplitAgreement> splits;
  double asdsf = kNA;
  double max_split_difference = kNA;
  /// The most that chance gives for the ASDSF at the splits' effective sizes.
  double asdsf_by_chance = kNA;

  /// Those of the trees, and then those of the logs in their order.
  std::vector<ParameterDiagnosis> parameters;
  /// Of the clades in `kWellSupported` of each run's dated trees, the worst first.
  std::vector<ParameterDiagnosis> ages;

  /// The trees on the map: all, or an evenly spaced sample of each run. If the distinct trees are
  /// few, each of them is among those.
  std::vector<Index> mapped;
  /// The map's points. A tree has `kNone` unless it, or one at no distance from it, is mapped.
  Topologies points;
  /// By principal coordinates, under this metric.
  std::string map_metric;
  ScoredMap map;
  /// The most central of the mapped trees, which the traces are measured from.
  Index reference = 0;

  /// Every criterion, in the order of the enumerators, and those that failed.
  std::vector<Judgement> criteria;
  std::vector<Criterion> failed;

  bool converged() const { return failed.empty(); }
  const Judgement& on(Criterion criterion) const {
    return criteria[static_cast<std::size_t>(criterion)];
  }
  bool fails(Criterion criterion) const { return on(criterion).failed(); }
  /// The runs, or the halves of a single one, differ by more than chance gives.
  bool disagree() const;
  /// An ESS is too low, or chance alone breaks a fixed limit.
  bool too_short() const;
  /// The largest of the runs'.
  std::size_t suggested_burnin() const;
};

/// Takes memory linear in the trees and logs. Throws `InputError` if their taxa or weights differ,
/// or a run is too short to say anything of.
Convergence converge(Chains chains, const ConvergeOptions& options = {},
                     const Context& context = default_context());

/// A few sentences in plain words: what failed, and what to do next.
std::vector<std::string> verdict(const Convergence& result);

/// "runs", "splits", "clades", "trace", "map", "criteria", "parameters" and "ages".
std::vector<NamedTable> tables(const Convergence& result);

std::string to_json(const Convergence& result, const Provenance& provenance);
std::vector<Figure> figures(const Convergence& result);
/// The criteria, the traces, and the map with the trees beside it; see docs/report.md.
std::string to_html(const Convergence& result, const Provenance& provenance,
                    const Context& context = default_context());

}  // namespace treeatlas
