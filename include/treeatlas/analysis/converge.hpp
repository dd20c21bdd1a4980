#pragma once

// Whether MCMC runs sampled the same trees, and enough of them. See docs/converge.md.

#include <cstddef>
#include <cstdint>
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

struct ConvergeOptions {
  /// For the effective sizes, the traces and the map. Its `rooted` holds for the splits too.
  MetricChoice metric{.name = "rf"};
  /// The ASDSF and the largest difference must be below these, and each ESS at least that.
  double max_asdsf = 0.01;
  double max_difference = 0.1;
  std::size_t min_ess = 200;
};

enum class Criterion : std::uint8_t {
  kIndependentRuns,
  kBurnin,
  kAsdsf,
  kSplitDifference,
  kFrechetEss,
  kPseudoEss,
};

struct RunDiagnosis {
  /// No other run's, even if a file was given twice.
  std::string name;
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
  bool is_travelling() const;
  /// A percentage of the run, with a margin.
  std::size_t suggested_burnin() const;
};

struct SplitAgreement : SplitTally {
  /// Of its frequencies: the sample standard deviation, and the highest less the lowest.
  double deviation = 0;
  double difference = 0;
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

  /// The trees on the map: all, or an evenly spaced sample of each run.
  std::vector<Index> mapped;
  /// The map's points. A tree has `kNone` unless it, or one at no distance from it, is mapped.
  Topologies points;
  /// By principal coordinates.
  ScoredMap map;
  /// The most central of the mapped trees, which the traces are measured from.
  Index reference = 0;

  /// In the order of the enumerators.
  std::vector<Criterion> failed;

  bool converged() const { return failed.empty(); }
  bool fails(Criterion criterion) const;
  /// Whether the run's effective size `ess` counts against it.
  bool is_too_low(const RunDiagnosis& run, double ess) const {
    return !run.is_decisive && ess < static_cast<double>(options.min_ess);
  }
  /// The largest of the runs'.
  std::size_t suggested_burnin() const;
};

/// Takes memory linear in the trees. Throws `InputError` if their taxa or weights differ, or a run
/// is too short to say anything of.
Convergence converge(Chains chains, const ConvergeOptions& options = {},
                     const Context& context = default_context());

/// A few sentences in plain words: what failed, and what to do next.
std::vector<std::string> verdict(const Convergence& result);

/// "runs", "splits", "clades", "trace" and "map".
std::vector<NamedTable> tables(const Convergence& result);

std::string to_json(const Convergence& result, const Provenance& provenance);
std::vector<Figure> figures(const Convergence& result);
/// The map with the trees beside it, and the figures; see docs/report.md.
std::string to_html(const Convergence& result, const Provenance& provenance,
                    const Context& context = default_context());

}  // namespace treeatlas
