#include <algorithm>
#include <cmath>
#include <utility>

#include "commands/support/support.hpp"
#include "load/covariates.hpp"
#include "structure/conflict_covariates.hpp"
#include "tree/tree_measures.hpp"

namespace treeatlas {
namespace {

void add_chosen_branch(Table& table, const BranchSupports& result, const Context& context) {
  const std::size_t count = result.trees.size();
  table.add("arrangement", count, [&](std::size_t tree) {
    const std::string_view name = stance_name(result, tree, result.chosen);
    return std::string(name.empty() ? "NA" : name);
  });
  if (!result.branches[result.chosen].around) return;
  const Matrix shares = quartets_of_trees(result, result.chosen, context);
  for (std::size_t i = 0; i < 3; ++i) {
    table.add(std::string("quartets_") + kArrangementNames[i], count,
              [&](std::size_t tree) { return shares(tree, i); });
  }
}

/// A branch in the form in which covariates are put to a conflict. Its splits are the three
/// arrangements, and a tree has one of them or none.
Conflict as_conflict(const BranchSupports& result, Index branch) {
  const Quadripartition& around = *result.branches[branch].around;
  Conflict conflict{.arrangements = {{{0}}, {{1}}, {{2}}, {}}};
  for (const double share : around.concordance) conflict.splits.push_back({.frequency = share});
  for (std::size_t tree = 0; tree < result.trees.size(); ++tree) {
    const Stance stance = result.tallies.stance(tree, branch);
    const auto place = std::ranges::find(around.stances, stance) - around.stances.begin();
    conflict.arrangement_of_tree.push_back(stance == Stance::kSilent ? kNone
                                                                     : static_cast<Index>(place));
  }
  return conflict;
}

Table gene_table(const BranchSupports& result, const Context& context) {
  TreeMeasures measures = measure_trees(result.trees, context);
  Table table;
  table.add("tree", result.trees.names());
  table.add("taxa", std::move(measures.taxa));
  table.add("length", std::move(measures.lengths));
  table.add("mean_support", std::move(measures.mean_supports));
  table.add("clock_deviation", std::move(measures.clock_deviations));
  table.add("distance", result.tallies.distances);
  if (result.chosen != kNone) add_chosen_branch(table, result, context);
  return table;
}

/// The branch that was asked for or else the `most` weakest, among those that have rivals.
std::vector<Index> branches_followed(const BranchSupports& result, std::size_t most) {
  std::vector<Index> found =
      result.chosen == kNone ? weakest_first(result) : std::vector{result.chosen};
  std::erase_if(found, [&](Index i) {
    return !result.branches[i].around || result.branches[i].around->decisive == 0;
  });
  found.resize(std::min(found.size(), most));
  return found;
}

std::vector<ConflictAssociation> find_gene_associations(const BranchSupports& result,
                                                        Table covariates, const Context& context) {
  constexpr std::size_t kMostBranchesTested = 10;
  // The distance from the reference goes with every branch, and would tell nothing.
  for (const Table::Column& column : result.genes.columns()) {
    const bool is_own = column.name == "length" || column.name == "mean_support" ||
                        column.name == "clock_deviation";
    if (is_own && !std::ranges::contains(covariates.columns(), column.name, &Table::Column::name))
      covariates.add(column.name, column.cells);
  }
  const std::vector<Index> tested = branches_followed(result, kMostBranchesTested);
  Conflicts conflicts;
  for (const Index branch : tested) conflicts.conflicts.push_back(as_conflict(result, branch));
  std::vector<ConflictAssociation> found =
      find_associations(result.trees, conflicts, covariates, context);
  for (ConflictAssociation& association : found)
    association.conflict = tested[association.conflict];
  return found;
}

}  // namespace

Matrix quartets_of_trees(const BranchSupports& result, Index branch, const Context& context) {
  Matrix shares = quartets_by_tree(result.shape, branch, result.trees, context);
  const bool is_turned = result.branches[branch].around->stances[1] == Stance::kBWithC;
  for (std::size_t tree = 0; tree < shares.rows() && is_turned; ++tree)
    std::swap(shares(tree, 1), shares(tree, 2));
  return shares;
}

void describe_genes(BranchSupports& result, const CovariateSources& sources,
                    const Context& context) {
  result.genes = gene_table(result, context);
  if (!result.kind.are_genes() && sources.meta.empty()) return;
  const Metadata metadata(result.trees, sources.meta, {}, context);
  result.associations = find_gene_associations(
      result, covariates_of(result.trees, sources, metadata, context), context);
}

}  // namespace treeatlas
