#pragma once

#include <boost/unordered/unordered_flat_set.hpp>
#include <vector>

#include "tree/fingerprint.hpp"
#include "tree/gene_quartets.hpp"

namespace treeatlas {

/// The inner nodes of some binary trees on the same taxa. A tree's quartet score is a sum over its
/// nodes, so the best tree that can be put together from them is found exactly (Bryant & Steel
/// 2001). It may join the best part of one tree to the best part of another.
class ForkPool {
 public:
  /// The `genes` and the `context` must outlive it.
  ForkPool(const GeneQuartets& genes, const Context& context)
      : genes_(&genes), context_(&context) {}

  /// Takes an unrooted binary tree on the taxa 0, 1... of which there are four or more.
  void add(const Tree& tree);

  struct Best {
    Tree tree;
    double score = 0;
  };
  Best best() const;

 private:
  /// A node, when the tree hangs from taxon 0.
  struct Fork {
    Fingerprint clade;
    Fingerprint left;
    Index size = 0;
    /// Half of the genes' quartets that meet here, as each meets at two nodes.
    double score = 0;
  };

  const GeneQuartets* genes_;
  const Context* context_;
  /// From the smallest clade up.
  std::vector<Fork> forks_;
  boost::unordered_flat_set<Fingerprint, Fingerprint::Hash> seen_;
};

}  // namespace treeatlas
