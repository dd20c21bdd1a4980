#include "tree/restriction.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "treeatlas/base/random.hpp"

namespace treeatlas {
namespace {

/// A sum as it is rounded, and exactly what the rounding lost (Knuth's two-sum).
std::pair<double, double> exact_sum(double a, double b) {
  const double sum = a + b;
  const double of_b = sum - a;
  return {sum, (a - (sum - of_b)) + (b - of_b)};
}

/// Makes one edge of the two at a root with two children, of which one is internal.
void merge_root_edges(std::vector<Node>& nodes) {
  const auto root = static_cast<Index>(nodes.size() - 1);
  const auto first = std::ranges::find(nodes, root, &Node::parent);
  const auto last = nodes.end() - 2;
  const auto [goes, stays] = last->is_leaf() ? std::pair(first, last) : std::pair(last, first);
  stays->length += goes->length;
  const auto gone = static_cast<Index>(goes - nodes.begin());
  nodes.erase(goes);
  for (Node& node : nodes) {
    if (node.parent == gone) node.parent = root;
    if (node.parent != kNone && node.parent > gone) --node.parent;
  }
}

}  // namespace

Restrictor::Restrictor(Tree tree)
    : tree_(std::move(tree)), node_of_(tree_.taxa().back() + 1), depths_(tree_.nodes().size()) {
  const std::span<const Node> nodes = tree_.nodes();
  const std::size_t edges = tree_.root();
  highest_.resize(edges * std::bit_width(edges));
  for (Index i = tree_.root(); i-- > 0;) {
    const Node& node = nodes[i];
    if (node.is_leaf()) node_of_[node.taxon] = i;
    const Depth& above = depths_[node.parent];
    const bool is_missing = std::isnan(node.length);
    const auto [sum, lost] = exact_sum(above.high, is_missing ? 0 : node.length);
    depths_[i] = {sum, above.low + lost, above.edges + 1, above.missing + (is_missing ? 1 : 0)};
    highest_[i] = node.parent;
  }
  for (std::size_t half = 1, row = 0; 2 * half <= edges; half *= 2, row += edges) {
    for (std::size_t i = 0; i + 2 * half <= edges; ++i)
      highest_[row + edges + i] = std::max(highest_[row + i], highest_[row + i + half]);
  }
}

Index Restrictor::ancestor(Index first, Index second) const {
  // The nodes from the first up to the second are all below it, and one is its child.
  const Index run = std::bit_floor(second - first);
  const std::size_t row = static_cast<std::size_t>(std::countr_zero(run)) * tree_.root();
  return std::max(highest_[row + first], highest_[row + second - run]);
}

std::vector<Index> Restrictor::kept_nodes(std::span<const TaxonId> taxa) const {
  std::vector<Index> kept;
  kept.reserve(2 * taxa.size());
  for (const TaxonId taxon : taxa) kept.push_back(node_of_[taxon]);
  std::ranges::sort(kept);
  for (std::size_t i = 1; i < taxa.size(); ++i) kept.push_back(ancestor(kept[i - 1], kept[i]));
  std::ranges::sort(kept);
  kept.erase(std::ranges::unique(kept).begin(), kept.end());
  return kept;
}

double Restrictor::length_between(Index node, Index above) const {
  if (tree_.nodes()[node].parent == above) return tree_.nodes()[node].length;
  const Depth& from = depths_[above];
  const Depth& to = depths_[node];
  if (to.missing > from.missing) return kNA;
  const auto [difference, lost] = exact_sum(to.high, -from.high);
  return difference + (lost + (to.low - from.low));
}

Tree Restrictor::restricted(std::span<const TaxonId> taxa, std::span<const TaxonId> labels) const {
  const std::vector<Index> kept = kept_nodes(taxa);
  const auto place_of = [&](Index node) {
    return static_cast<Index>(std::ranges::lower_bound(kept, node) - kept.begin());
  };
  std::vector<Node> nodes(kept.size());
  for (std::size_t i = 0; i < taxa.size(); ++i)
    nodes[place_of(node_of_[taxa[i]])].taxon = labels[i];
  // The next node in postorder is the parent, or below another of its children.
  for (std::size_t i = 0; i + 1 < kept.size(); ++i) {
    const Index above = ancestor(kept[i], kept[i + 1]);
    nodes[i].parent = place_of(above);
    nodes[i].length = length_between(kept[i], above);
  }
  if (!tree_.is_rooted() && taxa.size() > 2 &&
      std::ranges::count(nodes, kept.size() - 1, &Node::parent) == 2) {
    merge_root_edges(nodes);
  }
  return {std::move(nodes), tree_.is_rooted()};
}

std::size_t Restrictor::most_merged(std::span<const TaxonId> taxa, bool as_rooted) const {
  const std::vector<Index> kept = kept_nodes(taxa);
  Index most = 0;
  Index at_top = 0;
  std::size_t top_degree = 0;
  for (std::size_t i = 0; i + 1 < kept.size(); ++i) {
    const Index above = ancestor(kept[i], kept[i + 1]);
    const Index edges = depths_[kept[i]].edges - depths_[above].edges;
    most = std::max(most, edges);
    if (above != kept.back()) continue;
    at_top += edges;
    ++top_degree;
  }
  if (as_rooted || top_degree != 2) return most;
  const bool were_one_edge = kept.back() == tree_.root() && tree_.root_degree() == 2;
  return std::max(most, at_top - (were_one_edge ? 1 : 0));
}

double Subsets::possible(std::size_t count, std::size_t k) {
  double ways = 1;
  for (std::size_t i = 0; i < std::min(k, count - k); ++i)
    ways = ways * static_cast<double>(count - i) / static_cast<double>(i + 1);
  return ways;
}

Subsets Subsets::all(std::size_t count, std::size_t k) {
  Subsets subsets(k);
  std::vector<Index> set = all_indices(k);
  while (true) {
    subsets.positions_.insert(subsets.positions_.end(), set.begin(), set.end());
    std::size_t full = k;
    while (full > 0 && set[full - 1] == count - k + full - 1) --full;
    if (full == 0) return subsets;
    const std::span<Index> tail = std::span(set).subspan(full - 1);
    std::iota(tail.begin(), tail.end(), tail.front() + 1);
  }
}

Subsets Subsets::sampled(std::size_t count, std::size_t k, std::size_t draws, std::uint64_t seed) {
  Subsets subsets(k);
  std::vector<Index>& positions = subsets.positions_;
  positions.reserve(k * draws);
  for (std::size_t draw = 0; draw < draws; ++draw) {
    // Floyd's method, which takes k random numbers however large the count.
    RandomStream random(seed, draw);
    const auto start = std::ssize(positions);
    for (std::size_t top = count - k; top < count; ++top) {
      const auto drawn = static_cast<Index>(random.below(top + 1));
      const auto place = std::lower_bound(positions.begin() + start, positions.end(), drawn);
      if (place != positions.end() && *place == drawn) {
        positions.push_back(static_cast<Index>(top));
      } else {
        positions.insert(place, drawn);
      }
    }
  }
  return subsets;
}

Subsets Subsets::windows(std::size_t count, std::size_t k) {
  Subsets subsets(k);
  for (Index first = 0; first + k <= count; ++first) {
    for (Index i = 0; i < k; ++i) subsets.positions_.push_back(first + i);
  }
  return subsets;
}

}  // namespace treeatlas
