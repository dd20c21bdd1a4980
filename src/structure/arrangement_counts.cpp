#include "structure/arrangement_counts.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <cstdint>
#include <utility>

namespace treeatlas {
namespace {

/// What one tree says of the blocks.
struct TreeReading {
  enum class Answer : std::uint8_t { kSilent, kLacks, kHas };

  /// For each split.
  std::vector<Answer> answers;
  /// For each junction, the fingerprint of the set of its splits that the tree has.
  std::vector<Fingerprint> arrangements;
};

/// Reads trees that have every leaf, by looking each of their splits up.
class CompleteTreeReader {
 public:
  struct Place {
    Index split;
    Index junction;
    Fingerprint member;
  };
  using Places = boost::unordered_flat_map<Fingerprint, Place, Fingerprint::Hash>;

  CompleteTreeReader(const LeafNumbering& leaves, const Places& places)
      : lister_(leaves), places_(&places) {}

  void read(const Tree& tree, TreeReading& reading) {
    std::ranges::fill(reading.answers, TreeReading::Answer::kLacks);
    for (const SplitLister::Side& side : lister_.splits_of(tree)) {
      const auto found = places_->find(side.print);
      if (found == places_->end()) continue;
      reading.answers[found->second.split] = TreeReading::Answer::kHas;
      reading.arrangements[found->second.junction] += found->second.member;
    }
  }

 private:
  SplitLister lister_;
  const Places* places_;
};

/// Reads trees that lack leaves, by cutting each split of the blocks down to the tree's leaves.
class PartialTreeReader {
 public:
  PartialTreeReader(const LeafNumbering& leaves, const BlockTree& blocks)
      : leaves_(&leaves), blocks_(&blocks) {}

  void read(const Tree& tree, TreeReading& reading) {
    std::ranges::fill(reading.answers, TreeReading::Answer::kSilent);
    list_splits(tree);
    restrict_blocks();
    for (Index node = leaves_->size(); node < kept_.size(); ++node) {
      const Index split = blocks_->lone_split[node];
      if (split != kNone && speaks_to_edge(node)) reading.answers[split] = answer(kept_[node]);
    }
    for (std::size_t i = 0; i < blocks_->junctions.size(); ++i)
      read_junction(blocks_->junctions[i], reading.answers, reading.arrangements[i]);
  }

 private:
  void list_splits(const Tree& tree) {
    const std::span<const Node> nodes = tree.nodes();
    below_.assign(nodes.size(), {});
    kept_.assign(blocks_->parent.size(), {});
    for (Index node = 0; node < nodes.size(); ++node) {
      const Index leaf = nodes[node].is_leaf() ? leaves_->leaf_of[nodes[node].taxon] : kNone;
      if (leaf != kNone) below_[node] = kept_[leaf] = leaves_->prints[leaf];
      if (nodes[node].parent != kNone) below_[nodes[node].parent] += below_[node];
    }
    all_ = below_.back();
    if (leaves_->rooted) all_ += leaves_->prints.back();
    splits_.clear();
    for (Index node = 0; node < nodes.size(); ++node) {
      if (!nodes[node].is_leaf()) splits_.insert(either_side(below_[node]));
    }
  }

  void restrict_blocks() {
    occupied_.assign(kept_.size(), 0);
    for (Index node = 0; node + 1 < kept_.size(); ++node) {
      if (node == leaves_->anchor() || kept_[node] == Fingerprint{}) continue;
      kept_[blocks_->parent[node]] += kept_[node];
      ++occupied_[blocks_->parent[node]];
    }
  }

  bool speaks_to_edge(Index node) const {
    const Index parent = blocks_->parent[node];
    return occupied_[node] >= 2 && occupied_[parent] + (kept_[parent] != all_ ? 1 : 0) >= 3;
  }

  void read_junction(const BlockTree::Junction& junction, std::vector<TreeReading::Answer>& answers,
                     Fingerprint& arrangement) const {
    if (occupied_[junction.node] < junction.parts.size() || kept_[junction.node] == all_) return;
    for (std::size_t i = 0; i < junction.splits.size(); ++i) {
      Fingerprint side;
      for (std::size_t part = 0; part < junction.parts.size(); ++part) {
        if (junction.holds[i][part]) side += kept_[junction.parts[part]];
      }
      answers[junction.splits[i]] = answer(side);
      if (answers[junction.splits[i]] == TreeReading::Answer::kHas)
        arrangement += Fingerprint::of_leaf(i);
    }
  }

  Fingerprint either_side(Fingerprint side) const { return std::min(side, all_ - side); }
  TreeReading::Answer answer(Fingerprint side) const {
    return splits_.contains(either_side(side)) ? TreeReading::Answer::kHas
                                               : TreeReading::Answer::kLacks;
  }

  const LeafNumbering* leaves_;
  const BlockTree* blocks_;
  /// The tree's leaves: all of them, those below each of its nodes, and its splits.
  Fingerprint all_;
  std::vector<Fingerprint> below_;
  boost::unordered_flat_set<Fingerprint, Fingerprint::Hash> splits_;
  /// For each node of the blocks, the tree's leaves below it, and how many children have some.
  std::vector<Fingerprint> kept_;
  std::vector<Index> occupied_;
};

/// Numbers the arrangements of one junction as trees arrive, and sums their weights.
class ArrangementCounter {
 public:
  explicit ArrangementCounter(std::size_t trees) {
    counts_.arrangement_of_tree.assign(trees, kNone);
  }

  void add(std::size_t tree, double weight, const BlockTree::Junction& junction,
           std::span<const TreeReading::Answer> answers, Fingerprint print) {
    if (answers[junction.splits.front()] == TreeReading::Answer::kSilent) return;
    const auto [entry, is_new] = numbers_.try_emplace(print, static_cast<Index>(numbers_.size()));
    if (is_new) {
      std::vector<Index>& splits = counts_.arrangements.emplace_back().splits;
      for (Index i = 0; i < junction.splits.size(); ++i) {
        if (answers[junction.splits[i]] == TreeReading::Answer::kHas) splits.push_back(i);
      }
      splits.shrink_to_fit();
    }
    counts_.arrangement_of_tree[tree] = entry->second;
    counts_.arrangements[entry->second].frequency += weight;
    ++counts_.arrangements[entry->second].trees;
    ++counts_.trees;
    weight_ += weight;
  }

  JunctionCounts finish() && {
    for (Arrangement& arrangement : counts_.arrangements) arrangement.frequency /= weight_;
    return std::move(counts_);
  }

 private:
  JunctionCounts counts_;
  double weight_ = 0;
  boost::unordered_flat_map<Fingerprint, Index, Fingerprint::Hash> numbers_;
};

/// Reads the trees in parallel with copies of the `reader`, and counts them in order.
/// `on_reading` sees each tree's weight and reading too.
template <typename Reader, typename OnReading>
std::vector<JunctionCounts> count_readings(const TreeSet& trees, const Reader& reader,
                                           std::size_t splits, const BlockTree& blocks,
                                           const OnReading& on_reading, const Context& context) {
  constexpr std::size_t kTreesPerTask = 64;
  const std::size_t junctions = blocks.junctions.size();
  std::vector<ArrangementCounter> counters(junctions, ArrangementCounter(trees.size()));
  std::vector<TreeReading> readings(
      std::min(trees.size(), 4 * kTreesPerTask * context.concurrency()));
  for (std::size_t first = 0; first < trees.size(); first += readings.size()) {
    const std::size_t count = std::min(readings.size(), trees.size() - first);
    parallel_blocks(context, count, kTreesPerTask, [&](std::size_t begin, std::size_t end) {
      Reader own = reader;
      for (std::size_t i = begin; i < end; ++i) {
        readings[i].answers.resize(splits);
        readings[i].arrangements.assign(junctions, {});
        own.read(trees[first + i], readings[i]);
      }
    });
    for (std::size_t i = 0; i < count; ++i) {
      const double weight = trees.info(first + i).weight;
      if (weight <= 0) continue;
      on_reading(weight, readings[i]);
      for (std::size_t j = 0; j < junctions; ++j) {
        counters[j].add(first + i, weight, blocks.junctions[j], readings[i].answers,
                        readings[i].arrangements[j]);
      }
    }
  }
  std::vector<JunctionCounts> counts;
  counts.reserve(junctions);
  for (ArrangementCounter& counter : counters) counts.push_back(std::move(counter).finish());
  return counts;
}

}  // namespace

std::vector<JunctionCounts> count_arrangements(const TreeSet& trees, const LeafNumbering& leaves,
                                               std::span<const CommonSplit> splits,
                                               const BlockTree& blocks, const Context& context) {
  if (blocks.junctions.empty()) return {};
  CompleteTreeReader::Places places;
  for (Index junction = 0; junction < blocks.junctions.size(); ++junction) {
    for (const Index split : blocks.junctions[junction].splits)
      places[splits[split].print] = {split, junction, Fingerprint::of_leaf(split)};
  }
  return count_readings(
      trees, CompleteTreeReader(leaves, places), splits.size(), blocks,
      [](double, const TreeReading&) {}, context);
}

std::vector<JunctionCounts> count_partial_arrangements(const TreeSet& trees,
                                                       const LeafNumbering& leaves,
                                                       std::span<CommonSplit> splits,
                                                       const BlockTree& blocks,
                                                       const Context& context) {
  std::vector<double> speaking(splits.size());
  std::vector<double> having(splits.size());
  const auto add_answers = [&](double weight, const TreeReading& reading) {
    for (std::size_t split = 0; split < splits.size(); ++split) {
      speaking[split] += reading.answers[split] != TreeReading::Answer::kSilent ? weight : 0;
      having[split] += reading.answers[split] == TreeReading::Answer::kHas ? weight : 0;
    }
  };
  std::vector<JunctionCounts> counts = count_readings(trees, PartialTreeReader(leaves, blocks),
                                                      splits.size(), blocks, add_answers, context);
  for (std::size_t split = 0; split < splits.size(); ++split)
    splits[split].frequency = speaking[split] > 0 ? having[split] / speaking[split] : 0;
  return counts;
}

}  // namespace treeatlas
