#pragma once

#include <string>
#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/base/error.hpp"

namespace treeatlas {

/// What a tip map says of one tip.
struct TipRow {
  std::string tip;
  /// Its species, or its role.
  std::string name;
  /// If not empty, the row is only for the tree or the file of this name.
  std::string tree;
  Location where;
};

/// Reads a table with a header, two columns of tips and species without one, or either of ASTRAL's
/// forms: lines of "species: tip1,tip2" or of "species 2 tip1 tip2".
std::vector<TipRow> read_tip_rows(const std::string& path, const Context& context);

}  // namespace treeatlas
