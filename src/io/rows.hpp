#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "io/cells.hpp"
#include "io/sheet.hpp"
#include "io/text_source.hpp"

namespace treeatlas {

/// Cuts delimited text into rows, leaving out the empty ones. A cell in quotes may span lines.
class RowReader {
 public:
  RowReader(TextSource& source, char separator) : source_(&source), separator_(separator) {}

  /// The next rows; none at the end of the text. There are at `least` so many, unless the text
  /// ends first or they are very long.
  std::vector<Sheet::Row> next_batch(std::size_t least = 1);

 private:
  /// Cuts the first row of the window into `cells_` and returns its bytes, or 0 if it may go on.
  std::size_t cut_row();
  Sheet::Row make_row(std::string_view text);

  TextSource* source_;
  char separator_;
  std::size_t line_ = 1;
  std::vector<TypedCell> cells_;
  /// What the rows so far show of their writer's use of quotes.
  bool has_bare_cell_ = false;
  bool has_quoted_number_ = false;
  std::vector<bool> column_has_number_;
};

}  // namespace treeatlas
