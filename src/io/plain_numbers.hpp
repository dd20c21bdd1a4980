#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "treeatlas/base/context.hpp"

namespace treeatlas {

/// A table of numbers, column by column.
struct NumberColumns {
  std::string file;
  std::vector<std::string> names;
  std::vector<std::vector<double>> columns;
  /// For each row.
  std::vector<std::size_t> lines;
  /// The last cell, if no line end follows it. It may have been cut short, and so is NA.
  std::string unfinished;
};

/// The quick way to read a file as a program wrote it: comments, a header that starts with one of
/// the `expected` names, and then only finite numbers between tabs. A last line that lacks cells
/// and its line end is left out. For any other input there is no result, and `read_sheet`, which
/// takes ten times the time and memory, can still read it.
std::optional<NumberColumns> read_plain_numbers(const std::string& path,
                                                std::span<const std::string> expected,
                                                const Context& context);

}  // namespace treeatlas
