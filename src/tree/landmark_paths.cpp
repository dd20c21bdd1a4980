#include "tree/landmark_paths.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "treeatlas/base/random.hpp"

namespace treeatlas {

std::vector<TaxonId> choose_landmark_taxa(const TreeSet& trees) {
  // The least of exponential draws, each divided by its weight, are a weighted sample. The
  // best sampled taxa alone could all be of one clade, and would say little about the others.
  const std::vector<std::size_t> counts = trees.taxon_counts();
  std::vector<std::pair<double, TaxonId>> draws;
  for (TaxonId taxon = 0; taxon < counts.size(); ++taxon) {
    if (counts[taxon] == 0) continue;
    std::uint64_t bits = 0;
    for (const char c : trees.taxa().name(taxon))
      bits = mix_bits(bits + static_cast<unsigned char>(c));
    const double uniform = (static_cast<double>(bits >> 12U) + 0.5) * 0x1p-52;
    draws.emplace_back(-std::log(uniform) / std::pow(static_cast<double>(counts[taxon]), 2), taxon);
  }
  std::ranges::sort(draws);
  std::vector<TaxonId> landmarks(std::min(draws.size(), kMostLandmarkTaxa));
  for (std::size_t i = 0; i < landmarks.size(); ++i) landmarks[i] = draws[i].second;
  return landmarks;
}

LandmarkPaths::LandmarkPaths(std::span<const TaxonId> landmarks, std::size_t taxa)
    : landmarks_(landmarks), is_landmark_(taxa), leaf_of_(taxa, kNone) {
  for (const TaxonId taxon : landmarks) is_landmark_[taxon] = true;
}

void LandmarkPaths::number_leaves(const Tree& tree) {
  for (const TaxonId taxon : taxa_) leaf_of_[taxon] = kNone;
  taxa_.clear();
  landmark_of_row_.clear();
  for (const Node& node : tree.nodes()) {
    if (!node.is_leaf()) continue;
    leaf_of_[node.taxon] = static_cast<Index>(taxa_.size());
    if (!is_landmark_[node.taxon]) taxa_.push_back(node.taxon);
  }
  for (Index landmark = 0; landmark < landmarks_.size(); ++landmark) {
    const TaxonId taxon = landmarks_[landmark];
    if (leaf_of_[taxon] == kNone) continue;
    leaf_of_[taxon] = static_cast<Index>(taxa_.size());
    taxa_.push_back(taxon);
    landmark_of_row_.push_back(landmark);
  }
}

template <typename T>
void LandmarkPaths::fill_rows(LeafPaths<T>& paths, std::vector<T>& values) const {
  const std::size_t leaves = taxa_.size();
  values.resize(rows() * leaves);
  for (std::size_t row = 0; row < rows(); ++row) {
    const std::size_t leaf = leaf_of_row(row);
    T* const own = &values[row * leaves];
    paths.write_path_lengths(static_cast<Index>(leaf), own);
    own[leaf] = 0;
    for (std::size_t above = 0; above < row; ++above)
      values[above * leaves + leaf] = own[leaf_of_row(above)];
  }
}

/// A path through a node of k edges could gain k - 3. It enters and leaves by one edge each, so in
/// halves of an edge each of those bears that number once.
void LandmarkPaths::find_most_edges() {
  const Index leaves = clades_.leaf_count();
  std::vector<std::int32_t> halves(leaves + clades_.clades.size(), 2);
  for (std::size_t i = 0; i < clades_.clades.size(); ++i) {
    const std::span<const Index> children = clades_.children_of(clades_.clades[i]);
    const auto gain = static_cast<std::int32_t>(children.size()) - 2;
    halves[leaves + i] += gain;
    for (const Index child : children) halves[child] += gain;
  }
  counted_.assign(clades_, halves.back(), [&](Index node) { return halves[node]; });
  fill_rows(counted_, most_edges_);
  for (std::int32_t& edges : most_edges_) edges /= 2;
}

void LandmarkPaths::assign(const Tree& tree, bool with_lengths) {
  number_leaves(tree);
  const auto leaves = static_cast<Index>(taxa_.size());
  CladeBuilder({.with_lengths = with_lengths}).build(tree, leaf_of_, leaves, clades_);
  counted_.assign(clades_, 1, [](Index) { return 1; });
  fill_rows(counted_, edges_);
  is_binary_ = clades_.split_count() + 3 == leaves;
  if (!is_binary_) find_most_edges();
  if (!with_lengths) return;
  const auto length = [&](Index node) { return std::max(clades_.lengths[node], 0.0); };
  measured_.assign(clades_, length(leaves - 1), length);
  fill_rows(measured_, lengths_);
}

}  // namespace treeatlas
