#include "tree/leaf_numbering.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace treeatlas {

ReferenceNumbering::ReferenceNumbering(const ReferenceBranches& reference, std::size_t taxa)
    : reference_(&reference),
      place_of_(std::max<std::size_t>(taxa, std::ranges::max(reference.leaves) + 1), kNone),
      leaf_of_(place_of_) {
  for (Index place = 0; place < reference.leaves.size(); ++place)
    place_of_[reference.leaves[place]] = place;
}

void ReferenceNumbering::assign(const Tree& tree) {
  const std::vector<TaxonId>& taxa = reference_->leaves;
  before_.assign(taxa.size() + 1, 0);
  for (const Node& node : tree.nodes()) {
    if (node.is_leaf() && place_of_[node.taxon] != kNone) ++before_[place_of_[node.taxon] + 1];
  }
  Index most_tips = 0;
  for (Index place = 0; place < taxa.size(); ++place) {
    most_tips = std::max(most_tips, before_[place + 1]);
    leaf_of_[taxa[place]] = before_[place + 1] > 0 ? before_[place] : kNone;
    before_[place + 1] += before_[place];
  }
  weights_.clear();
  for (Index place = 0; place < taxa.size() && most_tips > 1; ++place) {
    const Index tips = before_[place + 1] - before_[place];
    if (tips > 0) weights_.insert(weights_.end(), tips, 1.0 / tips);
  }
}

void ReferenceNumbering::build_clades(const Tree& tree, Clades& out) {
  if (weights_.empty()) return builder_.build(tree, leaf_of_, size(), out);
  std::vector<Node> nodes(std::from_range, tree.nodes());
  std::vector<Index> next = leaf_of_;
  for (Node& node : nodes) {
    if (node.is_leaf()) node.taxon = next[node.taxon] == kNone ? kNone : next[node.taxon]++;
  }
  builder_.build(Tree(std::move(nodes), false), all_indices(size()), size(), out);
}

std::optional<ReferenceNumbering::Around> ReferenceNumbering::around(
    const std::array<LeafRun, 4>& groups) const {
  if (size() == 0) return std::nullopt;
  // Each group's first leaf, with the group.
  std::array<std::pair<Index, Index>, 4> starts;
  for (Index group = 0; group < 4; ++group) {
    const Index first = before_[groups[group].first];
    starts[group] = {first == size() ? 0 : first, group};
  }
  std::ranges::sort(starts);
  Around found;
  for (Index run = 0; run < 4; ++run) found.runs.cuts[run] = starts[run].first;
  // A group without a leaf starts where the next one does.
  if (std::ranges::adjacent_find(found.runs.cuts) != found.runs.cuts.end()) return std::nullopt;
  for (Index k = 0; k < 3; ++k) {
    // With A to D numbered 0 to 3, the two pairs of an arrangement have the same exclusive or.
    found.arrangements[k] = (starts[k].second ^ starts[3].second) - 1;
    if (found.arrangements[k] == 0) found.runs.own = k;
  }
  return found;
}

FourRuns ReferenceNumbering::beside(LeafRun below) const {
  Index first = before_[below.first];
  Index end = before_[below.first + below.size];
  // The runs are to be of the side without the anchor, which is the last leaf.
  if (end == size()) end = std::exchange(first, 0);
  return {{first, end, end, end}, 2};
}

}  // namespace treeatlas
