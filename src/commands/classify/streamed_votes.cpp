#include "commands/classify/streamed_votes.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "metrics/cost.hpp"
#include "points/cohort_sample.hpp"

namespace treeatlas {
namespace {

/// How many trees are voted on at a time.
std::size_t rows_at_once(std::size_t voters, std::size_t most) {
  constexpr std::size_t kMostCells = std::size_t{1} << 23U;
  constexpr std::size_t kFewestRows = 64;
  return std::max(kFewestRows, std::min(kMostCells / voters, most));
}

/// All the cohort if that is within the limit of work, and otherwise as many as take a quarter of
/// it.
std::size_t affordable_voters(const Classification& result, const Workload& workload,
                              std::size_t voted_on, double distance_seconds) {
  constexpr double kTallySeconds = 20e-9;
  // The voters are prepared again for each batch.
  constexpr double kSecondsPerLeaf = 200e-9;
  const double preparing = kSecondsPerLeaf * most_leaves(result.cohort.trees) /
                           static_cast<double>(rows_at_once(workload.points, workload.batch));
  const double most = result.options.sample.most_seconds / static_cast<double>(voted_on) /
                      (distance_seconds + kTallySeconds + preparing);
  return static_cast<double>(workload.points) <= most ? workload.points
                                                      : static_cast<std::size_t>(most / 4);
}

/// Replaces a guide's distances from `point` by the true ones to its `count` nearest, and by NA.
/// The voters are numbered from `first_voter`.
void measure_shortlist(const Distances& distances, Index point, Index first_voter,
                       std::size_t count, std::span<double> row) {
  std::vector<Index> nearest = all_indices(row.size());
  std::erase_if(nearest, [&](Index voter) { return std::isnan(row[voter]); });
  count = std::min(count, nearest.size());
  std::ranges::partial_sort(nearest, nearest.begin() + static_cast<std::ptrdiff_t>(count), {},
                            [&](Index voter) { return std::pair(row[voter], voter); });
  nearest.resize(count);
  if (nearest.empty()) return;
  for (Index& voter : nearest) voter += first_voter;
  std::vector<double> found(count);
  distances.fill({.rows = {&point, 1}, .cols = nearest, .out = found});
  std::ranges::fill(row, kNA);
  for (std::size_t i = 0; i < count; ++i) row[nearest[i] - first_voter] = found[i];
}

}  // namespace

Voters choose_voters(const Classification& result, const Workload& workload, std::size_t voted_on,
                     const Context& context) {
  constexpr std::size_t kFewestWithoutGuide = 100;
  const ClassifyOptions& options = result.options;
  const Cohort& cohort = result.cohort;
  const std::size_t fewest = 2 * options.voting.neighbours;
  Voters chosen{.batch = workload.batch};
  std::size_t size = options.sample.exact ? workload.points : options.sample.size;
  if (size == 0) {
    size = affordable_voters(result, workload, voted_on, workload.distance_seconds);
    const std::vector<MetricChoice> guides = guides_for(cohort.trees, options.metric, context);
    if (size < kFewestWithoutGuide && !guides.empty()) {
      chosen.guide = guides.front();
      chosen.shortlist = std::max(fewest, size);
      size = affordable_voters(
          result, workload, voted_on,
          seconds_per_pair(cohort.trees, chosen.guide.name, chosen.guide.options, context));
    }
    size = std::max(size, fewest * cohort.group_names.size());
  }
  chosen.trees = draw_trees(cohort, size, options.seed);
  return chosen;
}

std::vector<Vote> stream_votes(const Classification& result, const TreeSet& trees,
                               const Voters& pool, const Labels& folds, const Context& context) {
  const auto& [voters, most_rows, shortlist, guide] = pool;
  const MetricChoice& metric = result.options.metric;
  const std::size_t batch = rows_at_once(voters.size(), most_rows);
  const Labels labels = pick(result.cohort.groups, voters);
  const Labels voters_folds = folds.empty() ? Labels() : pick(folds, voters);
  const std::vector<Index> all = all_indices(trees.size());
  bool has_warned = false;
  Context inner = context.quiet();
  inner.on_notice = [&](const Notice& notice) {
    if (context.on_notice && !std::exchange(has_warned, true)) context.on_notice(notice);
  };
  std::vector<Vote> votes(trees.size());
  for (std::size_t first = 0; first < votes.size(); first += batch) {
    const auto count = static_cast<Index>(std::min(batch, votes.size() - first));
    TreeSet both = trees.subset(std::span(all).subspan(first, count));
    for (const Index voter : voters)
      both.add(result.cohort.trees[voter], result.cohort.trees.info(voter));
    const auto exact = shortlist > 0 ? measure(both, metric.name, metric.options, inner) : nullptr;
    Matrix distances = distances_against(both, count, exact ? guide : metric, inner);
    parallel_for(inner, count, [&](std::size_t i) {
      const std::span<double> row = distances.row(i);
      for (std::size_t j = 0; j < voters_folds.size(); ++j) {
        if (voters_folds[j] == folds[first + i]) row[j] = kNA;
      }
      if (exact) measure_shortlist(*exact, static_cast<Index>(i), count, pool.shortlist, row);
      votes[first + i] = vote(row, labels, result.options.voting);
    });
    context.progress("votes", first + count, votes.size());
  }
  return votes;
}

}  // namespace treeatlas
