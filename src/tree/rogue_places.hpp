#pragma once

#include <span>
#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// A part of the consensus, and how often a rogue joins it.
struct RoguePlace {
  Index node = 0;
  /// The edge above the node, and not the node itself. Above a root, the rogue is outside all.
  bool on_edge = false;
  /// Of the trees' weight.
  double share = 0;
};

struct RoguePlaces {
  /// The majority consensus without the rogues, with supports as labels. If it is unrooted it
  /// hangs from its centre, so that no clade has over half of the taxa. Children are in order of
  /// size, and then of name.
  Tree consensus;
  /// For each rogue, commonest first. Its shares add up to 1.
  std::vector<std::vector<RoguePlace>> of_rogue;
};

/// Where each of the `rogues` joins the rest, with the other rogues ignored. It joins an edge of
/// the consensus in a tree that has it on that same edge, and otherwise a node. A tree that lacks
/// some of the consensus's splits may fit several neighbouring nodes, which then share its weight.
///
/// The trees all have the same taxa, of which three or more are not rogues. The `majority` is their
/// consensus without the rogues, and says whether they are taken as rooted. If not, a leaf hangs
/// from its root.
RoguePlaces place_rogues(const TreeSet& trees, std::span<const TaxonId> rogues,
                         const Tree& majority, const Context& context);

}  // namespace treeatlas
