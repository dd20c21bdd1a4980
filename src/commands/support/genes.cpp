#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "commands/support/support.hpp"
#include "load/covariates.hpp"
#include "load/genome_places.hpp"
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

/// Windows may be named only by their chromosome. The columns of their own table then tell them
/// apart.
void add_telling_columns(Table& table, const TreeSet& trees) {
  constexpr std::array kOwnColumns{"tree",    "taxa", "length", "mean_support", "clock_deviation",
                                   "distance"};
  const std::vector<std::string> names = trees.names();
  if (std::set<std::string_view>(names.begin(), names.end()).size() == names.size()) return;
  const std::vector<std::string>& headings = trees.runs().front().columns;
  for (std::size_t column = 0; column < headings.size(); ++column) {
    if (std::ranges::contains(kOwnColumns, headings[column]) ||
        std::ranges::contains(table.columns(), headings[column], &Table::Column::name))
      continue;
    Table::Texts cells;
    for (std::size_t tree = 0; tree < trees.size(); ++tree) {
      const TreeInfo& info = trees.info(tree);
      cells.push_back(trees.runs()[info.run].columns == headings ? info.cells[column] : "NA");
    }
    if (std::ranges::adjacent_find(cells, std::not_equal_to()) != cells.end())
      table.add(headings[column], std::move(cells));
  }
}

Table gene_table(const BranchSupports& result, const Context& context) {
  TreeMeasures measures = measure_trees(result.trees, context);
  Table table;
  table.add("tree", result.trees.names());
  add_telling_columns(table, result.trees);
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
                                                        const Table& given,
                                                        const Context& context) {
  constexpr std::size_t kMostBranchesTested = 10;
  // The distance from the reference goes with every branch, and would tell nothing. It may have
  // come back in a table of genes that was written before.
  const bool is_table_of_genes =
      std::ranges::contains(given.columns(), "clock_deviation", &Table::Column::name);
  Table covariates;
  for (const auto& [name, cells] : given.columns()) {
    if (name != "distance" || !is_table_of_genes) covariates.add(name, cells);
  }
  for (const auto& [name, cells] : result.genes.columns()) {
    const bool is_own = name == "length" || name == "mean_support" || name == "clock_deviation";
    if (is_own && !std::ranges::contains(given.columns(), name, &Table::Column::name))
      covariates.add(name, cells);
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
  constexpr std::size_t kMostBranchesPlotted = 3;
  result.genes = gene_table(result, context);
  if (!result.kind.are_genes() && sources.meta.empty()) return;
  const Metadata metadata(result.trees, sources.meta, {}, context);
  result.places = find_genome_places(metadata, context);
  for (const Index branch : branches_followed(result, result.places ? kMostBranchesPlotted : 0))
    result.along_genome.emplace_back(branch, quartets_of_trees(result, branch, context));
  result.associations = find_gene_associations(
      result, covariates_of(result.trees, sources, metadata, context), context);
}

}  // namespace treeatlas
