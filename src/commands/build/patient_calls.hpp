#pragma once

// One patient's mutations, on their way from a table to the evidence for a tree.

#include <cstddef>
#include <string>
#include <vector>

#include "treeatlas/analysis/build.hpp"

namespace treeatlas {

/// Even single cells, with all their dropouts, have over a fifth of their calls known.
constexpr bool are_nearly_all(std::size_t unknown, std::size_t calls) {
  return 5 * unknown > 4 * calls;
}

/// With a row for each sample and a character for each mutation.
struct Calls {
  std::vector<std::string> samples;
  std::vector<std::size_t> lines;
  std::vector<std::string> rows;
  std::size_t mutations = 0;
  /// The calls that the table spells out, unlike the absences that a long table leaves unsaid.
  std::size_t stated = 0;
  /// For each sample; empty if it has none.
  std::vector<std::string> roles;
  /// The row of the normal sample, once it has been looked for.
  Index normal = kNone;

  std::size_t count(char call) const;
  bool are_nearly_all_unknown() const;
};

/// Finds the normal sample, or adds one with no mutation unless the `columns` forbid that. Of
/// several, it takes the one with the fewest mutations.
void settle_normal(Calls& calls, const MutationColumns& columns, std::size_t line);

Evidence evidence_of_calls(Calls calls, const std::string& file, const Context& context);

}  // namespace treeatlas
