#include "treeatlas/load/cohort.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "load/covariates.hpp"
#include "tree/weights.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {

namespace {

constexpr std::size_t kMostGroups = 50;

/// Each tree's value, if the groups are named by three or more numbers.
std::vector<double> numeric_values(const Cohort& cohort) {
  std::vector<double> of_group;
  for (const std::string& name : cohort.group_names) {
    const std::optional<double> value = parse_decimal(name);
    if (!value) return {};
    of_group.push_back(*value);
  }
  return of_group.size() < 3 ? std::vector<double>() : pick(of_group, cohort.groups);
}

bool are_too_fine_for_groups(const Cohort& cohort) {
  const std::vector<std::size_t> sizes = cluster_sizes(cohort.groups);
  return sizes.size() > kMostGroups || (sizes.size() > 3 && std::ranges::min(sizes) == 1);
}

void cut_at_median(Cohort& cohort) {
  std::vector<double> sorted = cohort.values;
  std::ranges::sort(sorted);
  // If most trees have the greatest value, those are the upper half.
  const auto below_greatest = std::ranges::lower_bound(sorted, sorted.back());
  if (below_greatest == sorted.begin()) return;
  const double cut = std::min(sorted[(sorted.size() - 1) / 2], *std::prev(below_greatest));
  cohort.group_names = {fmt::format("{} up to {}", cohort.options.by, cut),
                        fmt::format("{} over {}", cohort.options.by, cut)};
  for (std::size_t tree = 0; tree < sorted.size(); ++tree)
    cohort.groups[tree] = cohort.values[tree] > cut ? 1 : 0;
}

}  // namespace

void Cohort::keep(std::span<const Index> kept) {
  trees = trees.subset(kept);
  groups = pick(groups, kept);
  units = in_order_of_appearance(pick(units, kept));
  positions = pick(positions, kept);
  if (!values.empty()) values = pick(values, kept);
}

Cohort make_cohort(const TreeSet& trees, const CohortOptions& options, const Context& context) {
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
  if (!options.by.empty()) cohort.values = numeric_values(cohort);
  if (options.halves_numbers && !cohort.values.empty() && are_too_fine_for_groups(cohort))
    cut_at_median(cohort);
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

}  // namespace treeatlas
