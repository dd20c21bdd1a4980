#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

struct Provenance;

/// What is in a set of trees.
struct Inventory {
  std::size_t trees = 0;
  std::vector<Run> runs;
  /// Those that some tree has, and for each the number of trees that lack it.
  std::vector<std::string> taxa;
  std::vector<std::size_t> missing_from;
  /// Names that may be one taxon: they are spelled alike, and no tree has both.
  std::vector<std::pair<std::string, std::string>> alike_names;
  std::size_t fewest_leaves = 0;
  std::size_t most_leaves = 0;
  /// Unrooted.
  std::size_t unique_topologies = 0;
  /// Numbers of trees.
  std::size_t rooted = 0;
  std::size_t with_lengths = 0;
  std::size_t with_negative_lengths = 0;
  std::size_t with_polytomies = 0;
  std::size_t weighted = 0;
};

Inventory take_inventory(const TreeSet& trees, const Context& context = default_context());

/// A few lines for a person.
std::vector<std::string> describe(const Inventory& inventory);

/// A sentence on a pair of `Inventory::alike_names`.
std::string ask_about_spelling(std::string_view rare, std::string_view common);

/// "a (12), b (7) and 3 more": the taxa that some trees lack, the most often missing first.
std::string list_missing_taxa(const Inventory& inventory, std::size_t most);

std::string to_json(const Inventory& inventory, const Provenance& provenance);

}  // namespace treeatlas
