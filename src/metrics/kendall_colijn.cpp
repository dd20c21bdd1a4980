// Kendall & Colijn (2016): a pair of leaves has the distance from the root to their common
// ancestor, and each leaf has its own edge, for which its pair with the root stands here. An edge
// counts 1 - lambda, plus lambda times its length.

#include "metrics/leaf_pair_distance.hpp"
#include "tree/leaf_paths.hpp"

namespace treeatlas {
namespace {

template <typename T>
class AncestorDepths {
 public:
  explicit AncestorDepths(const MetricOptions& options) : lambda_(options.lambda) {}

  void assign(const Clades& tree) {
    tree_ = &tree;
    paths_.assign(tree, 0, [&](Index node) { return edge(node); });
  }

  void write_row(Index leaf, T* out) {
    if (leaf + 1 < tree_->leaf_count()) {
      paths_.for_each_lower(leaf, [out](Index other, T fork) { out[other] = fork; });
    } else {
      for (Index other = 0; other < leaf; ++other) out[other] = edge(other);
    }
  }

 private:
  T edge(Index node) const {
    return lambda_ == 0 ? T{1} : static_cast<T>(1 - lambda_ + lambda_ * tree_->lengths[node]);
  }

  double lambda_;
  const Clades* tree_ = nullptr;
  LeafPaths<T> paths_;
};

}  // namespace

std::unique_ptr<Distances> prepare_kc(const TreeSet& trees, const MetricOptions& options,
                                      const Context& context) {
  return prepare_leaf_pairs<AncestorDepths>(trees, options, longest_path(trees), context);
}

}  // namespace treeatlas
