#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "treeatlas/base/table.hpp"
#include "treeatlas/present/figures.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

class OutputFile;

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
struct Document {
  enum class Part : std::uint8_t { kVerdict, kTable, kTrees, kMatrix, kPage };

  /// What -o gets.
  Part main = Part::kVerdict;
  /// The name of that part, if it is a table.
  std::string main_table;
  /// A program is handed the main part by itself, since the rest only repeat it.
  bool is_bare = false;

  std::vector<std::string> verdict;
  std::vector<NamedTable> tables;
  std::optional<TreeSet> trees;
  std::optional<LazyMatrix> matrix;
  /// These three are made only when they are asked for.
  std::function<std::string()> json;
  std::function<std::string()> html;
  std::function<std::vector<Figure>()> figures;

  /// Writes the main part, if it has a way of its own; with no `json`, that too.
  std::function<void(OutputFile&)> write;
  /// For the shell.
  int exit_status = 0;

  /// It must have a table of that name.
  const Table& table(std::string_view name) const;
  /// The tables in the order in which Python and R list them.
  std::vector<NamedTable> tables_with_main_first() const;
};

}  // namespace treeatlas
