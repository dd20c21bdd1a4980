#include "naive/sequences.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace treeatlas::naive {

LeafPath leaf_path(const Tree& tree, TaxonId from, TaxonId to) {
  const std::span<const Node> nodes = tree.nodes();
  const auto node_of = [&](TaxonId taxon) {
    return static_cast<Index>(std::ranges::find(nodes, taxon, &Node::taxon) - nodes.begin());
  };
  LeafPath path{.edges = 1, .most_edges = 1};
  std::vector<Index> passed;
  for (Index a = node_of(from), b = node_of(to); a != b;) {
    Index& lower = a < b ? a : b;
    path.length += nodes[lower].length;
    lower = nodes[lower].parent;
    if (!std::ranges::contains(passed, lower)) passed.push_back(lower);
  }
  for (const Index node : passed) {
    const auto degree = static_cast<int>(std::ranges::count(nodes, node, &Node::parent)) +
                        (node == tree.root() ? 0 : 1);
    path.edges += degree > 2 ? 1 : 0;
    path.most_edges += degree - 2;
  }
  return path;
}

double displacement(const TreeSet& trees, std::size_t tree, TaxonId taxon) {
  std::vector<double> departures;
  for (const TaxonId other : trees[tree].taxa()) {
    if (other == taxon) continue;
    double sum = 0;
    double count = 0;
    for (const Tree& each : trees.trees()) {
      if (!std::ranges::contains(each.taxa(), taxon) || !std::ranges::contains(each.taxa(), other))
        continue;
      const LeafPath path = leaf_path(each, taxon, other);
      sum += std::log(path.edges * path.most_edges) / 2;
      ++count;
    }
    const LeafPath own = leaf_path(trees[tree], taxon, other);
    departures.push_back(std::clamp(sum / count, std::log(own.edges), std::log(own.most_edges)) -
                         sum / count);
  }
  const auto size = static_cast<double>(departures.size());
  const double mean = std::ranges::fold_left(departures, 0.0, std::plus()) / size;
  double squares = 0;
  for (const double departure : departures) squares += (departure - mean) * (departure - mean);
  return std::sqrt(squares / size);
}

}  // namespace treeatlas::naive
