#pragma once

// Whether chains differ by more than chance gives at their effective sample sizes. This is the one
// place that decides it, for `converge` and `summarize` alike.

#include <cstddef>
#include <span>
#include <vector>

#include "base/bit_traces.hpp"
#include "treeatlas/base/context.hpp"
#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

/// The chance that runs of one distribution are said to differ in some quantity of a kind, however
/// many of that kind there are. Each is tested at this level over their number (Bonferroni).
inline constexpr double kFalseDisagreement = 0.01;

/// What one run says of a quantity's mean.
struct RunMean {
  double mean = 0;
  /// Of one value.
  double variance = 0;
  double ess = 0;
};

/// Welch's two-sided test that two runs have one mean.
double p_value_of_gap(const RunMean& a, const RunMean& b);

/// A row for each event and a column for each run.
struct RunFrequencies {
  Matrix frequencies;
  /// NA where the event never changes.
  Matrix ess;
  /// Each run's number of steps.
  std::vector<double> steps;
};

RunFrequencies frequencies_of(std::span<const BitTraces> runs, const Context& context);

/// Whether an event with these frequencies in the runs is neither rare in all nor nearly certain in
/// all. Only such an event can tell how runs mix, or that they differ.
bool is_uncertain(std::span<const double> frequencies);

/// A frequency p has the variance p (1 - p) / E, where E is the ESS of the event's own trace.
class FrequencyChance {
 public:
  explicit FrequencyChance(RunFrequencies runs);

  /// Whether the event's frequencies in the runs `a` and `b` differ beyond chance, given all the
  /// events and pairs of runs that could have.
  bool differs(std::size_t event, std::size_t a, std::size_t b) const;

  /// The most that chance gives for the mean, over the events, of the standard deviation of their
  /// frequencies among the runs. The `traces` show how far events come and go together.
  double most_mean_deviation(std::span<const BitTraces> traces) const;

  /// The event's ESS in each run. Where it never changes, that is borrowed from the other runs or
  /// from the run's other events.
  std::span<const double> ess(std::size_t event) const { return runs_.ess.row(event); }

 private:
  /// Its `ess` has no NA.
  RunFrequencies runs_;
  double tests_ = 0;
};

}  // namespace treeatlas
