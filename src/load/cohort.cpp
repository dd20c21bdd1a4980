#include "treeatlas/load/cohort.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "load/covariates.hpp"
#include "stats/autocorrelation.hpp"
#include "tree/weights.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {

bool Cohort::has_traces() const {
  return std::ranges::any_of(all_indices(trees.runs().size()),
                             [&](Index run) { return is_trace(run); });
}

Cohort make_cohort(const TreeSet& trees, const CohortOptions& options, const Context& context) {
  constexpr std::size_t kMostGroups = 50;
  std::vector<std::string> wanted{options.by, options.unit};
  std::erase(wanted, "");
  const Metadata metadata(trees, options.meta, wanted, context);
  const std::string by =
      !options.by.empty() ? options.by : (trees.count_in_files(1) < trees.size() ? "file" : "run");
  const Factor groups = metadata.factor(by, Metadata::Values::kCategories, context);
  const Labels units =
      options.unit.empty()
          ? all_indices(trees.size())
          : metadata.factor(options.unit, Metadata::Values::kIdentifiers, context).of_tree;

  Cohort cohort{.trees = trees.empty_copy(), .options = options};
  std::vector<Index> kept;
  for (Index tree = 0; tree < trees.size(); ++tree) {
    if (groups.of_tree[tree] == kNone || units[tree] == kNone) {
      cohort.left_out.push_back(trees.info(tree).name);
    } else {
      kept.push_back(tree);
    }
  }
  if (!cohort.left_out.empty()) {
    context.warn(fmt::format("left out {} with no value for {}: {}",
                             counted(cohort.left_out.size(), "tree"),
                             wanted.size() > 1 ? wanted[0] + " or " + wanted[1] : wanted[0],
                             listed(cohort.left_out, 8)));
  }
  cohort.trees = trees.subset(kept);
  cohort.positions = kept;
  cohort.covariates = covariates_of(trees, {}, metadata, context.quiet());
  cohort.units = in_order_of_appearance(pick(units, kept));
  cohort.groups = in_order_of_appearance(pick(groups.of_tree, kept));
  for (std::size_t i = 0; i < kept.size(); ++i) {
    if (cohort.groups[i] == cohort.group_names.size())
      cohort.group_names.push_back(groups.levels[groups.of_tree[kept[i]]]);
  }
  const std::size_t count = cohort.group_names.size();
  if (count < 2 || count > kMostGroups) {
    throw InputError(
        fmt::format("{} gives {}, and it takes 2 to {}; name a column of groups with --by, or give "
                    "a file for each group",
                    options.by.empty() ? "a group for each file" : "the column " + excerpt(by),
                    counted(count, "group"), kMostGroups));
  }
  require_equal_weights(cohort.trees, "comparing groups");
  return cohort;
}

Dependence find_dependence(const Cohort& cohort, const Matrix& distances, const Context& context) {
  constexpr std::size_t kLagsPerBlock = 3;
  const TreeSet& trees = cohort.trees;
  Dependence found{.units = cohort.units};
  const std::vector<std::vector<Index>> of_run = trees.trees_by_run();
  for (std::size_t run = 0; run < of_run.size(); ++run) {
    const std::vector<Index>& chain = of_run[run];
    const bool is_trace = cohort.is_trace(run) && !chain.empty();
    const std::size_t lag = is_trace ? independence_lag(distances, chain, context) : 1;
    if (is_trace) found.chains.push_back({trees.runs()[run].name, chain.size(), lag});
    for (std::size_t i = 0; i < chain.size(); i += lag) found.independent.push_back(chain[i]);
    if (lag == 1) continue;
    const std::size_t blocks = std::max<std::size_t>(2, chain.size() / (kLagsPerBlock * lag));
    for (std::size_t i = 0; i < chain.size(); ++i) {
      found.units[chain[i]] =
          cohort.units[chain[(i * blocks / chain.size() * chain.size() + blocks - 1) / blocks]];
    }
  }
  std::ranges::sort(found.independent);
  found.units = in_order_of_appearance(found.units);
  return found;
}

}  // namespace treeatlas
