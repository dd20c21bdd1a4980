#include "naive/branch_support.hpp"

#include <algorithm>

#include "naive/splits.hpp"

namespace treeatlas::naive {
namespace {

/// Appends those of the `taxa` that the tree has, and returns the new number.
std::size_t append_present(const Tree& tree, const std::vector<TaxonId>& taxa,
                           std::vector<TaxonId>& present) {
  for (const TaxonId taxon : taxa) {
    if (std::ranges::contains(tree.nodes(), taxon, &Node::taxon)) present.push_back(taxon);
  }
  return present.size();
}

}  // namespace

OnSplit on_split(const Tree& tree, const std::vector<TaxonId>& one,
                 const std::vector<TaxonId>& other) {
  std::vector<TaxonId> taxa;
  const std::size_t first = append_present(tree, one, taxa);
  const std::size_t all = append_present(tree, other, taxa);
  const std::size_t smaller = std::min(first, all - first);
  if (smaller < 2) return {};
  OnSplit found{.is_informative = true};
  std::size_t fewest = all;
  for (const auto& [side, length] : edges_of(tree, taxa, false).lengths) {
    std::array<std::size_t, 4> cells{};
    for (std::size_t leaf = 0; leaf < all; ++leaf)
      ++cells[(leaf < first ? 2 : 0) + (side[leaf] ? 1 : 0)];
    fewest = std::min({fewest, cells[0] + cells[3], cells[1] + cells[2]});
    found.contradicts = found.contradicts || std::ranges::min(cells) > 0;
  }
  found.has = fewest == 0;
  found.transfer = 1 - static_cast<double>(fewest) / static_cast<double>(smaller - 1);
  return found;
}

std::array<double, 3> quartet_shares(const Tree& tree,
                                     const std::array<std::vector<TaxonId>, 4>& groups) {
  std::vector<TaxonId> taxa;
  std::array<std::size_t, 4> ends{};
  for (std::size_t i = 0; i < 4; ++i) ends[i] = append_present(tree, groups[i], taxa);
  if (ends[0] == 0 || std::ranges::adjacent_find(ends) != ends.end()) return {kNA, kNA, kNA};
  const std::vector<Side> splits = edges_of(tree, taxa, false).splits();
  const auto parts = [&](std::size_t w, std::size_t x, std::size_t y, std::size_t z) {
    const auto does = [&](const Side& s) { return s[w] == s[x] && s[y] == s[z] && s[w] != s[y]; };
    return std::ranges::any_of(splits, does) ? 1 : 0;
  };
  std::array<double, 3> shares{};
  double quartets = 0;
  for (std::size_t a = 0; a < ends[0]; ++a) {
    for (std::size_t b = ends[0]; b < ends[1]; ++b) {
      for (std::size_t c = ends[1]; c < ends[2]; ++c) {
        for (std::size_t d = ends[2]; d < ends[3]; ++d) {
          shares[0] += parts(a, b, c, d);
          shares[1] += parts(a, c, b, d);
          shares[2] += parts(b, c, a, d);
          ++quartets;
        }
      }
    }
  }
  for (double& share : shares) share /= quartets;
  return shares;
}

}  // namespace treeatlas::naive
