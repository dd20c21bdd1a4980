#pragma once

// Choosing trees by their arrangements in the conflicts of docs/explore.md.

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "treeatlas/analysis/tree_distances.hpp"

namespace treeatlas {

/// Both count from 1, as in explore's tables.
struct ArrangementNumber {
  std::size_t conflict = 1;
  std::size_t arrangement = 1;

  /// From text such as "1:2". Throws `InputError` for anything else.
  static ArrangementNumber parse(const std::string& text);
};

/// The trees that have one of the `chosen` arrangements in every conflict that those belong to.
/// The conflicts are those that `explore` finds with this rooting and outgroup, and a notice tells
/// each arrangement. Throws `InputError` if there is no such conflict, arrangement or tree.
std::vector<Index> trees_with_arrangements(const TreeSet& trees,
                                           std::span<const ArrangementNumber> chosen,
                                           const MetricChoice& metric,
                                           const std::vector<std::string>& outgroup,
                                           const Context& context);

}  // namespace treeatlas
