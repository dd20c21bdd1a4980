#include "structure/conflict_tables.hpp"

#include <string>
#include <vector>

#include "structure/arrangement_trees.hpp"
#include "structure/association_words.hpp"

namespace treeatlas {

Table arrangements_table(const Conflicts& found) {
  struct Row {
    std::size_t rank;
    std::size_t number;
    const Conflict* conflict;
    const Arrangement* arrangement;
  };
  std::vector<Row> rows;
  for (std::size_t rank = 0; rank < found.conflicts.size(); ++rank) {
    const Conflict& conflict = found.conflicts[rank];
    for (std::size_t i = 0; i < conflict.arrangements.size(); ++i)
      rows.push_back({rank + 1, i + 1, &conflict, &conflict.arrangements[i]});
  }
  Table table;
  table.add_each("conflict", rows, &Row::rank);
  table.add_each("share", rows, [](const Row& row) { return row.conflict->share; });
  table.add_each("mover", rows, [](const Row& row) {
    return row.conflict->mover == kNone ? "" : row.conflict->parts[row.conflict->mover].name;
  });
  table.add_each("arrangement", rows, &Row::number);
  table.add_each("trees", rows, [](const Row& row) { return row.arrangement->trees; });
  table.add_each("frequency", rows, [](const Row& row) { return row.arrangement->frequency; });
  table.add_each("newick", rows, [](const Row& row) {
    return row.arrangement->splits.empty() ? "none of these"
                                           : arrangement_newick(*row.conflict, *row.arrangement);
  });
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
