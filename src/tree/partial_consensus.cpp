#include "tree/partial_consensus.hpp"

#include <algorithm>
#include <vector>

#include "tree/partial_splits.hpp"
#include "tree/quartet_median.hpp"
#include "treeatlas/tree/tree.hpp"

namespace treeatlas {
namespace {

std::vector<Votes> decisive_votes(const Tree& reference, const TreeSet& trees, bool rooted) {
  RestrictedSplits splits(reference.taxa(), rooted);
  BranchPoll poll(reference);
  std::vector<Votes> votes(reference.nodes().size());
  for (std::size_t i = 0; i < trees.size(); ++i) {
    if (trees.info(i).weight == 0) continue;
    splits.assign(trees[i]);
    for (const BranchVote& vote : poll.votes_of(splits)) {
      if (vote.is_decisive) votes[vote.node].add(vote, trees.info(i).weight);
    }
  }
  return votes;
}

NodeNote note_of_votes(const Votes& votes, bool annotated) {
  AnnotationWriter out;
  if (annotated) {
    out.number("posterior", votes.agreeing / votes.informative);
    out.number("decisive", static_cast<double>(votes.trees));
  }
  return {support_label(votes.agreeing / votes.informative), {}, out.comment()};
}

}  // namespace

Tree with_decisive_shares(const Tree& tree, const TreeSet& trees, bool annotated) {
  const std::vector<Votes> votes = decisive_votes(tree, trees, tree.is_rooted());
  std::vector<NodeNote> notes(votes.size());
  for (Index i = 0; i < tree.root(); ++i) {
    if (votes[i].trees > 0) notes[i] = note_of_votes(votes[i], annotated);
  }
  return {{tree.nodes().begin(), tree.nodes().end()}, tree.is_rooted(), std::move(notes)};
}

Tree partial_consensus(const TreeSet& trees, const ConsensusOptions& options,
                       const Context& context) {
  const TreeSet cut = cut_down_to(trees, commonest_taxa(trees));
  // Branches that only a minority has are close calls, which a rough median would decide by chance.
  Tree tree = options.threshold < 0.5 ? quartet_median(cut, {options.rooted}, context).tree
                                      : rough_quartet_median(cut, {options.rooted}, context);
  // Where a branch goes, the groups around its neighbours change, so those are voted on again. The
  // labels are then true of the tree as it is written.
  while (true) {
    const std::vector<Votes> votes = decisive_votes(tree, cut, options.rooted);
    std::vector<Node> nodes(tree.nodes().begin(), tree.nodes().end());
    std::vector<NodeNote> notes(nodes.size());
    std::vector<bool> goes(nodes.size());
    for (Index i = 0; i < tree.root(); ++i) {
      if (nodes[i].is_leaf()) continue;
      goes[i] = !is_kept(votes[i].agreeing, votes[i].informative, options);
      if (!goes[i]) notes[i] = note_of_votes(votes[i], options.annotated);
    }
    tree = contract_edges(std::move(nodes), goes, options.rooted, std::move(notes));
    if (tree.nodes().size() == goes.size()) return tree;
  }
}

}  // namespace treeatlas
