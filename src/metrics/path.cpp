// Steel & Penny (1993): a pair of leaves has the number of edges between them, or their summed
// lengths.

#include "metrics/leaf_pair_distance.hpp"
#include "tree/leaf_paths.hpp"

namespace treeatlas {
namespace {

template <typename T>
class PathLengths {
 public:
  explicit PathLengths(const MetricOptions& /*options*/) {}

  void assign(const Clades& tree) {
    const auto edge = [&](Index node) {
      return tree.lengths.empty() ? T{1} : static_cast<T>(tree.lengths[node]);
    };
    paths_.assign(tree, edge(tree.leaf_count() - 1), edge);
  }
  void write_row(Index leaf, T* out) { paths_.write_path_lengths(leaf, out); }

 private:
  LeafPaths<T> paths_;
};

}  // namespace

std::unique_ptr<Distances> prepare_path(const TreeSet& trees, const MetricOptions& options,
                                        const Context& context) {
  return prepare_leaf_pairs<PathLengths>(trees, options, longest_path(trees), context);
}

}  // namespace treeatlas
