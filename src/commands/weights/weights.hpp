#pragma once

#include <string>
#include <vector>

#include "tree/topology_weights.hpp"
#include "treeatlas/base/table.hpp"
#include "treeatlas/present/json.hpp"

namespace treeatlas {

struct WeighedTrees {
  TreeSet trees;
  bool rooted = false;
  TopologyWeights weights;
};

/// Throws `InputError` if the taxa are too few or too many, or no tree has them all.
WeighedTrees weigh_topologies(const TreeSet& trees, bool rooted, const Context& context);

std::vector<std::string> verdict(const WeighedTrees& result);
/// "weights" and "topologies"; see docs/genome.md.
std::vector<NamedTable> tables(const WeighedTrees& result);
std::string to_json(const WeighedTrees& result, const Provenance& provenance);

}  // namespace treeatlas
