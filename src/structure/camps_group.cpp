#include "structure/camps_group.hpp"

#include <algorithm>
#include <utility>

namespace treeatlas::camp_search {
namespace {

void choose_varying_splits(Group& group, const TreeSplits& table, double least) {
  std::vector<double> holding(table.splits.size());
  std::vector<double> speaking(table.splits.size(), group.total);
  for (std::size_t i = 0; i < group.trees.size(); ++i) {
    for (const Index split : table.held[group.trees[i]]) holding[split] += group.counts[i];
    for (const Index split : table.unknown[group.trees[i]]) speaking[split] -= group.counts[i];
  }
  for (Index split = 0; split < table.splits.size(); ++split) {
    const double lacking = speaking[split] - holding[split];
    if (std::min(holding[split], lacking) < least) continue;
    group.splits.push_back(split);
    group.is_common.push_back(holding[split] > lacking);
    group.departing.push_back(std::min(holding[split], lacking));
    group.speaking.push_back(speaking[split]);
  }
}

void list_departures(Group& group, const TreeSplits& table) {
  std::vector<Index> kept_as(table.splits.size(), kNone);
  std::vector<Index> common;
  for (Index split = 0; split < group.splits.size(); ++split) {
    kept_as[group.splits[split]] = split;
    if (group.is_common[split]) common.push_back(split);
  }
  std::vector<Index> last_seen_in(group.splits.size(), kNone);
  for (const Index tree : group.trees) {
    for (const Index original : table.held[tree]) {
      const Index split = kept_as[original];
      if (split == kNone) continue;
      last_seen_in[split] = tree;
      if (!group.is_common[split]) group.departures_of_tree.add(split);
    }
    for (const Index original : table.unknown[tree]) {
      if (kept_as[original] == kNone) continue;
      last_seen_in[kept_as[original]] = tree;
      group.unknown_of_tree.add(kept_as[original]);
    }
    for (const Index split : common) {
      if (last_seen_in[split] != tree) group.departures_of_tree.add(split);
    }
    group.departures_of_tree.end_list();
    group.unknown_of_tree.end_list();
  }
  group.departures_on_split = group.departures_of_tree.transposed(group.splits.size());
  group.unknown_on_split = group.unknown_of_tree.transposed(group.splits.size());
}

}  // namespace

Group group_of(const TreeSplits& table, std::vector<Index> trees, std::span<const double> counts,
               double least) {
  Group group;
  group.trees = std::move(trees);
  for (const Index tree : group.trees) group.total += group.counts.emplace_back(counts[tree]);
  choose_varying_splits(group, table, least);
  list_departures(group, table);
  return group;
}

}  // namespace treeatlas::camp_search
