#include "islands.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

#include "treeatlas/stats/hierarchical.hpp"

namespace treeatlas {
namespace {

constexpr double kOneRearrangement = 2;
constexpr std::size_t kMostTopologies = 200;
constexpr double kLeastShare = 0.5;

Labels connected(const Matrix& rf) {
  const std::vector<Merge> merges = agglomerate(rf, Linkage::kSingle);
  const auto gaps = std::ranges::count_if(
      merges, [](const Merge& merge) { return merge.height > kOneRearrangement; });
  return cut_hierarchy(merges, static_cast<std::size_t>(gaps) + 1);
}

}  // namespace

Labels fullest_copies(const TreeSet& trees, const Matrix& distances) {
  std::vector<Index> order = all_indices(trees.size());
  std::ranges::stable_sort(order, std::greater(), [&](Index i) { return trees[i].leaf_count(); });
  return representatives(distances, order);
}

std::vector<Island> find_islands(const TreeSet& trees, std::span<const std::size_t> counts,
                                 bool rooted, const Context& context) {
  const Context quiet{.threads = context.threads, .should_stop = context.should_stop};
  const Topologies distinct = distinct_topologies(trees, rooted, quiet);
  const std::vector<std::size_t> all = sums_by(distinct.of_tree, counts);
  const auto total = static_cast<double>(std::reduce(all.begin(), all.end()));
  std::vector<Index> commonest = all_indices(all.size());
  std::ranges::stable_sort(commonest, std::greater(), [&](Index i) { return all[i]; });
  commonest.resize(std::min(commonest.size(), kMostTopologies));
  const SmallestCluster smallest(all);
  const bool same_taxa = trees.all_have_same_taxa();
  if (all.size() < 2 || (same_taxa && !smallest.admits(0, all[commonest[1]]))) return {};

  const std::vector<Index> first_trees = pick(distinct.first_tree, commonest);
  const TreeSet own = trees.subset(first_trees);
  Matrix rf = square_distances(own, {"rf", {.rooted = rooted, .shared_taxa = !same_taxa}}, quiet);
  std::ranges::replace_if(
      rf.values(), [](double d) { return std::isnan(d); }, std::numeric_limits<float>::max());
  // A fragment would bridge any islands, so it counts only for a tree that it agrees with.
  const Labels copies = fullest_copies(own, rf);
  const std::vector<std::size_t> held = sums_by(copies, pick(all, commonest));
  std::vector<Index> kept = all_indices(own.size());
  std::erase_if(kept, [&](Index i) { return copies[i] != i; });
  std::ranges::stable_sort(kept, std::greater(), [&](Index i) { return held[i]; });
  const Labels labels = connected(rf.among(kept));

  std::vector<Island> islands;
  double covered = 0;
  const std::vector<std::size_t> sizes = sums_by(labels, pick(held, kept));
  for (std::size_t i = 0; i < kept.size() && smallest.admits(0, held[kept[i]]); ++i) {
    if (labels[i] < islands.size()) continue;
    islands.push_back({first_trees[kept[i]], static_cast<double>(sizes[labels[i]]) / total});
    covered += islands.back().share;
  }
  if (islands.size() < 2 || islands.size() > kMostClusters || covered < kLeastShare) return {};
  std::ranges::stable_sort(islands, std::greater(), &Island::share);
  return islands;
}

}  // namespace treeatlas
