#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "treeatlas/base/context.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// How much of the start of each run to drop.
struct Burnin {
  enum class Unit : std::uint8_t {
    kPercent,
    kTrees,
    kStates,
    /// What is customary for the MCMC program that wrote the run; nothing for other files.
    kCustomary,
  };

  Unit unit = Unit::kTrees;
  double amount = 0;

  /// "10%", "500trees" or "1000000states". Throws `InputError` for anything else but "0".
  static Burnin parse(std::string_view text);
};

struct ReadOptions {
  Burnin burnin;
  /// After the burn-in, keep trees 1, thin + 1, 2 thin + 1... of each run.
  std::size_t thin = 1;
  /// Keep the burn-in as well, thinned in step with the rest. Each run still says how long it is.
  bool keep_burnin = false;
  /// Keep support values, node names and comments.
  bool keep_notes = false;
  /// The column to read in a table that has several columns of trees.
  std::string tree_column;
  /// Every name on an inner node is a taxon, as in clone trees.
  bool inner_taxa = false;
  /// If not empty, a matrix file whose rows name the numbered leaves of TNT's trees.
  std::string taxa_from;
  /// Every file is an MCMC chain, whatever its trees are named.
  bool chain = false;
  /// A tree may have several tips of one taxon. Few analyses take such trees, and they say so.
  bool several_tips = false;
  /// Tables with a row for each window of a genome, in the order of the trees: one for each file of
  /// trees, or one for all. Their columns become the trees' own.
  std::vector<std::string> window_files;
};

/// Input beyond these is refused.
inline constexpr std::size_t kMostLeaves = 1'000'000;
inline constexpr std::size_t kMostNodes = 4 * kMostLeaves;
inline constexpr std::size_t kMostLabelBytes = 10'000;
/// Of one tree, one NEXUS command or one table row, after decompression.
inline constexpr std::size_t kMostRecordBytes = std::size_t{256} << 20U;

/// Reads Newick, NEXUS, TNT or a table with a column of trees, compressed or not; "-" is standard
/// input. Throws `InputError` for bad input. See docs/input.md for the rules.
TreeSet read_trees(std::span<const std::string> paths, const ReadOptions& options = {},
                   const Context& context = default_context());

/// The same, holding about `memory` bytes of trees at most. The rest wait in a temporary file in
/// $TMPDIR. The stream keeps a copy of the `context`.
TreeStream stream_trees(std::span<const std::string> paths, const ReadOptions& options,
                        std::size_t memory, const Context& context = default_context());

/// The same from text in memory; messages call it `name`.
TreeSet parse_trees(std::string_view text, const ReadOptions& options = {},
                    const Context& context = default_context(), const std::string& name = "text");

}  // namespace treeatlas
