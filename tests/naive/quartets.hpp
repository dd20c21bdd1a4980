#pragma once

#include <functional>
#include <span>

#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas::naive {

/// Calls `visit` with the tree cut down to one tip of each taxon, in every way.
void for_each_choice_of_tips(const Tree& tree, const std::function<void(const Tree&)>& visit);

struct QuartetAgreement {
  double agreeing = 0;
  double resolved = 0;
};

/// Of the `genes`' quartets, by looking at every four taxa of every choice of tips.
QuartetAgreement quartet_agreement(const Tree& tree, const TreeSet& genes);

}  // namespace treeatlas::naive
