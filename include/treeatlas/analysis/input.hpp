#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "treeatlas/io/read_trees.hpp"
#include "treeatlas/tree/support.hpp"

namespace treeatlas {

/// Which trees an analysis starts from.
struct TreeInput {
  std::vector<std::string> paths;
  ReadOptions read;
  /// If not empty, a table that renames the leaves by role.
  std::string tip_map;
  /// Edges with less support are collapsed.
  std::optional<SupportThreshold> collapse_support;
  /// Which of a label's several supports to use, from 1. With 0, the labels decide.
  std::size_t support_field = 0;
  /// If not empty, every tree is rooted on these taxa.
  std::vector<std::string> outgroup;
  /// The taxa to prune once the trees are rooted. Each item is a name, several between commas, or
  /// a file of names.
  std::vector<std::string> drop_taxa;
  /// Items of the same kinds. If there are any, all other taxa are pruned too.
  std::vector<std::string> keep_taxa;
  /// The analysis compares rooted trees, so those that the outgroup cannot root are left out.
  bool needs_roots = false;
  /// Ignore the roots, even of dated trees.
  bool unrooted = false;
  /// Keep the inner edges of length 0 in undated trees, which an analysis takes for no split.
  bool keep_zero_edges = false;
  /// If not empty, a pattern that gives each tip's species from its name.
  std::string tip_pattern;
  /// Inner edges of this length or less are collapsed, once the taxa are pruned.
  std::optional<double> collapse_length;
  /// Trees with fewer taxa, once they are pruned, are left out.
  std::size_t min_taxa = 0;
  /// The trees to leave out. Each item is the name of a tree or of a file of trees, several between
  /// commas, or a file of such names.
  std::vector<std::string> drop_trees;
};

TreeSet load_trees(const TreeInput& input, const Context& context = default_context());

/// The same, holding about `memory` bytes of trees at most.
TreeStream load_stream(const TreeInput& input, std::size_t memory,
                       const Context& context = default_context());

/// The two halves of `load_stream`: reading and renaming, and then leaving out trees, rooting,
/// pruning and collapsing.
TreeStream read_input(const TreeInput& input, std::size_t memory,
                      const Context& context = default_context());
TreeStream prepare_input(TreeStream trees, const TreeInput& input,
                         const Context& context = default_context());

/// Trees that were loaded with `keep_zero_edges`, as they would be without it.
TreeSet as_analysed(const TreeSet& trees);

/// The indices of the `positions`: a list such as "1,5-10,last" that counts from 1 to `count`.
std::vector<Index> parse_positions(std::string_view positions, std::size_t count);

/// The trees with these names, in that order. A name may leave out its "file:" prefix.
TreeSet trees_named(const TreeSet& trees, std::span<const std::string> names);

/// MCMC runs, cut where their burn-in ends. Both parts have the same taxa and runs.
struct Chains {
  /// What `load_trees` gives.
  TreeSet kept;
  /// What it drops, thinned in step with the rest. There may be none.
  TreeSet burnin;
};

Chains load_chains(const TreeInput& input, const Context& context = default_context());

/// Files that say more of the trees.
struct CovariateSources {
  /// Sheets that name trees or their files.
  std::vector<std::string> meta;
  /// MCMC logs, one for each file of trees.
  std::vector<std::string> logs;
  /// A table of taxa and the ages of their first appearances, or empty.
  std::string first_appearances;

  std::vector<std::string> files() const;
};

/// Where along a genome each tree comes from.
struct GenomePlaces {
  struct Window {
    /// `kNone` for a tree that has no place.
    Index chromosome = kNone;
    double start = kNA;
    double end = kNA;
  };

  /// In order of first appearance.
  std::vector<std::string> chromosomes;
  std::vector<Window> of_tree;
};

}  // namespace treeatlas
