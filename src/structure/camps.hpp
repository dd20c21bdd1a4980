#pragma once

// Two histories show as several splits that come and go together, with few trees in between. One
// uncertain node does not, nor do several independent ones. A group of trees that is parted from
// the rest in that way is a camp. docs/methods.md gives the method and its error rates.

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// One condition that a division of the trees must meet to give camps.
struct CampCheck {
  /// As in the manual: "own_splits", "separation", "smaller_camp", "gap_depth", "gap_p",
  /// "coincidence_p" or "wandering".
  std::string_view name;
  double statistic = kNA;
  double limit = kNA;
  /// Whether the statistic must reach the limit, or else must not pass it.
  bool limit_is_least = false;
  bool passed = false;
};

/// A taxon or clade that has no settled place, and so divides the trees by where it happens to be.
struct Wanderer {
  /// In order of name.
  std::vector<TaxonId> taxa;
  /// Whether the root of rooted trees moves with those taxa. If there are none, it moves alone.
  bool has_root = false;
};

struct Camps {
  /// 0 if the trees form one population, and otherwise at least 2.
  std::size_t count = 0;
  /// Each tree's camp, from 0 for the heaviest; empty without camps. A tree has `kNone` if it fits
  /// two camps equally, as when it lacks the taxa that tell them apart.
  std::vector<Index> of_tree;
  /// The same for the two camps of the first and clearest division, before either is divided.
  std::vector<Index> first_division;
  /// The checks of the best division of all the trees, in the order they are made. They end with
  /// the first that fails. There are none if the trees are too few, or too alike, to divide.
  std::vector<CampCheck> checks;
  /// Only if there are no camps because one part explains a division that passed the other checks.
  std::optional<Wanderer> wanderer;
  /// How many taxa were compared. Where trees lack taxa that may be fewer than all.
  std::size_t taxa_compared = 0;
};

/// Divides the trees, and then each camp again. Uses no distances and nothing random, and takes
/// time in proportion to the number of trees. Their order matters only in that neighbours which
/// resemble each other, as in a Markov chain, count as fewer trees.
Camps find_camps(const TreeSet& trees, bool rooted, const Context& context);

}  // namespace treeatlas
