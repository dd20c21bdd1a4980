#pragma once

#include <span>
#include <string>

#include "treeatlas/base/context.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// The tree rooted on the edge above `node`: at its middle, unless the root is on it already.
/// Supports and an edge's annotations stay on their edges, and names and heights on their nodes.
Tree root_above(const Tree& tree, Index node);

/// Every tree rooted on the edge that parts the `outgroup` taxa it has from its other taxa. Failing
/// that, it is rooted on the largest group of them that an edge does part from the rest, and of
/// equals on the one with the taxon named first. A tree with none of them, or with no others, is
/// declared unrooted. Throws `InputError` for a name that no tree has.
TreeSet root_on_outgroup(const TreeSet& trees, std::span<const std::string> outgroup);

/// How many trees `root_on_outgroup` treats in each way.
struct OutgroupCensus {
  /// Rooted on a part of their outgroup taxa.
  std::size_t split = 0;
  std::size_t unrooted = 0;
};

/// Counts the exceptions, and gives notice of them. Throws `InputError` if no tree can be rooted.
OutgroupCensus check_outgroup(const TreeStream& trees, std::span<const std::string> outgroup,
                              const Context& context = default_context());

/// For trees made from others, such as a consensus: `root_on_outgroup` for the unrooted ones.
TreeSet with_outgroup_at_base(const TreeSet& trees, std::span<const std::string> outgroup);

}  // namespace treeatlas
