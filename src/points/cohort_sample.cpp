#include "points/cohort_sample.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "points/measure.hpp"
#include "treeatlas/base/random.hpp"

namespace treeatlas {
namespace {

/// The number of trees to draw from each group.
std::vector<std::size_t> quotas_of(const std::vector<std::size_t>& sizes, std::size_t total,
                                   std::size_t wanted) {
  const std::size_t fewest = std::max<std::size_t>(2, wanted / (4 * sizes.size()));
  std::vector<std::size_t> quotas;
  quotas.reserve(sizes.size());
  for (const std::size_t size : sizes)
    quotas.push_back(std::min(size, std::max(fewest, size * wanted / total)));
  return quotas;
}

/// For each unit or trace, its trees by group.
std::vector<std::map<Index, std::vector<Index>>> cells_of(const Cohort& cohort) {
  const std::size_t runs = cohort.trees.runs().size();
  std::vector<std::map<Index, std::vector<Index>>> cells(runs + cluster_sizes(cohort.units).size());
  for (Index tree = 0; tree < cohort.trees.size(); ++tree) {
    const Index run = cohort.trees.info(tree).run;
    cells[cohort.is_trace(run) ? run : runs + cohort.units[tree]][cohort.groups[tree]].push_back(
        tree);
  }
  std::erase_if(cells, [](const auto& own) { return own.empty(); });
  return cells;
}

std::vector<Index> evenly_spaced(std::size_t count, std::size_t wanted) {
  std::vector<Index> chosen(wanted);
  for (std::size_t i = 0; i < wanted; ++i)
    chosen[i] = static_cast<Index>((2 * i + 1) * count / (2 * wanted));
  return chosen;
}

Cohort part_of(const Cohort& cohort, std::span<const Index> trees) {
  return {.trees = cohort.trees.subset(trees),
          .options = cohort.options,
          .group_names = cohort.group_names,
          .groups = pick(cohort.groups, trees),
          .units = in_order_of_appearance(pick(cohort.units, trees))};
}

}  // namespace

std::vector<Index> draw_trees(const Cohort& cohort, std::size_t size, std::uint64_t seed) {
  if (size >= cohort.trees.size()) return all_indices(cohort.trees.size());
  const std::vector<std::size_t> sizes = cluster_sizes(cohort.groups);
  const std::vector<std::size_t> quotas = quotas_of(sizes, cohort.trees.size(), size);
  RandomStream random(seed, 1);
  auto units = cells_of(cohort);
  random.shuffle(std::span(units));
  std::vector<std::size_t> taken(sizes.size());
  std::vector<std::size_t> units_taken(sizes.size());
  const auto is_short = [&](const auto& cell) {
    return taken[cell.first] < quotas[cell.first] || units_taken[cell.first] < 2;
  };
  std::vector<Index> chosen;
  for (const auto& cells : units) {
    if (std::ranges::none_of(cells, is_short)) continue;
    for (const auto& [group, trees] : cells) {
      const auto count = std::max<std::size_t>(1, trees.size() * quotas[group] / sizes[group]);
      const bool is_trace = cohort.is_trace(cohort.trees.info(trees.front()).run);
      for (const Index i :
           is_trace ? evenly_spaced(trees.size(), count) : random.sample(trees.size(), count))
        chosen.push_back(trees[i]);
      taken[group] += count;
      ++units_taken[group];
    }
  }
  std::ranges::sort(chosen);
  return chosen;
}

Workload workload_with_repeats(const Points& points, const Context& context) {
  Workload workload = workload_of(points, context);
  workload.distinct = distinct_under(*points.metric, *points.trees, context).first_tree.size();
  return workload;
}

Cohort measure_cohort(Points& points, const Cohort& cohort, const SamplePlan& plan,
                      std::uint64_t seed, const Context& context) {
  points.sampling = plan.sampling;
  points.keep_in_sample(draw_trees(cohort, plan.size, seed));
  measure_sample(points, Incomparable::kRefuse, context);
  return part_of(cohort, points.sample);
}

Dependence extend_dependence(const Dependence& of_sample, const Points& points,
                             const Cohort& cohort) {
  if (!points.sampling) return of_sample;
  const std::vector<Index>& sample = points.sample;
  Dependence found{.units = cohort.units, .independent = pick(sample, of_sample.independent)};
  // A block is named by the unit of its first sampled tree.
  Labels block_names;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    if (of_sample.units[i] == block_names.size()) block_names.push_back(cohort.units[sample[i]]);
  }
  const std::vector<std::vector<Index>> of_run = cohort.trees.trees_by_run();
  const std::vector<std::vector<Index>> sampled_of_run = points.trees_of_sample().trees_by_run();
  for (Index run = 0; run < of_run.size(); ++run) {
    const std::vector<Index>& sampled = sampled_of_run[run];
    if (!cohort.is_trace(run) || sampled.empty()) continue;
    Dependence::Chain chain = of_sample.chains[found.chains.size()];
    chain.trees = of_run[run].size();
    chain.lag = (chain.lag * chain.trees + sampled.size() / 2) / sampled.size();
    found.chains.push_back(std::move(chain));
    std::size_t near = 0;
    for (const Index tree : of_run[run]) {
      if (near + 1 < sampled.size() && 2 * tree > sample[sampled[near]] + sample[sampled[near + 1]])
        ++near;
      found.units[tree] = block_names[of_sample.units[sampled[near]]];
    }
  }
  found.units = in_order_of_appearance(found.units);
  return found;
}

View draw_cohort(Points& points, const SamplePlan& plan, std::span<const Tree> extras,
                 const Context& context) {
  if (std::optional<View> view = draw_tiny(*points.trees, *points.metric, extras, context))
    return *std::move(view);
  ScoredMap map = principal_map(points.distances, context);
  if (points.sampling) {
    KnownSample known{points.sample, points.distances, map.in(2).axes,
                      Labels(points.sample.size())};
    const std::vector<Place> places = place_all(points, plan, std::move(known), {}, map, context);
    for (std::size_t tree = 0; tree < places.size(); ++tree) {
      if (places[tree].principal.empty()) throw incomparable(*points.trees, tree, context);
    }
    extend_map(map, places, points.sample);
  }
  return view_of(std::move(map), extras.size());
}

}  // namespace treeatlas
