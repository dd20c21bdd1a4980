#include "load/tree_kind.hpp"

#include <algorithm>
#include <cmath>

#include "stats/descriptive.hpp"
#include "tree/several_tips.hpp"
#include "tree/tree_measures.hpp"
#include "tree/weights.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// A folder of genes has a file for each, which may well be named for its bootstrap supports.
bool is_named_as_bootstraps(const Run& run) {
  constexpr std::array<std::string_view, 5> kWords{"ufboot", "boottrees", "bootstraps", "bootstrap",
                                                   "bs"};
  const std::string name = lower_case(run.file_name);
  return run.trees_read > 1 && std::ranges::any_of(split(name, "._-"), [&](std::string_view word) {
           return std::ranges::contains(kWords, word);
         });
}

/// Genes are often in a file such as "genes.bootstrap.tre", for the supports in their labels.
bool has_inner_labels(const Tree& tree) {
  return std::ranges::any_of(tree.notes(),
                             [](const NodeNote& note) { return !note.label.empty(); });
}

/// Programs write their replicates unrooted, and in round numbers. Replicates of one alignment are
/// nearly equal in length, while genes differ in rate.
bool are_shaped_like_bootstraps(const TreeSet& trees) {
  constexpr std::size_t kRoundNumber = 50;
  constexpr double kMostLengthVariation = 0.2;
  if (trees.size() % kRoundNumber != 0 || trees.runs().front().format == "table" ||
      std::ranges::any_of(trees.trees(), &Tree::is_rooted))
    return false;
  std::vector<double> lengths;
  for (const Tree& tree : trees.trees()) lengths.push_back(total_length(tree));
  const double deviation = standard_error(lengths) * std::sqrt(lengths.size());
  return deviation > 0 && deviation < kMostLengthVariation * mean_of(lengths);
}

}  // namespace

KindOfTrees kind_of_trees(const TreeSet& trees, std::optional<TreeKind> stated) {
  if (stated == TreeKind::kGenes) require_equal_weights(trees, "scoring by genes");
  if (stated) return {*stated};
  if (trees.has_traces() || first_unequal_weight(trees) != kNone) return {TreeKind::kPosterior};
  using enum KindOfTrees::Evidence;
  if (has_several_tips(trees) || !trees.all_have_same_taxa()) return {TreeKind::kGenes, kSure};
  if (has_inner_labels(trees[0])) return {TreeKind::kGenes, kNothing};
  if (std::ranges::all_of(trees.runs(), is_named_as_bootstraps))
    return {TreeKind::kBootstraps, kFileName};
  if (are_shaped_like_bootstraps(trees)) return {TreeKind::kBootstraps, kLengths};
  return {TreeKind::kGenes, kNothing};
}

}  // namespace treeatlas
