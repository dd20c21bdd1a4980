#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/tree/tree.hpp"

namespace treeatlas::bhv {

struct Mallows {
  /// The density falls as exp(-alpha d) with the distance d from the centre.
  double alpha = 1;
  /// In projective space, and not in BHV space.
  bool projective = false;
  bool rooted = false;
  std::uint64_t seed = 1;
};

/// Trees from Metropolis chains, so a sample is approximate: each chain burns in and is thinned in
/// proportion to the square of the number of edges. The `centre` has lengths and at least three
/// leaves, a root counted, and some length if the space is projective.
std::vector<Tree> sample_mallows(const Tree& centre, std::size_t count, const Mallows& model,
                                 const Context& context = default_context());

}  // namespace treeatlas::bhv
