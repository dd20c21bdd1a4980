#include "naive/rogues.hpp"

#include <cmath>

#include "naive/splits.hpp"

namespace treeatlas::naive {
namespace {

double count_of_rooted_trees(std::size_t leaves) {
  double trees = 1;
  for (std::size_t k = 2; k <= leaves; ++k) trees *= static_cast<double>(2 * k - 3);
  return trees;
}

double share_of_weight(const TreeSet& trees, std::size_t tree) {
  double total = 0;
  for (std::size_t i = 0; i < trees.size(); ++i) total += trees.info(i).weight;
  return trees.info(tree).weight / total;
}

}  // namespace

double consensus_score(const TreeSet& trees, const std::vector<TaxonId>& kept, RogueScore score,
                       bool rooted) {
  std::map<Side, double> shares;
  for (std::size_t i = 0; i < trees.size(); ++i) {
    const double share = share_of_weight(trees, i);
    for (const Side& side : edges_of(trees[i], kept, rooted).splits()) shares[side] += share;
  }
  double sum = 0;
  for (const auto& [side, p] : shares) {
    if (p < 0.5 + 1e-9) continue;
    if (score == RogueScore::kRbic) {
      sum += p / static_cast<double>(trees[0].leaf_count() - (rooted ? 2 : 3));
      continue;
    }
    const double all = count_of_rooted_trees(side.size() - 1);
    const double with =
        count_of_rooted_trees(count(side)) * count_of_rooted_trees(side.size() - count(side));
    sum += std::log2(all) + p * std::log2(p / with);
    if (p < 1) sum += (1 - p) * std::log2((1 - p) / (all - with));
  }
  return sum;
}

std::map<std::set<TaxonId>, double> edges_joined(const TreeSet& trees, std::vector<TaxonId> kept,
                                                 TaxonId rogue, bool rooted) {
  kept.insert(kept.begin(), rogue);
  std::map<std::set<TaxonId>, double> shares;
  for (std::size_t i = 0; i < trees.size(); ++i) {
    // The rogue is on an edge if the tree has that split with the rogue on either side.
    const Edges edges = edges_of(trees[i], kept, rooted);
    std::map<std::set<TaxonId>, int> times;
    for (const auto& [side, length] : edges.lengths) {
      for (const bool wanted : {false, true}) {
        std::set<TaxonId> taxa;
        for (std::size_t leaf = 1; leaf < side.size(); ++leaf) {
          if (side[leaf] == wanted) taxa.insert(leaf < kept.size() ? kept[leaf] : kNone);
        }
        if (++times[taxa] == 2) shares[taxa] += share_of_weight(trees, i);
      }
    }
  }
  return shares;
}

}  // namespace treeatlas::naive
