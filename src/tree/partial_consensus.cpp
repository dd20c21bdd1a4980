#include "partial_consensus.hpp"

#include <vector>

#include "partial_splits.hpp"

namespace treeatlas {

Tree partial_consensus(const TreeSet& trees, const ConsensusOptions& options) {
  TaxonRows rows(trees, options.rooted);
  PathSums paths(rows.size());
  for (std::size_t i = 0; i < trees.size(); ++i) {
    if (rows.restrict(trees[i])) paths.add(rows, trees.info(i).weight);
  }
  const Tree candidate = paths.joined(options.rooted);
  std::vector<Votes> votes(candidate.nodes().size());
  for (std::size_t i = 0; i < trees.size(); ++i) {
    if (rows.restrict(trees[i])) vote({&candidate, 1}, rows, trees.info(i).weight, {&votes, 1});
  }
  std::vector<TaxonId> taxa = rows.taxa();
  std::vector<Node> nodes(candidate.nodes().begin(), candidate.nodes().end());
  std::vector<NodeNote> notes(nodes.size());
  std::vector<bool> goes(nodes.size());
  taxa.push_back(kNone);
  for (Index i = 0; i < nodes.size(); ++i) {
    nodes[i].length = kNA;
    if (nodes[i].is_leaf()) {
      nodes[i].taxon = taxa[nodes[i].taxon];
    } else if (is_kept(votes[i].agreeing, votes[i].informative, options)) {
      notes[i].label = support_label(votes[i].agreeing / votes[i].informative);
    } else {
      goes[i] = true;
    }
  }
  return contract_edges(std::move(nodes), goes, options.rooted, std::move(notes));
}

}  // namespace treeatlas
