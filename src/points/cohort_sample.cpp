#include "points/cohort_sample.hpp"

#include <algorithm>
#include <map>
#include <utility>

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

Workload workload_of(const Cohort& cohort, const MetricChoice& metric, const Context& context) {
  const MetricChoice settled = settled_for_analysis(metric, cohort.trees);
  const std::size_t distinct = distinct_under(settled, cohort.trees, context).first_tree.size();
  Workload workload = workload_of(cohort.trees, settled, context);
  workload.distinct = distinct;
  return workload;
}

CohortSample::CohortSample(const Cohort& cohort, const MetricChoice& metric, SamplePlan plan,
                           std::uint64_t seed, const Context& context)
    : whole_(&cohort),
      plan_(std::move(plan)),
      trees_(draw_trees(cohort, plan_.size, seed)),
      part_(part_of(cohort, trees_)),
      prepare_(
          plan_.sampling
              ? prepare_on_demand(cohort.trees, settled_for_analysis(metric, cohort.trees), context)
              : PrepareDistances()),
      measured_(plan_.sampling ? Measured(cohort.trees, trees_, metric, *prepare_(trees_), context)
                               : Measured(cohort.trees, metric, context)),
      dependence_(find_dependence(part_, measured_.distances())) {
  if (plan_.sampling) plan_.sampling->points = trees_;
}

Dependence CohortSample::whole_dependence() const {
  if (!plan_.sampling) return dependence_;
  Dependence found{.units = whole_->units, .independent = pick(trees_, dependence_.independent)};
  // A block is named by the unit of its first sampled tree.
  Labels block_names;
  for (std::size_t i = 0; i < trees_.size(); ++i) {
    if (dependence_.units[i] == block_names.size()) block_names.push_back(whole_->units[trees_[i]]);
  }
  const std::vector<std::vector<Index>> of_run = whole_->trees.trees_by_run();
  const std::vector<std::vector<Index>> sampled_of_run = part_.trees.trees_by_run();
  for (Index run = 0; run < of_run.size(); ++run) {
    const std::vector<Index>& sampled = sampled_of_run[run];
    if (!whole_->is_trace(run) || sampled.empty()) continue;
    Dependence::Chain chain = dependence_.chains[found.chains.size()];
    chain.trees = of_run[run].size();
    chain.lag = (chain.lag * chain.trees + sampled.size() / 2) / sampled.size();
    found.chains.push_back(std::move(chain));
    std::size_t near = 0;
    for (const Index tree : of_run[run]) {
      if (near + 1 < sampled.size() && 2 * tree > trees_[sampled[near]] + trees_[sampled[near + 1]])
        ++near;
      found.units[tree] = block_names[dependence_.units[sampled[near]]];
    }
  }
  found.units = in_order_of_appearance(found.units);
  return found;
}

View CohortSample::draw(std::span<const Tree> extras, const Context& context) {
  const TreeSet& trees = whole_->trees;
  if (std::optional<View> view = draw_tiny(trees, measured_.metric(), extras, context))
    return *std::move(view);
  ScoredMap map = principal_map(measured_.distances(), context);
  if (plan_.sampling) {
    KnownSample known{trees_, measured_.distances(), map.in(2).axes, Labels(trees_.size())};
    const std::vector<Place> places =
        place_all(plan_, std::move(known), {}, map, {trees, measured_.metric(), prepare_}, context);
    for (std::size_t tree = 0; tree < places.size(); ++tree) {
      if (places[tree].principal.empty()) throw incomparable(trees, tree);
    }
    extend_map(map, places, trees_);
  }
  return view_of(std::move(map), extras.size());
}

}  // namespace treeatlas
