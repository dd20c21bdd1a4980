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
  enum class Evidence : std::uint8_t {
    /// The user, a sampler's trace or the trees' weights say so.
    kSure,
    kFileName,
    kLengths,
    /// Nothing says that they are not genes.
    kNothing,
  };

  TreeKind kind = TreeKind::kGenes;
  Evidence evidence = Evidence::kSure;

  bool are_genes() const { return kind == TreeKind::kGenes; }
  /// A wrong guess must not withhold a measure.
  bool may_be_genes() const { return are_genes() || evidence != Evidence::kSure; }
  /// A sampler, weights or the name that a program gives its bootstraps show it; lengths only hint.
  bool are_known_replicates() const { return !are_genes() && evidence != Evidence::kLengths; }
};

/// Throws `InputError` if trees that are `stated` to be genes differ in weight.
KindOfTrees kind_of_trees(const TreeSet& trees, std::optional<TreeKind> stated = {});

}  // namespace treeatlas
