#include <numeric>
#include <utility>

#include "bhv/mean.hpp"
#include "tree/from_splits.hpp"

namespace treeatlas::bhv {

Sample::Sample(std::vector<Clades> trees, const Context& context)
    : trees_(std::move(trees)), splits_(trees_, context), leaves_(splits_.size()) {
  for (std::size_t tree = 0; tree < trees_.size(); ++tree) {
    const std::span<const SplitId> ids = splits_.of(tree);
    for (std::size_t i = 0; i < ids.size(); ++i)
      leaves_[ids[i]] = trees_[tree].leaves_of(trees_[tree].clades[i]);
  }
}

double Point::total() const {
  double sum = std::accumulate(pendants.begin(), pendants.end(), 0.0);
  for (const Edge& edge : edges) sum += edge.length;
  return sum;
}

void Point::scale(double factor) {
  for (double& length : pendants) length *= factor;
  for (Edge& edge : edges) edge.length *= factor;
}

Tree Point::to_tree(std::span<const TaxonId> taxa, bool rooted) const {
  std::vector<SplitEdge> splits;
  for (const Edge& edge : edges) splits.push_back({edge.leaves, edge.length});
  return tree_from_splits(std::move(splits), taxa, pendants, rooted);
}

Clades Point::to_clades() const {
  return clades_of(to_tree(all_indices(pendants.size()), false), {.with_lengths = true});
}

}  // namespace treeatlas::bhv
