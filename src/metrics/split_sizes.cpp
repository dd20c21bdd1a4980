// Smith (2022): a pair of leaves has the size of the smallest side of a split that holds both, or
// n - 1 if none does. That is n less the largest branch that hangs off the path between them.

#include <array>

#include "metrics/leaf_pair_distance.hpp"

namespace treeatlas {
namespace {

/// The sizes of a clade's three largest children.
struct LargestChildren {
  void add(Index size) {
    for (Index& kept : sizes) {
      if (size > kept) std::swap(size, kept);
    }
  }
  /// The largest once a child of `size` is set aside.
  LargestChildren without(Index size) const {
    if (size == sizes[0]) return {{sizes[1], sizes[2], 0}};
    return size == sizes[1] ? LargestChildren{{sizes[0], sizes[2], 0}} : *this;
  }

  std::array<Index, 3> sizes{};
};

template <typename T>
class SplitSizes {
 public:
  explicit SplitSizes(const MetricOptions& /*options*/) {}

  void assign(const Clades& tree) {
    tree_ = &tree;
    leaves_ = tree.leaf_count();
    // The top clade, or the other leaf of two, is the anchor's child.
    parents_.assign(leaves_ + tree.clades.size(), leaves_ - 1);
    siblings_.assign(parents_.size(), 1);
    hanging_.resize(parents_.size());
    largest_.assign(tree.clades.size(), {});
    for (Index i = 0; i < tree.clades.size(); ++i) {
      for (const Index child : tree.children_of(tree.clades[i])) largest_[i].add(size_of(child));
      for (const Index child : tree.children_of(tree.clades[i])) {
        parents_[child] = leaves_ + i;
        siblings_[child] = largest_[i].without(size_of(child)).sizes[0];
      }
    }
  }

  void write_row(Index leaf, T* out) {
    // A path that turns down at an ancestor passes the branch above it and its other children...
    const Index anchor = leaves_ - 1;
    beside_.assign(siblings_.begin(), siblings_.end());
    Index passed = 1;
    for (Index node = leaf; node != anchor && parents_[node] != anchor; node = parents_[node]) {
      const Clade& ancestor = tree_->clades[parents_[node] - leaves_];
      const LargestChildren others = largest_[parents_[node] - leaves_].without(size_of(node));
      for (const Index child : tree_->children_of(ancestor)) {
        beside_[child] =
            std::max({passed, leaves_ - ancestor.size(), others.without(size_of(child)).sizes[0]});
      }
      beside_[node] = 0;
      passed = std::max(passed, siblings_[node]);
    }
    // ... and then the siblings of each node on its way down.
    hanging_[anchor] = 0;
    for (std::size_t node = parents_.size(); node-- > leaves_;) {
      hanging_[node] = std::max(hanging_[parents_[node]], beside_[node]);
    }
    for (Index other = 0; other < leaf; ++other) {
      out[other] = static_cast<T>(leaves_ - std::max(hanging_[parents_[other]], beside_[other]));
    }
  }

 private:
  Index size_of(Index node) const {
    return node < leaves_ ? 1 : tree_->clades[node - leaves_].size();
  }

  const Clades* tree_ = nullptr;
  Index leaves_ = 0;
  std::vector<Index> parents_;
  /// For each node, the size of its largest sibling.
  std::vector<Index> siblings_;
  std::vector<LargestChildren> largest_;
  /// For the row in hand, the largest branch passed in the step to each node, and so far.
  std::vector<Index> beside_;
  std::vector<Index> hanging_;
};

}  // namespace

std::unique_ptr<Distances> prepare_sv(const TreeSet& trees, const MetricOptions& options,
                                      const Context& context) {
  return prepare_leaf_pairs<SplitSizes>(trees, options, most_leaves(trees), context);
}

}  // namespace treeatlas
