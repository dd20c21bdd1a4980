#include "tree/split_table.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>

#include "tree/fingerprint.hpp"

namespace treeatlas {
namespace {

/// `sets` starts with the fingerprints of the leaves; the rest is scratch.
void fingerprint_clades(const Clades& tree, SplitTable::Identity identity,
                        std::span<Fingerprint> sets, std::span<Fingerprint> out) {
  for (std::size_t i = 0; i < tree.clades.size(); ++i) {
    Fingerprint leaves;
    Fingerprint children;
    for (const Index child : tree.children_of(tree.clades[i])) {
      leaves += sets[child];
      if (identity == SplitTable::Identity::kNode) children += sets[child].as_member();
    }
    sets[tree.leaf_count() + i] = leaves;
    out[i] = identity == SplitTable::Identity::kNode ? children : leaves;
  }
}

}  // namespace

SplitTable::SplitTable(std::span<const Clades> trees, const Context& context, Identity identity)
    : starts_{0} {
  constexpr std::size_t kTreesPerTask = 32;
  constexpr std::size_t kTreesPerRound = 8 * kTreesPerTask;
  if (trees.empty()) return;
  for (const Clades& tree : trees) starts_.push_back(starts_.back() + tree.clades.size());
  ids_.reserve(starts_.back());
  const std::size_t leaves = trees.front().leaf_count();
  std::vector<Fingerprint> leaf_sets(2 * leaves);
  for (std::size_t leaf = 0; leaf < leaves; ++leaf) leaf_sets[leaf] = Fingerprint::of_leaf(leaf);

  boost::unordered_flat_map<Fingerprint, SplitId, Fingerprint::Hash> id_of;
  std::vector<Fingerprint> prints;
  for (std::size_t first = 0; first < trees.size(); first += kTreesPerRound) {
    const std::size_t count = std::min(kTreesPerRound, trees.size() - first);
    prints.resize(starts_[first + count] - starts_[first]);
    parallel_blocks(context, count, kTreesPerTask, [&](std::size_t begin, std::size_t end) {
      std::vector<Fingerprint> sets = leaf_sets;
      for (std::size_t i = first + begin; i < first + end; ++i) {
        fingerprint_clades(trees[i], identity, sets,
                           std::span(prints).subspan(starts_[i] - starts_[first]));
      }
    });
    for (const Fingerprint print : prints) {
      const auto [entry, is_new] = id_of.try_emplace(print, static_cast<SplitId>(size()));
      if (is_new) tree_counts_.push_back(0);
      ++tree_counts_[entry->second];
      ids_.push_back(entry->second);
    }
  }
}

}  // namespace treeatlas
