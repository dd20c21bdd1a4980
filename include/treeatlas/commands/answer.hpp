#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "treeatlas/base/table.hpp"
#include "treeatlas/io/output_file.hpp"
#include "treeatlas/present/figures.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas::commands {

/// Distances that are worked out straight into the caller's memory.
struct LazyMatrix {
  std::vector<std::string> rows;
  /// If none, the values are the pairs of rows, in the order of R's `dist` and SciPy's `pdist`.
  std::vector<std::string> cols;
  /// Empty if they are not between trees.
  std::string metric;
  /// Fills `size()` values, row by row.
  std::function<void(std::span<double>)> fill;
  bool may_hold_na = true;

  /// Throws `InputError` if so many values cannot fit in memory.
  std::size_t size() const;
};

/// What a command found, in the few forms that every front end converts. Any part may be empty.
struct Answer {
  enum class Part : std::uint8_t { kVerdict, kTable, kTrees, kMatrix, kPage };

  /// What -o gets. The table is the first.
  Part main = Part::kVerdict;
  /// A program is handed the main part by itself, since the rest only repeat it.
  bool is_bare = false;

  std::vector<std::string> verdict;
  std::vector<NamedTable> tables;
  std::optional<TreeSet> trees;
  std::optional<LazyMatrix> matrix;
  std::function<std::string()> json;
  std::function<std::string()> html;
  std::function<std::vector<Figure>()> figures;

  /// Writes the main part, if it has a way of its own; with no `json`, that too.
  std::function<void(OutputFile&)> write;
  /// For the shell.
  int exit_status = 0;
};

}  // namespace treeatlas::commands
