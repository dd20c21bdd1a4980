#include "tree/branch_votes.hpp"

#include <algorithm>
#include <utility>

namespace treeatlas {

RestrictedSplits::RestrictedSplits(std::span<const TaxonId> taxa, bool rooted)
    : rooted_(rooted), counted_(taxa.empty() ? 0 : std::ranges::max(taxa) + 1) {
  for (const TaxonId taxon : taxa) counted_[taxon] = {Fingerprint::of_leaf(taxon), 1};
}

void RestrictedSplits::assign(const Tree& tree) {
  present_.assign(counted_.size(), {});
  for (const Node& node : tree.nodes()) {
    if (node.taxon < counted_.size()) present_[node.taxon] = counted_[node.taxon];
  }
  find_groups(tree, below_);
  all_ = below_.back() + (rooted_ ? Group{Fingerprint::of_leaf(kNone), 1} : Group{});
  sides_.clear();
  for (const Group& side : below_) {
    if (side.size > 1) sides_.insert(std::min(side.print, all_.print - side.print));
  }
}

RestrictedSplits::Group RestrictedSplits::group_of(std::span<const TaxonId> taxa) const {
  Group group;
  for (const TaxonId taxon : taxa) {
    if (taxon < present_.size()) group = group + present_[taxon];
  }
  return group;
}

bool RestrictedSplits::has(const Group& side) const {
  return side.size == 1 || side.size + 1 == all_.size ||
         sides_.contains(std::min(side.print, all_.print - side.print));
}

void RestrictedSplits::find_groups(const Tree& reference, std::vector<Group>& groups) const {
  const std::span<const Node> nodes = reference.nodes();
  groups.assign(nodes.size(), {});
  for (Index i = 0; i < nodes.size(); ++i) {
    if (nodes[i].taxon < present_.size()) groups[i] = present_[nodes[i].taxon];
    if (nodes[i].parent != kNone) groups[nodes[i].parent] = groups[nodes[i].parent] + groups[i];
  }
}

BranchPoll::BranchPoll(Tree reference)
    : reference_(std::move(reference)),
      degrees_(reference_.nodes().size()),
      first_child_(degrees_.size(), kNone),
      second_child_(first_child_) {
  for (Index i = reference_.root(); i-- > 0;) {
    const Index parent = reference_.nodes()[i].parent;
    ++degrees_[parent];
    second_child_[parent] = std::exchange(first_child_[parent], i);
  }
}

std::span<const BranchVote> BranchPoll::votes_of(const RestrictedSplits& tree) {
  tree.find_groups(reference_, groups_);
  occupied_.assign(groups_.size(), 0);
  for (Index i = 0; i < reference_.root(); ++i)
    occupied_[reference_.nodes()[i].parent] += groups_[i].size > 0 ? 1 : 0;
  votes_.clear();
  for (Index i = 0; i < reference_.root(); ++i) {
    if (tree.speaks_to(groups_[i])) votes_.push_back(vote_on(i, tree));
  }
  return votes_;
}

BranchVote BranchPoll::vote_on(Index node, const RestrictedSplits& tree) const {
  const Index parent = reference_.nodes()[node].parent;
  const Index sibling = first_child_[parent] != node ? first_child_[parent] : second_child_[parent];
  const bool has_edge_above = parent != reference_.root() || tree.rooted();
  // Unrooted, a root of two children is a point on the branch, whose far end is the sibling.
  const bool ends_at_sibling = !has_edge_above && degrees_[parent] == 2;
  const Index far_groups =
      ends_at_sibling ? degrees_[sibling] : degrees_[parent] - (has_edge_above ? 0 : 1);
  const Index far_occupied =
      ends_at_sibling ? occupied_[sibling]
                      : occupied_[parent] - (groups_[parent].size < tree.all().size ? 0 : 1);
  BranchVote vote{node, occupied_[node] >= 2 && far_occupied >= 2};
  if (tree.has(groups_[node])) {
    vote.choice = BranchVote::Choice::kBranch;
  } else if (vote.is_decisive && degrees_[node] == 2 && far_groups == 2) {
    const Index c = ends_at_sibling ? first_child_[sibling] : sibling;
    if (tree.has(groups_[first_child_[node]] + groups_[c]))
      vote.choice = BranchVote::Choice::kAWithC;
    if (tree.has(groups_[second_child_[node]] + groups_[c]))
      vote.choice = BranchVote::Choice::kBWithC;
  }
  return vote;
}

}  // namespace treeatlas
