#include "commands/converge/runs.hpp"

#include <algorithm>
#include <cmath>

#include "space/drivers.hpp"
#include "stats/autocorrelation.hpp"
#include "stats/centres.hpp"
#include "stats/descriptive.hpp"
#include "stats/trace_ess.hpp"

namespace treeatlas {
namespace {

double median_of(std::span<const double> values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  return quantile(sorted, 0.5);
}

/// Whether the trees that `run` keeps, the last of its `whole`, are a stretch of the `other` run.
bool is_part_of(const RunDiagnosis& run, std::span<const Index> whole,
                std::span<const Index> other) {
  // Independent runs may well dwell on the same few trees in the same order.
  constexpr std::size_t kFewestMoves = 30;
  const std::span<const Index> kept = whole.last(run.trees.size());
  std::size_t moves = 0;
  for (std::size_t i = 1; i < kept.size(); ++i) moves += kept[i] == kept[i - 1] ? 0 : 1;
  return moves >= kFewestMoves && !std::ranges::search(other, kept).empty();
}

/// A settled run takes about one autocorrelation time to reach its median, which is a 200th of a
/// run that mixes just well enough. A run that mixes worse is too short, whatever its burn-in.
double negligible_travel(const RunDiagnosis& run) {
  constexpr double kPart = 50;
  constexpr double kTrees = 10;
  constexpr double kAutocorrelationTimes = 5;
  const std::span<const double> late = std::span(run.own_trace).subspan(run.own_trace.size() / 2);
  return std::fmax(std::max(kTrees, static_cast<double>(run.trees.size()) / kPart),
                   kAutocorrelationTimes * static_cast<double>(late.size()) / trace_ess(late));
}

}  // namespace

double RunDiagnosis::travel_share() const {
  return std::max(parameter_travel,
                  static_cast<double>(travel) / static_cast<double>(trace.size()));
}

std::size_t RunDiagnosis::suggested_burnin() const {
  constexpr double kPercentWithMargin = 125;
  constexpr double kStep = 5;
  constexpr double kMost = 90;
  constexpr double kRounding = 1e-9;
  const double steps = std::ceil(travel_share() * kPercentWithMargin / kStep - kRounding);
  return static_cast<std::size_t>(std::clamp(steps * kStep, 0.0, kMost));
}

std::vector<Index> evenly_spaced(std::span<const Index> items, std::size_t most) {
  std::vector<Index> chosen(std::min(most, items.size()));
  for (std::size_t i = 0; i < chosen.size(); ++i)
    chosen[i] = items[i == 0 ? 0 : i * (items.size() - 1) / (chosen.size() - 1)];
  return chosen;
}

void measure_mixing(RunDiagnosis& run, const Distances& distances, std::span<const Index> kept,
                    std::size_t most_exact, const Context& context) {
  constexpr std::size_t kLongLags = 1000;
  run.lag_stride = kept.size() <= most_exact ? 1 : (kept.size() + kLongLags - 1) / kLongLags;
  run.frechet_ess = frechet_ess(chain_squares(distances, kept, run.lag_stride, context));

  const Matrix series =
      cross_pairs(distances, evenly_spaced(kept, kMostReferences), kept, context, "pseudo-ESS");
  std::vector<double> sizes(series.rows());
  parallel_for(context, sizes.size(),
               [&](std::size_t i) { sizes[i] = effective_size(series.row(i)); });
  run.min_pseudo_ess = std::ranges::min(sizes);
  run.median_pseudo_ess = median_of(sizes);

  std::vector<Index> counts(distances.size());
  for (const Index point : kept) ++counts[point];
  run.commonest_share = std::ranges::max(counts) / static_cast<double>(kept.size());
}

void measure_travel(RunDiagnosis& run, const Distances& distances, std::span<const Index> whole,
                    Index reference, const Context& context) {
  const std::size_t half = whole.size() / 2;
  const std::vector<Index> late = evenly_spaced(whole.subspan(half), kMostReferences);
  const Index own = late[medoid(cross_pairs(distances, late, late, context, {}),
                                std::vector<double>(late.size(), 1))];
  const Matrix traces =
      cross_pairs(distances, std::vector{reference, own}, whole, context, "traces");
  run.trace.assign(traces.row(0).begin(), traces.row(0).end());
  run.own_trace.assign(traces.row(1).begin(), traces.row(1).end());
  const double usual = median_of(traces.row(1).subspan(half));
  while (run.own_trace[run.travel] > usual) ++run.travel;
  run.trees_travel = static_cast<double>(run.travel) >
                     static_cast<double>(run.burnin.size()) + negligible_travel(run);
}

void measure_travel(RunDiagnosis& run, const std::string& parameter, std::span<const double> kept,
                    std::size_t dropped) {
  // With fewer independent values, the second half does not show where the parameter settles.
  constexpr double kLeastSettledEss = 20;
  const std::span<const double> late = kept.subspan(kept.size() / 2);
  if (!(trace_ess(late) >= kLeastSettledEss)) return;
  const auto [low, high] = std::ranges::minmax(late);
  const double usual = median_of(late);
  if (std::abs(kept.front() - usual) <= high - low) return;
  const auto arrival = std::ranges::find_if(
      kept, [&](double value) { return kept.front() < usual ? value >= usual : value <= usual; });
  // If it takes most of the run to arrive, there is no burn-in to cut: the run is too short.
  if (2 * (arrival - kept.begin()) > std::ssize(kept)) return;
  const double share =
      (static_cast<double>(dropped) + static_cast<double>(arrival - kept.begin())) /
      static_cast<double>(dropped + kept.size());
  if (share <= run.parameter_travel) return;
  run.parameter_travel = share;
  run.travelling_parameter = parameter;
}

void find_copies(std::span<RunDiagnosis> runs, std::span<const std::vector<Index>> wholes) {
  for (Index b = 0; b < runs.size(); ++b) {
    for (Index a = 0; a < b && runs[b].copy_of == kNone; ++a) {
      if (wholes[a] == wholes[b] || is_part_of(runs[a], wholes[a], wholes[b]) ||
          is_part_of(runs[b], wholes[b], wholes[a]))
        runs[b].copy_of = a;
    }
  }
}

}  // namespace treeatlas
