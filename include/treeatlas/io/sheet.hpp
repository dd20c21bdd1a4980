#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "treeatlas/base/context.hpp"

namespace treeatlas {

/// What a number's comma marks. That of "1,234" is in doubt, unless a number such as "0,5" in the
/// same file shows that it is decimal: so the greatest among a file's cells holds for them all.
enum class Comma : std::uint8_t { kNone, kInDoubt, kDecimal };
Comma comma_in(std::string_view cell);
inline constexpr std::string_view kCommaInDoubt =
    "may mark thousands or decimals; leave it out, or use a point";

/// A table of text, as a spreadsheet saves it.
struct Sheet {
  struct Row {
    /// One for each column.
    std::vector<std::string> cells;
    std::size_t line = 0;
  };

  std::string file;
  std::vector<std::string> columns;
  std::vector<Row> rows;
  /// If not, the last cell may have been cut short.
  bool ends_in_line_end = true;
  /// The surest of its cells'.
  Comma comma = Comma::kNone;

  /// The number in a cell of this row, or in a part of one. Throws `InputError` if nothing in the
  /// sheet tells what its comma marks.
  std::optional<double> number(const Row& row, std::string_view text) const;
};

/// Reads cells between tabs, semicolons, bars, commas or spaces, gzipped or not, skipping titles
/// and empty rows. The header is the first row that has one of the `expected` column names, or else
/// the first of full width.
Sheet read_sheet(const std::string& path, std::span<const std::string> expected = {},
                 const Context& context = {});

/// A form of a name or value in which ways of typing it are equal: letter case, spaces against
/// underscores, and "1", "1.0" and "1,0".
std::string plain_form(std::string_view text);

/// The place of the column of this name, in any such form.
std::optional<std::size_t> find_column(std::span<const std::string> columns, std::string_view name);

/// That of the first of these names that is there.
std::optional<std::size_t> find_any_column(std::span<const std::string> columns,
                                           std::span<const std::string> names);

/// Whether a cell is empty, or NA in one of its usual spellings.
bool is_missing(std::string_view cell);

/// Whether a cell is digits with no more than the marks of print, as "1,234.5" and "1 234" are.
bool resembles_number(std::string_view cell);

}  // namespace treeatlas
