#include "commands/converge/runs.hpp"

#include <algorithm>

#include "space/drivers.hpp"
#include "stats/autocorrelation.hpp"
#include "stats/centres.hpp"
#include "stats/descriptive.hpp"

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

}  // namespace

bool RunDiagnosis::is_travelling() const {
  // A settled run takes about one autocorrelation time to reach its median, which is a 200th of a
  // run that mixes just well enough.
  constexpr std::size_t kNegligiblePart = 50;
  constexpr std::size_t kNegligibleTrees = 10;
  return travel > burnin.size() + std::max(kNegligibleTrees, trees.size() / kNegligiblePart);
}

std::size_t RunDiagnosis::suggested_burnin() const {
  constexpr std::size_t kPercentWithMargin = 125;
  constexpr std::size_t kStep = 5;
  constexpr std::size_t kMost = 90;
  const std::size_t unit = kStep * trace.size();
  return std::min(kMost, (travel * kPercentWithMargin + unit - 1) / unit * kStep);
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
