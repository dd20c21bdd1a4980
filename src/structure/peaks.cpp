#include "structure/peaks.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

#include "treeatlas/analysis/tree_distances.hpp"
#include "treeatlas/stats/hierarchical.hpp"

namespace treeatlas {
namespace {

constexpr double kOneRearrangement = 2;
constexpr std::size_t kMostTopologies = 200;
constexpr double kLeastShare = 0.5;

Labels connected(const Matrix& rf, const Context& context) {
  const std::vector<Merge> merges = agglomerate(rf, Linkage::kSingle, nullptr, context);
  const auto gaps = std::ranges::count_if(
      merges, [](const Merge& merge) { return merge.height > kOneRearrangement; });
  return cut_hierarchy(merges, static_cast<std::size_t>(gaps) + 1);
}

}  // namespace

Topologies fullest_copies(const TreeSet& trees, const Matrix& distances) {
  std::vector<Index> order = all_indices(trees.size());
  std::ranges::stable_sort(order, std::greater(), [&](Index i) { return trees[i].leaf_count(); });
  std::vector<Index> kept;
  std::vector<Index> copy_of(trees.size());
  for (const Index tree : order) {
    const auto same =
        std::ranges::find_if(kept, [&](Index other) { return distances(tree, other) == 0; });
    copy_of[tree] = same == kept.end() ? kept.emplace_back(tree) : *same;
  }
  std::ranges::sort(kept);
  for (Index& copy : copy_of)
    copy = static_cast<Index>(std::ranges::lower_bound(kept, copy) - kept.begin());
  Topologies copies;
  copies.first_tree = std::move(kept);
  copies.of_tree = std::move(copy_of);
  return copies;
}

std::vector<Peak> find_peaks(const TreeSet& trees, const Topologies& distinct,
                             const std::vector<std::size_t>& counts, bool rooted,
                             const Context& context) {
  const Context quiet = context.quiet();
  const auto total = static_cast<double>(std::reduce(counts.begin(), counts.end()));
  std::vector<Index> commonest = all_indices(counts.size());
  std::ranges::stable_sort(commonest, std::greater(), [&](Index i) { return counts[i]; });
  commonest.resize(std::min(commonest.size(), kMostTopologies));
  const SmallestCluster smallest(counts);
  const bool same_taxa = trees.all_have_same_taxa();
  if (counts.size() < 2 || (same_taxa && !smallest.admits(0, counts[commonest[1]]))) return {};

  const std::vector<Index> first_trees = pick(distinct.first_tree, commonest);
  const TreeSet own = trees.subset(first_trees);
  Matrix rf = square_distances(own, {"rf", {.rooted = rooted, .shared_taxa = !same_taxa}}, quiet);
  std::ranges::replace_if(
      rf.values(), [](double d) { return std::isnan(d); }, std::numeric_limits<float>::max());
  // A fragment would bridge any peaks, so it counts only for a tree that it agrees with.
  const Topologies copies = fullest_copies(own, rf);
  const std::vector<std::size_t> held = sums_by(copies.of_tree, pick(counts, commonest));
  std::vector<Index> kept = all_indices(held.size());
  std::ranges::stable_sort(kept, std::greater(), [&](Index i) { return held[i]; });
  const std::vector<Index> places = pick(copies.first_tree, kept);
  const Labels labels = connected(rf.among(places), quiet);

  std::vector<Peak> peaks;
  double covered = 0;
  const std::vector<std::size_t> sizes = sums_by(labels, pick(held, kept));
  for (std::size_t i = 0; i < kept.size() && smallest.admits(0, held[kept[i]]); ++i) {
    if (labels[i] < peaks.size()) continue;
    peaks.push_back({first_trees[places[i]], static_cast<double>(sizes[labels[i]]) / total});
    covered += peaks.back().share;
  }
  if (peaks.size() < 2 || peaks.size() > kMostClusters || covered < kLeastShare) return {};
  std::ranges::stable_sort(peaks, std::greater(), &Peak::share);
  return peaks;
}

}  // namespace treeatlas
