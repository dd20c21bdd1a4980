#include "tree/split_values.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>
#include <optional>

#include "tree/clade_prints.hpp"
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

  /// Says which taxa the next trees have, by one of them.
  void take_taxa_of(const Tree& tree) {
    splits_.assign(tree);
    slot_of_key_.clear();
    slots_.clear();
    for (const std::vector<TaxonId>& side : sides_) {
      const RestrictedSplits::Group group = splits_.group_of(side);
      const bool is_spoken_to = side.size() == 1 ? group.size == 1 : splits_.speaks_to(group);
      // Sides that differ only in missing taxa share a slot.
      const auto next = static_cast<Index>(slot_of_key_.size());
      slots_.push_back(is_spoken_to ? slot_of_key_.try_emplace(key_of(group), next).first->second
                                    : kNone);
    }
  }

  void read(const Tree& tree) {
    splits_.find_groups(tree, below_);
    if (value_ == SplitValue::kHeight) find_heights(tree, heights_);
    values_.assign(slot_of_key_.size(), std::nullopt);
    for (Index node = 0; node < tree.root(); ++node) {
      const auto slot = slot_of_key_.find(key_of(below_[node]));
      if (slot == slot_of_key_.end()) continue;
      std::optional<double>& value = values_[slot->second];
      if (value_ == SplitValue::kLength) {
        // The two edges at the root of an unrooted tree are one.
        value = value.value_or(0) + tree.nodes()[node].length;
      } else if (!value) {
        value = value_ == SplitValue::kHeight ? heights_[node] : 1;
      }
    }
  }

  double value_of(std::size_t side) const {
    if (slots_[side] == kNone) return kNA;
    return values_[slots_[side]].value_or(value_ == SplitValue::kPresence ? 0 : kNA);
  }

 private:
  Fingerprint key_of(const RestrictedSplits::Group& side) const {
    return std::min(side.print, splits_.all().print - side.print);
  }

  RestrictedSplits splits_;
  std::span<const std::vector<TaxonId>> sides_;
  SplitValue value_;
  /// Each side's place in `values_`, or `kNone` if the trees cannot speak to it.
  std::vector<Index> slots_;
  boost::unordered_flat_map<Fingerprint, Index, Fingerprint::Hash> slot_of_key_;
  std::vector<std::optional<double>> values_;
  std::vector<RestrictedSplits::Group> below_;
  std::vector<double> heights_;
};

}  // namespace

Matrix split_values(const TreeSet& trees, std::span<const Index> chosen,
                    std::span<const std::vector<TaxonId>> sides, bool rooted, SplitValue value,
                    const Context& context) {
  Matrix values(sides.size(), chosen.size());
  if (sides.empty()) return values;
  const bool have_same_taxa = trees.all_have_same_taxa();
  const std::vector<TaxonId> taxa = have_same_taxa ? trees[0].taxa() : commonest_taxa(trees);
  const auto read = [&](std::size_t begin, std::size_t end) {
    SplitReader reader(taxa, sides, rooted, value);
    for (std::size_t i = begin; i < end; ++i) {
      if (i == begin || !have_same_taxa) reader.take_taxa_of(trees[chosen[i]]);
      reader.read(trees[chosen[i]]);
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
      find_clade_prints(trees[chosen[i]], Fingerprint::of_leaf, below);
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
