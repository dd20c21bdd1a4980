#include "commands/explore/genome.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "commands/explore/rivals.hpp"
#include "present/genome_weights.hpp"
#include "structure/arrangement_trees.hpp"
#include "structure/conflict_words.hpp"

namespace treeatlas {
namespace {

/// As many as the verdict tells of.
constexpr std::size_t kMostConflictsAlongGenome = 3;

/// An arrangement of many parts is too long for a legend, and the page draws it anyway.
std::string rival_in_legend(const Conflicts& found, const Conflict& conflict, const Rivals& rivals,
                            std::size_t i) {
  constexpr std::size_t kLongestInLegend = 120;
  const Arrangement& rival = rivals.shown[i];
  if (!rivals.are_whole) return split_in_words(found, conflict, rival.splits.front());
  std::string newick = arrangement_newick(conflict, rival);
  newick.pop_back();
  if (newick.size() <= kLongestInLegend) return newick;
  const auto listed = std::ranges::find(conflict.arrangements, rival.splits, &Arrangement::splits);
  return fmt::format("arrangement {}", listed - conflict.arrangements.begin() + 1);
}

GenomeTracks tracks_of_conflict(const Exploration& result, std::size_t rank) {
  const Conflict& conflict = result.conflicts.conflicts[rank];
  const Rivals rivals = rivals_to_show(conflict);
  GenomeTracks tracks{.name = fmt::format("genome_{}", rank + 1),
                      .title = fmt::format("Conflict {} along the genome: {}", rank + 1,
                                           conflict_title(result.conflicts, rank)),
                      .shares = Matrix(result.trees.size(), rivals.shown.size())};
  for (std::size_t i = 0; i < rivals.shown.size(); ++i)
    tracks.tracks.push_back(rival_in_legend(result.conflicts, conflict, rivals, i));
  for (Index tree = 0; tree < result.trees.size(); ++tree) {
    const std::size_t rival = rivals.of_tree(conflict, tree);
    if (rival < rivals.shown.size()) tracks.shares(tree, rival) = 1;
    if (rival > rivals.shown.size()) std::ranges::fill(tracks.shares.row(tree), kNA);
  }
  return tracks;
}

}  // namespace

std::vector<Figure> genome_figures(const Exploration& result) {
  if (!result.genome) return {};
  // The conflicts are then those of one random draw of tips, and the weights say it exactly.
  if (result.weights)
    return {genome_weights_figure(*result.genome, *result.weights, result.trees.taxa())};
  std::vector<Figure> figures;
  for (std::size_t rank = 0;
       rank < std::min(result.conflicts.conflicts.size(), kMostConflictsAlongGenome); ++rank)
    figures.push_back(genome_figure(*result.genome, tracks_of_conflict(result, rank)));
  return figures;
}

}  // namespace treeatlas
