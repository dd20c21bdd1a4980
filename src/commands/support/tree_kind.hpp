#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// Genes differ in their histories. The others are all estimates of one tree.
enum class TreeKind : std::uint8_t { kGenes, kBootstraps, kPosterior };
inline constexpr std::array kTreeKindNames{"genes", "bootstraps", "posterior"};

struct KindOfTrees {
  TreeKind kind = TreeKind::kGenes;
  /// Neither the user nor a sampler's trace says so.
  bool is_guessed = false;
  /// For a guess that they are not genes, the evidence, to follow "since".
  std::string reason;

  bool are_genes() const { return kind == TreeKind::kGenes; }
  /// A wrong guess must not withhold a measure.
  bool may_be_genes() const { return are_genes() || is_guessed; }
};

/// Throws `InputError` if trees that are `stated` to be genes differ in weight.
KindOfTrees kind_of_trees(const TreeSet& trees, std::optional<TreeKind> stated);

}  // namespace treeatlas
