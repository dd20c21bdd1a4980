#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/number_marks.hpp"
#include "treeatlas/base/context.hpp"

namespace treeatlas {

/// A table of text, as a spreadsheet saves it.
struct Sheet {
  struct Row {
    /// One for each column, trimmed and unquoted.
    std::vector<std::string> cells;
    std::size_t line = 0;
    /// False if the file ended before the line did.
    bool terminated = true;
    /// The columns in which quotes show that a word such as "NA" is a name.
    std::vector<std::size_t> quoted_names;

    /// Whether the cell has no value: it is empty, or NA in a usual spelling and not a quoted name.
    bool is_missing(std::size_t column) const;
    /// How many cells are not empty.
    std::size_t filled() const;
  };

  std::string file;
  std::vector<std::string> columns;
  std::vector<Row> rows;
  /// If not, the last cell may have been cut short.
  bool ends_in_line_end = true;
  NumberMarks marks;

  /// The number in a cell of this row, or in a part of one. Throws `InputError` if `marks` doubts
  /// it.
  std::optional<double> number(const Row& row, std::string_view text) const;
};

/// Reads cells between tabs, semicolons, bars, commas or spaces, compressed or not, skipping titles
/// and empty rows. The header is the first row that has one of the `expected` column names, or else
/// the first of full width.
Sheet read_sheet(const std::string& path, std::span<const std::string> expected = {},
                 const Context& context = default_context());

/// A form of a name or value in which ways of typing it are equal: letter case, accents, spaces
/// against underscores, and "1", "1.0" and "1,0".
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
