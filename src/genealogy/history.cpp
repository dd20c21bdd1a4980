#include "genealogy/history.hpp"

#include <algorithm>

namespace treeatlas {

History history_of(const Tree& tree) {
  const std::span<const Node> nodes = tree.nodes();
  struct Cluster {
    Index name = kNone;
    double height = 0;
    /// From its top up to the node that holds it.
    double length = 0;
  };
  std::vector<Cluster> below(nodes.size());
  History history;
  for (Index node = 0; node < tree.root(); ++node) {
    Cluster child = nodes[node].is_leaf() ? Cluster{nodes[node].taxon} : below[node];
    child.length = nodes[node].length;
    Cluster& joint = below[nodes[node].parent];
    if (joint.name != kNone) {
      child.height += std::exchange(child.length, 0);
      history.merges.push_back({joint.name, child.name, child.height});
      history.lengths.insert(history.lengths.end(), {joint.length, nodes[node].length});
    }
    joint = child;
  }
  return history;
}

Matrix path_lengths(const History& history) {
  const std::size_t leaves = history.merges.size() + 1;
  const Nesting nesting(history.merges);
  Matrix paths(leaves, leaves);
  std::vector<double> depths(leaves);
  for (std::size_t merge = 0; merge + 1 < leaves; ++merge) {
    for (const Index b : nesting.second(merge)) depths[b] += history.lengths[2 * merge + 1];
    for (const Index a : nesting.first(merge)) {
      const double depth = depths[a] += history.lengths[2 * merge];
      for (const Index b : nesting.second(merge)) paths(a, b) = paths(b, a) = depth + depths[b];
    }
  }
  return paths;
}

Nesting::Nesting(std::span<const Merge> merges) : order_(merges.size() + 1), runs_(merges.size()) {
  // For each cluster by name: going up, its size; coming down, where it begins.
  std::vector<Index> of(order_.size(), 1);
  for (std::size_t i = 0; i < merges.size(); ++i) {
    runs_[i] = {0, of[merges[i].first], of[merges[i].second]};
    of[merges[i].second] += of[merges[i].first];
  }
  std::ranges::fill(of, 0);
  for (std::size_t i = merges.size(); i-- > 0;) {
    runs_[i].begin = of[merges[i].first] = of[merges[i].second];
    of[merges[i].second] += runs_[i].first;
  }
  for (Index leaf = 0; leaf < order_.size(); ++leaf) order_[of[leaf]] = leaf;
}

std::vector<Index> Nesting::shared_with(std::span<const Merge> others) const {
  // Day (1985): a shared cluster is a run of this order. Each cluster here is the largest that
  // begins where it does, or the largest that ends where it does.
  struct Cluster {
    Index begin;
    Index end;
    Index size;
  };
  struct Place {
    /// The merges of the largest clusters that begin and that end here.
    Index from = kNone;
    Index upto = kNone;
  };
  std::vector<Cluster> clusters(order_.size());
  for (Index at = 0; at < order_.size(); ++at) clusters[order_[at]] = {at, at + 1, 1};
  std::vector<Place> places(order_.size() + 1);
  const auto end_of = [&](Index i) { return runs_[i].begin + runs_[i].first + runs_[i].second; };
  for (Index i = 0; i + 1 < runs_.size(); ++i)
    places[runs_[i].begin].from = places[end_of(i)].upto = i;
  std::vector<Index> shared;
  shared.reserve(others.size());
  for (const Merge& merge : others) {
    const Cluster gone = clusters[merge.first];
    auto& [begin, end, size] = clusters[merge.second];
    begin = std::min(begin, gone.begin);
    end = std::max(end, gone.end);
    size += gone.size;
    if (end - begin != size) continue;
    for (const Index i : {places[begin].from, places[end].upto}) {
      if (i == kNone || runs_[i].begin != begin || end_of(i) != end) continue;
      shared.push_back(i);
      break;
    }
  }
  return shared;
}

}  // namespace treeatlas
