#include "structure/conflict_tables.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "structure/arrangement_trees.hpp"
#include "structure/association_words.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {

ListedArrangements listed_arrangements(const Conflict& conflict) {
  constexpr std::size_t kMostPartsListed = 1'000'000;
  constexpr std::size_t kFewestListed = 1000;
  const std::span<const Arrangement> all = conflict.arrangements;
  const std::size_t count =
      std::min(all.size(), std::max(kFewestListed, kMostPartsListed / conflict.parts.size()));
  ListedArrangements found{all.first(count), all.size() - count};
  for (const Arrangement& rare : all.subspan(count)) {
    found.rest.trees += rare.trees;
    found.rest.frequency += rare.frequency;
  }
  return found;
}

Table arrangements_table(const Conflicts& found) {
  struct Row {
    std::size_t rank;
    /// NA for the row that pools the rest.
    double number;
    const Conflict* conflict;
    std::size_t trees;
    double frequency;
    std::string newick;
  };
  std::vector<Row> rows;
  for (std::size_t rank = 1; const Conflict& conflict : found.conflicts) {
    const auto [listed, unlisted, rest] = listed_arrangements(conflict);
    for (double number = 1; const Arrangement& each : listed) {
      rows.push_back({rank, number++, &conflict, each.trees, each.frequency,
                      each.splits.empty() ? "none of these" : arrangement_newick(conflict, each)});
    }
    if (unlisted > 0) {
      rows.push_back({rank, kNA, &conflict, rest.trees, rest.frequency,
                      counted(unlisted, "rarer arrangement")});
    }
    ++rank;
  }
  Table table;
  table.add_each("conflict", rows, &Row::rank);
  table.add_each("share", rows, [](const Row& row) { return row.conflict->share; });
  table.add_each("mover", rows, [](const Row& row) {
    return row.conflict->mover == kNone ? "" : row.conflict->parts[row.conflict->mover].name;
  });
  table.add_each("arrangement", rows, &Row::number);
  table.add_each("trees", rows, &Row::trees);
  table.add_each("frequency", rows, &Row::frequency);
  table.add_each("newick", rows, &Row::newick);
  return table;
}

Table tree_arrangements_table(const TreeSet& trees, const Conflicts& found) {
  Table table;
  table.add("tree", trees.names());
  for (std::size_t rank = 0; rank < found.conflicts.size(); ++rank) {
    table.add_each("conflict_" + std::to_string(rank + 1),
                   found.conflicts[rank].arrangement_of_tree,
                   [](Index arrangement) { return arrangement == kNone ? kNA : arrangement + 1; });
  }
  return table;
}

Table associations_table(const TreeSet& trees, const Conflicts& found,
                         std::span<const ConflictAssociation> associations) {
  using Row = ConflictAssociation;
  Table table;
  table.add_each("conflict", associations, [](const Row& row) { return row.conflict + 1; });
  table.add_each("column", associations,
                 [](const Row& row) { return row.column.empty() ? "order of trees" : row.column; });
  table.add_each("trees", associations, &Row::trees);
  table.add_each("inside", associations, &Row::inside);
  table.add_each("outside", associations, &Row::outside);
  table.add_each("p_value", associations, &Row::p_value);
  table.add_each("finding", associations,
                 [&](const Row& row) { return describe_association(trees, found, row); });
  return table;
}

}  // namespace treeatlas
