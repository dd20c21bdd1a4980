#include "genealogy/fit.hpp"

#include <algorithm>

#include <cmath>

#include "tree/clade_counts.hpp"
#include "tree/clade_prints.hpp"
#include "tree/consensus.hpp"
#include "tree/leaf_paths.hpp"

namespace treeatlas {
namespace {

/// For each node but the root, a name for its clade, or for its split if the tree is unrooted.
std::vector<Fingerprint> names_of_edges(const Tree& tree) {
  std::vector<Fingerprint> below = clade_prints(tree);
  const Fingerprint all = below.back();
  below.pop_back();
  if (tree.is_rooted()) return below;
  for (Fingerprint& side : below) side = std::min(side, all - side);
  return below;
}

}  // namespace

AttesonCondition atteson_condition(const Tree& tree, const Matrix& distances) {
  const Clades clades = clades_of(tree, {.with_lengths = true});
  AttesonCondition condition;
  for (const double length : std::span(clades.lengths).subspan(clades.leaf_count()))
    condition.shortest_edge = std::fmin(condition.shortest_edge, length);
  if (clades.clades.empty()) return condition;
  LeafPaths<double> paths;
  paths.assign(clades, clades.lengths[clades.leaf_count() - 1],
               [&](Index node) { return clades.lengths[node]; });
  std::vector<double> row(distances.rows());
  for (Index leaf = 1; leaf < row.size(); ++leaf) {
    paths.write_path_lengths(leaf, row.data());
    for (Index other = 0; other < leaf; ++other)
      condition.largest_error =
          std::max(condition.largest_error, std::abs(row[other] - distances(leaf, other)));
  }
  return condition;
}

Tree with_support(const Tree& tree, std::span<const Tree> replicates) {
  const std::vector<Fingerprint> own = names_of_edges(tree);
  CladeMap<double> counts;
  for (const Fingerprint edge : own) counts[edge] = 0;
  for (const Tree& replicate : replicates) {
    for (const Fingerprint edge : names_of_edges(replicate)) {
      if (const auto found = counts.find(edge); found != counts.end()) ++found->second;
    }
  }
  std::vector<NodeNote> notes(tree.nodes().size());
  for (Index i = 0; i < tree.root(); ++i) {
    if (!tree.nodes()[i].is_leaf())
      notes[i].label = support_label(counts[own[i]] / static_cast<double>(replicates.size()));
  }
  return {{tree.nodes().begin(), tree.nodes().end()}, tree.is_rooted(), std::move(notes)};
}

}  // namespace treeatlas
