#pragma once

// How a line of delimited text is cut, for sheets, tables of trees and matrices alike.

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace treeatlas {

/// The bytes that may part cells, besides a space, which stands for any run of blanks. The later
/// ones are likelier to be inside a cell.
inline constexpr std::string_view kCellSeparators = "\t;|,";

struct TypedCell {
  /// With its quotes, and without the blanks around it.
  std::string_view typed;
  /// Whether a pair of quotes encloses all of it.
  bool is_quoted = false;

  /// Without its quotes, or any guard against spreadsheet formulas.
  std::string text() const;
};

/// Removes the next cell of a line. `rest` has null data once the last is taken.
TypedCell take_cell(std::string_view& rest, char separator);

/// How strongly a line that is cut at this separator looks like a row of the table that is sought.
using RowFit = std::function<std::size_t(std::span<const TypedCell>, char separator)>;

/// The one of the `separators` under which the lines fit best, if any fits. A later one must fit
/// over twice as well as an earlier, as decimal commas double a row's numbers.
std::optional<char> find_separator(std::span<const std::string_view> lines,
                                   std::string_view separators, const RowFit& fit);

/// Whether a spreadsheet would run this text as a formula, or take its first quote for the guard
/// against that. Such a cell is written with a quote in front.
bool needs_formula_guard(std::string_view cell);

}  // namespace treeatlas
