#include "tree/partial_consensus.hpp"

#include <algorithm>
#include <vector>

#include "tree/place_taxa.hpp"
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

Tree partial_consensus(const TreeSet& trees, const ConsensusOptions& options,
                       const Context& context) {
  TaxonRows rows(trees, options.rooted);
  PathSums paths(rows.size());
  for (std::size_t i = 0; i < trees.size(); ++i) {
    if (rows.restrict(trees[i])) paths.add(rows, trees.info(i).weight);
  }
  // Where a branch goes, the groups around its neighbours change, so those are voted on again. The
  // labels are then true of the tree as it is written.
  for (Tree tree = candidate_tree(trees, rows, paths, context);;) {
    const std::vector<Votes> votes = decisive_votes(tree, trees, options.rooted);
    std::vector<Node> nodes(tree.nodes().begin(), tree.nodes().end());
    std::vector<NodeNote> notes(nodes.size());
    std::vector<bool> goes(nodes.size());
    for (Index i = 0; i < nodes.size(); ++i) {
      nodes[i].length = kNA;
      if (nodes[i].is_leaf() || i == tree.root()) continue;
      goes[i] = !is_kept(votes[i].agreeing, votes[i].informative, options);
      if (!goes[i]) notes[i] = note_of_votes(votes[i], options.annotated);
    }
    tree = contract_edges(std::move(nodes), goes, options.rooted, std::move(notes));
    if (tree.nodes().size() == goes.size()) return tree;
  }
}

}  // namespace treeatlas
