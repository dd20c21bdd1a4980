#include <fmt/core.h>

#include "structure/conflict_tables.hpp"
#include "treeatlas/analysis/cluster.hpp"
#include "treeatlas/analysis/explore.hpp"

namespace treeatlas {
namespace {

/// Adds the results for `point_of(row)`, which are NA where that is `kNone`.
template <typename PointOf>
void add_point_columns(Table& table, const Exploration& result, const PointOf& point_of) {
  const auto add = [&](std::string name, const auto& values) {
    table.add(std::move(name), table.rows(), [&](std::size_t i) {
      return point_of(i) == kNone ? kNA : static_cast<double>(values[point_of(i)]);
    });
  };
  add("cluster", result.labels);
  add("isolation", result.structure.outliers.isolation);
  const Matrix& axes = result.map.in(2).axes;
  for (std::size_t axis = 0; axis < axes.rows(); ++axis)
    add(fmt::format("axis{}", axis + 1), axes.row(axis));
  if (result.sampling) add("sampled", result.sampling->membership(result.counts.size()));
}

double from_one(Index index) { return index == kNone ? kNA : index + 1; }

Table tree_table(const Exploration& result) {
  const TreeSet& trees = result.trees;
  Table table;
  table.add("tree", trees.names());
  table.add("run", trees.size(),
            [&](std::size_t i) { return trees.runs()[trees.info(i).run].name; });
  table.add("taxa", trees.size(), [&](std::size_t i) { return trees[i].leaf_count(); });
  table.add("point", trees.size(),
            [&](std::size_t i) { return from_one(result.points.of_tree[i]); });
  add_point_columns(table, result, [&](std::size_t i) { return result.points.of_tree[i]; });
  return table;
}

Table map_table(const Exploration& result) {
  const std::size_t rows = result.counts.size();
  Table table;
  table.add("point", rows, [](std::size_t i) { return i + 1; });
  table.add("first_tree", rows,
            [&](std::size_t i) { return result.trees.info(result.points.first_tree[i]).name; });
  table.add("trees", rows, [&](std::size_t i) { return result.counts[i]; });
  table.add("share", result.shares);
  table.add("spanning_tree_neighbour", rows,
            [&](std::size_t i) { return from_one(result.map.spanning_tree[i]); });
  add_point_columns(table, result, [](std::size_t i) { return i; });
  return table;
}

Table clustering_table(const Exploration& result) {
  std::vector<ClusterTrial> trials = result.structure.search.trials;
  Table::Texts metrics(trials.size(), result.options.metric.name);
  if (const auto& check = result.cross_check) {
    trials.insert(trials.end(), check->structure.search.trials.begin(),
                  check->structure.search.trials.end());
    metrics.resize(trials.size(), check->metric);
  }
  Table table;
  table.add("metric", std::move(metrics));
  const Table tried = trial_table(trials);
  for (const Table::Column& column : tried.columns()) table.add(column.name, column.cells);
  return table;
}

}  // namespace

std::vector<NamedTable> tables(const Exploration& result) {
  return {
      {"trees", tree_table(result)},
      {"map", map_table(result)},
      {"quality", quality_table(result.map)},
      {"clusterings", clustering_table(result)},
      {"clades", clade_table(result.clades)},
      {"covariates", result.covariates},
      {"conflicts", arrangements_table(result.conflicts)},
      {"arrangements", tree_arrangements_table(result.trees, result.conflicts)},
      {"associations", associations_table(result.trees, result.conflicts, result.associations)}};
}

TreeSet consensus_trees(const Exploration& result) {
  TreeSet trees = result.trees.empty_copy();
  for (const Cluster& cluster : result.clusters) {
    trees.add(cluster.consensus, {.name = fmt::format("cluster_{}", trees.size() + 1)});
  }
  return trees;
}

}  // namespace treeatlas
