#pragma once

#include <csv.h>

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "text_source.hpp"

namespace treeatlas {

struct Row {
  /// Trimmed and unquoted, with any guard against spreadsheet formulas removed.
  std::vector<std::string> cells;
  std::size_t line = 0;
  /// False if the file ended before the line did.
  bool terminated = true;

  std::size_t filled() const {
    return cells.size() - static_cast<std::size_t>(std::ranges::count(cells, ""));
  }
};

/// Cuts delimited text into rows, leaving out the empty ones.
class RowReader {
 public:
  RowReader(TextSource& source, char separator);
  RowReader(const RowReader&) = delete;
  RowReader& operator=(const RowReader&) = delete;
  ~RowReader();

  /// The next rows; none at the end of the text.
  std::vector<Row> next_batch();

 private:
  static void end_cell(void* text, std::size_t size, void* reader);
  static void end_row(int terminator, void* reader);
  void check_limits() const;

  TextSource* source_;
  csv_parser parser_{};
  std::vector<Row> rows_;
  Row row_;
  std::size_t row_bytes_ = 0;
  std::size_t line_ = 1;
  int last_terminator_ = 0;
};

/// Whether a spreadsheet would run this text as a formula, or take its first quote for the guard
/// against that. Such a cell is written with a quote in front.
bool needs_formula_guard(std::string_view cell);

}  // namespace treeatlas
