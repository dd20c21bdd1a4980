#include "tree/split_values.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>

#include "tree/partial_splits.hpp"
#include "tree/survey.hpp"
#include "tree/tree_measures.hpp"

namespace treeatlas {
namespace {

constexpr std::size_t kTreesPerValueBlock = 64;

/// Reads the same splits in one tree after another.
class SplitReader {
 public:
  SplitReader(std::span<const TaxonId> taxa, std::span<const std::vector<TaxonId>> sides,
              bool rooted, SplitValue value)
      : splits_(taxa, rooted), sides_(sides), value_(value) {}

  void assign(const Tree& tree) {
    const Fingerprint before = splits_.all().print;
    splits_.assign(tree);
    if (groups_.empty() || splits_.all().print != before) {
      groups_.clear();
      for (const std::vector<TaxonId>& side : sides_) groups_.push_back(splits_.group_of(side));
    }
    if (value_ != SplitValue::kPresence) measure(tree);
  }

  double value_of(std::size_t side) const {
    const RestrictedSplits::Group& group = groups_[side];
    if (!(sides_[side].size() == 1 ? group.size == 1 : splits_.speaks_to(group))) return kNA;
    if (value_ == SplitValue::kPresence) return splits_.has(group) ? 1 : 0;
    const auto found = values_.find(key_of(group));
    return found == values_.end() ? kNA : found->second;
  }

 private:
  Fingerprint key_of(const RestrictedSplits::Group& side) const {
    return std::min(side.print, splits_.all().print - side.print);
  }

  void measure(const Tree& tree) {
    splits_.find_groups(tree, below_);
    if (value_ == SplitValue::kHeight) find_heights(tree, heights_);
    values_.clear();
    for (Index node = 0; node < tree.root(); ++node) {
      // The two edges at the root of an unrooted tree are one.
      if (value_ == SplitValue::kLength) {
        values_[key_of(below_[node])] += tree.nodes()[node].length;
      } else {
        values_.try_emplace(key_of(below_[node]), heights_[node]);
      }
    }
  }

  RestrictedSplits splits_;
  std::span<const std::vector<TaxonId>> sides_;
  SplitValue value_;
  /// For each side, and for each node: the taxa that the tree has.
  std::vector<RestrictedSplits::Group> groups_;
  std::vector<RestrictedSplits::Group> below_;
  std::vector<double> heights_;
  boost::unordered_flat_map<Fingerprint, double, Fingerprint::Hash> values_;
};

}  // namespace

Matrix split_values(const TreeSet& trees, std::span<const Index> chosen,
                    std::span<const std::vector<TaxonId>> sides, bool rooted, SplitValue value,
                    const Context& context) {
  Matrix values(sides.size(), chosen.size());
  if (sides.empty()) return values;
  const std::vector<TaxonId> taxa =
      trees.all_have_same_taxa() ? trees[0].taxa() : commonest_taxa(trees);
  const auto read = [&](std::size_t begin, std::size_t end) {
    SplitReader reader(taxa, sides, rooted, value);
    for (std::size_t i = begin; i < end; ++i) {
      reader.assign(trees[chosen[i]]);
      for (std::size_t side = 0; side < sides.size(); ++side)
        values(side, i) = reader.value_of(side);
    }
  };
  parallel_blocks(context, chosen.size(), kTreesPerValueBlock, read);
  return values;
}

Matrix sketch_splits(const TreeSet& trees, std::span<const Index> chosen, bool rooted,
                     bool with_lengths, const Context& context) {
  constexpr std::size_t kRows = 64;
  Matrix sketches(kRows, chosen.size());
  const auto sketch = [&](std::size_t begin, std::size_t end) {
    std::vector<Fingerprint> below;
    for (std::size_t i = begin; i < end; ++i) {
      const std::span<const Node> nodes = trees[chosen[i]].nodes();
      below.assign(nodes.size(), {});
      for (std::size_t node = 0; node + 1 < nodes.size(); ++node) {
        if (nodes[node].is_leaf()) below[node] = Fingerprint::of_leaf(nodes[node].taxon);
        below[nodes[node].parent] += below[node];
      }
      // Unrooted, the two edges at a root of two children are one split. The last node is one.
      const bool skips_last = !rooted && !with_lengths && trees[chosen[i]].root_degree() == 2;
      for (std::size_t node = 0; node + (skips_last ? 2 : 1) < nodes.size(); ++node) {
        const Fingerprint split =
            rooted ? below[node] : std::min(below[node], below.back() - below[node]);
        const std::uint64_t hash = split.as_member().low;
        const double amount = with_lengths ? std::fmax(nodes[node].length, 0) : 1;
        sketches(hash % kRows, i) += hash / kRows % 2 == 0 ? amount : -amount;
      }
    }
  };
  parallel_blocks(context, chosen.size(), kTreesPerValueBlock, sketch);
  return sketches;
}

double extent_of(const Tree& tree, bool dated) {
  if (!dated) return total_length(tree);
  std::vector<double> heights;
  find_heights(tree, heights);
  return heights.back();
}

}  // namespace treeatlas
