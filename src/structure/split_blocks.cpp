#include "structure/split_blocks.hpp"

#include <algorithm>
#include <utility>

namespace treeatlas {
namespace {

/// Follows `links` to the item that links to itself, and shortens the way for the next search.
Index end_of_links(std::vector<Index>& links, Index item) {
  while (links[item] != item) item = links[item] = links[links[item]];
  return item;
}

/// The blocks of the splits seen so far, nested by their leaves. Splits arrive from the smallest,
/// so none lies within an earlier one. A new split therefore contradicts some split of a block
/// exactly if it holds some of the block's leaves and not all.
class BlockForest {
 public:
  explicit BlockForest(Index leaves) : nodes_(leaves, {.size = 1}), merged_(all_indices(leaves)) {}

  /// The nodes are the leaves, and then one for each split that is added.
  void add(std::span<const Index> leaves) {
    const auto added = static_cast<Index>(nodes_.size());
    nodes_.emplace_back();
    merged_.push_back(added);
    touched_.clear();
    for (const Index leaf : leaves) cover(leaf, added);
    for (const Index node : touched_) {
      if (std::exchange(nodes_[node].covered, 0) < nodes_[node].children) absorb(node, added);
    }
  }

  Index block_of(Index node) { return end_of_links(merged_, node); }
  Index size_of(Index block) const { return nodes_[block].size; }

 private:
  struct ForestNode {
    Index parent = kNone;
    Index size = 0;
    Index children = 0;
    /// How many of its children lie wholly within the split that is being added.
    Index covered = 0;
  };

  /// Notes that the split holds all of `node`, and of each ancestor that this completes.
  void cover(Index node, Index added) {
    while (nodes_[node].parent != kNone) {
      node = block_of(nodes_[node].parent);
      if (nodes_[node].covered++ == 0) touched_.push_back(node);
      if (nodes_[node].covered < nodes_[node].children) return;
    }
    nodes_[node].parent = added;
    nodes_[added].size += nodes_[node].size;
    ++nodes_[added].children;
  }

  /// Merges a block that the split divides, and the blocks above it, into the split's own.
  void absorb(Index node, Index added) {
    while (block_of(node) != added) {
      const ForestNode& divided = nodes_[node];
      merged_[node] = added;
      nodes_[added].children += divided.children;
      if (divided.parent == kNone) {
        nodes_[added].size += divided.size;
        return;
      }
      --nodes_[added].children;
      node = block_of(divided.parent);
    }
  }

  std::vector<ForestNode> nodes_;
  std::vector<Index> merged_;
  std::vector<Index> touched_;
};

/// Grows a `BlockTree` from the leaves upwards.
class BlockJoiner {
 public:
  BlockJoiner(std::span<const CommonSplit> splits, Index leaves)
      : splits_(splits),
        anchor_(leaves - 1),
        top_(all_indices(leaves)),
        seen_(2 * std::size_t{leaves}),
        signature_(seen_.size()),
        part_of_(seen_.size()) {
    tree_.parent.assign(leaves, kNone);
    tree_.lone_split.assign(leaves, kNone);
  }

  void add_lone(Index split) {
    const Index node = join(tops_of(splits_[split].leaves));
    tree_.lone_split[node] = split;
  }

  /// Subtrees are in one part if the same splits hold them, which their signatures show.
  void add_junction(const std::vector<Index>& members) {
    std::vector<Index> tops;
    for (const Index split : members) {
      for (const Index top : tops_of(splits_[split].leaves)) {
        if (signature_[top] == Fingerprint{}) tops.push_back(top);
        signature_[top] += splits_[split].print.as_member();
      }
    }
    std::ranges::sort(tops, {}, [&](Index top) { return std::pair(signature_[top], top); });
    BlockTree::Junction junction{.splits = members};
    for (auto first = tops.begin(); first != tops.end();) {
      const auto last = std::find_if(
          first, tops.end(), [&](Index top) { return signature_[top] != signature_[*first]; });
      const Index part = join({first, last});
      part_of_[part] = static_cast<Index>(junction.parts.size());
      junction.parts.push_back(part);
      first = last;
    }
    for (const Index split : members) {
      std::vector<bool>& holds = junction.holds.emplace_back(junction.parts.size());
      for (const Index part : tops_of(splits_[split].leaves)) holds[part_of_[part]] = true;
    }
    junction.node = join(junction.parts);
    tree_.junctions.push_back(std::move(junction));
  }

  BlockTree finish() && {
    const Index top = join(tops_of(all_indices(anchor_)));
    tree_.parent[top] = anchor_;
    return std::move(tree_);
  }

 private:
  /// The tops of the subtrees that hold these leaves. Valid until the next call.
  std::span<const Index> tops_of(std::span<const Index> leaves) {
    tops_.clear();
    ++search_;
    for (const Index leaf : leaves) {
      const Index top = end_of_links(top_, leaf);
      if (std::exchange(seen_[top], search_) != search_) tops_.push_back(top);
    }
    return tops_;
  }

  Index join(std::span<const Index> tops) {
    if (tops.size() == 1) return tops.front();
    const auto node = static_cast<Index>(top_.size());
    top_.push_back(node);
    tree_.parent.push_back(kNone);
    tree_.lone_split.push_back(kNone);
    for (const Index top : tops) tree_.parent[top] = top_[top] = node;
    return node;
  }

  std::span<const CommonSplit> splits_;
  Index anchor_;
  BlockTree tree_;
  std::vector<Index> top_;
  std::vector<Index> tops_;
  std::vector<Index> seen_;
  Index search_ = 0;
  std::vector<Fingerprint> signature_;
  std::vector<Index> part_of_;
};

}  // namespace

std::vector<SplitBlock> find_split_blocks(std::span<const CommonSplit> splits, Index leaves) {
  BlockForest forest(leaves);
  for (const CommonSplit& split : splits) forest.add(split.leaves);
  std::vector<SplitBlock> blocks(splits.size());
  for (Index split = 0; split < splits.size(); ++split) {
    const Index block = forest.block_of(leaves + split);
    blocks[block - leaves].splits.push_back(split);
    blocks[block - leaves].size = forest.size_of(block);
  }
  std::erase_if(blocks, [](const SplitBlock& block) { return block.splits.empty(); });
  // A lone split may have just the leaves of a block, but it was then added after the block.
  std::ranges::stable_sort(blocks, {}, &SplitBlock::size);
  return blocks;
}

BlockTree join_split_blocks(std::span<const CommonSplit> splits, std::span<const SplitBlock> blocks,
                            Index leaves) {
  BlockJoiner joiner(splits, leaves);
  for (const SplitBlock& block : blocks) {
    if (block.splits.size() == 1) {
      joiner.add_lone(block.splits.front());
    } else {
      joiner.add_junction(block.splits);
    }
  }
  return std::move(joiner).finish();
}

}  // namespace treeatlas
