#include "structure/camps.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <tuple>
#include <utility>

#include "structure/camps_checks.hpp"
#include "structure/camps_sides.hpp"
#include "tree/weights.hpp"

namespace treeatlas {
namespace camp_search {
namespace {

/// No reader takes in more, and the search then has a bound.
constexpr std::size_t kMostCamps = 12;

/// The least summed count of the trees that depart on a split, if it is to be used. A camp of the
/// smallest size may have its own splits in only half of its trees.
double rarest_split(double total) { return std::max(2.5, smallest_camp(total) / 2); }

struct BestDivision {
  Judgement judgement;
  /// The trees of each side, if they are camps, by their numbers in the whole set.
  std::vector<std::vector<Index>> sides;
};

/// The trees of each side, or nothing if one has none.
std::vector<std::vector<Index>> sides_of(const WholeSet& whole, const Group& group,
                                         const Division& division) {
  const std::vector<Index> side_of = assign_sides(whole.trees, whole.table, group, division);
  std::vector<std::vector<Index>> sides(2);
  for (std::size_t tree = 0; tree < side_of.size(); ++tree) {
    if (side_of[tree] != kNone) sides[side_of[tree]].push_back(group.trees[tree]);
  }
  if (sides[0].empty() || sides[1].empty()) sides.clear();
  return sides;
}

/// The division with the clearest gap that gives camps; failing that, that a wanderer explains;
/// failing that, of any kind.
BestDivision divide_once(const WholeSet& whole, std::vector<Index> trees, const Context& context) {
  const Group group =
      group_of(whole.table, std::move(trees), whole.counts, rarest_split(whole.total));
  const std::vector<Division> divisions = find_divisions(group, context);
  if (divisions.empty()) return {};
  std::vector<Judgement> judgements;
  judgements.reserve(divisions.size());
  for (const Division& division : divisions)
    judgements.push_back(screen_division(whole, group, division));
  std::vector<Index> order = all_indices(divisions.size());
  std::ranges::stable_sort(order, std::greater(), [&](Index i) {
    return std::tuple(judgements[i].checks.size(), judgements[i].gap.clearness(),
                      judgements[i].separation);
  });
  Index best = order.front();
  for (const Index i : order) {
    finish_judging(judgements[i], whole, group, divisions[i]);
    if (judgements[i].has_passed()) return {judgements[i], sides_of(whole, group, divisions[i])};
    if (judgements[best].wanderer.empty() && !judgements[i].wanderer.empty()) best = i;
  }
  return {judgements[best], {}};
}

Wanderer wanderer_of(const TreeSplits& table, std::span<const Index> leaves) {
  Wanderer wanderer;
  for (const Index leaf : leaves) {
    if (leaf < table.taxa.size()) {
      wanderer.taxa.push_back(table.taxa[leaf]);
    } else {
      wanderer.has_root = true;
    }
  }
  return wanderer;
}

/// Numbers the camps from the heaviest. Of two equal ones, that with the earlier tree is first.
std::vector<Index> camp_of_each_tree(std::span<const std::vector<Index>> found,
                                     std::span<const double> counts) {
  std::vector<double> totals(found.size());
  for (std::size_t camp = 0; camp < found.size(); ++camp) {
    for (const Index tree : found[camp]) totals[camp] += counts[tree];
  }
  std::vector<Index> order = all_indices(found.size());
  std::ranges::sort(order, {}, [&](Index i) { return std::pair(-totals[i], found[i].front()); });
  std::vector<Index> of_tree(counts.size(), kNone);
  for (Index camp = 0; camp < order.size(); ++camp) {
    for (const Index tree : found[order[camp]]) of_tree[tree] = camp;
  }
  return of_tree;
}

}  // namespace
}  // namespace camp_search

Camps find_camps(const TreeSet& trees, bool rooted, const Context& context) {
  using namespace camp_search;
  const std::vector<double> counts = observation_counts(trees);
  const double total = std::reduce(counts.begin(), counts.end());
  if (total < 2 * smallest_camp(total)) return {};
  const TreeSplits table = tabulate_splits(trees, rooted, counts, rarest_split(total), context);
  WholeSet whole{trees, table, counts, total};
  BestDivision first = divide_once(whole, all_indices(trees.size()), context);
  Camps result;
  result.taxa_compared = table.taxa.size();
  result.checks = first.judgement.checks;
  if (!first.judgement.wanderer.empty())
    result.wanderer = wanderer_of(table, first.judgement.wanderer);
  if (first.sides.empty()) return result;
  whole.first_separation = first.judgement.separation;
  result.first_division = camp_of_each_tree(first.sides, counts);
  std::vector<std::vector<Index>> found = std::move(first.sides);
  for (std::size_t next = 0; next < found.size() && found.size() < kMostCamps;) {
    std::vector<std::vector<Index>> sides = divide_once(whole, found[next], context).sides;
    if (sides.empty()) {
      ++next;
    } else {
      found[next] = std::move(sides[0]);
      found.push_back(std::move(sides[1]));
    }
  }
  result.count = found.size();
  result.of_tree = camp_of_each_tree(found, counts);
  return result;
}

}  // namespace treeatlas
