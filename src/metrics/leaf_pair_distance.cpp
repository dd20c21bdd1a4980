#include "metrics/leaf_pair_distance.hpp"

namespace treeatlas {

void cut_into_pieces(Index leaves, std::size_t lanes, std::vector<LeafPiece>& pieces) {
  // With its last row, a piece is then about what the kernel takes at a time.
  const std::size_t enough = 56 * lanes;
  pieces.clear();
  for (LeafPiece piece{0, 0, 0, 0}; piece.end < leaves;) {
    piece = {piece.end, piece.end, piece.offset + piece.length, 0};
    while (piece.end < leaves && piece.length < enough) piece.length += piece.end++;
    piece.length = std::max(lanes, (piece.length + lanes - 1) / lanes * lanes);
    pieces.push_back(piece);
  }
}

std::size_t longest_path(const TreeSet& trees) {
  const Index leaves = most_leaves(trees);
  if (leaves <= kLargestCountDifference / 2) return leaves;
  Index deepest = 0;
  std::vector<Index> depths;
  for (const Tree& tree : trees.trees()) {
    depths.assign(tree.nodes().size(), 1);
    for (Index node = tree.root(); node-- > 0;) depths[node] += depths[tree.nodes()[node].parent];
    deepest = std::max(deepest, std::ranges::max(depths));
  }
  return std::min(leaves, 2 * deepest);
}

}  // namespace treeatlas
