#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/number_marks.hpp"
#include "io/text_source.hpp"

namespace treeatlas {

/// So many cells of each line are kept as typed, and so a name may have so many words.
inline constexpr std::size_t kEarlyCells = 8;
/// The lines among which a header must be.
inline constexpr std::size_t kMostHeaderLines = 16;

/// Whether a cell that is no number is text, and not a missing value.
bool is_word(std::string_view cell);

/// A line of a matrix: mostly numbers, which are kept as such.
struct MatrixLine {
  std::size_t line = 0;
  /// One for each cell up to the last that is filled; NA for text, and for a missing value.
  std::span<const double> values;
  /// The cells as typed: the first few, or all if there is text after those.
  std::vector<std::string> cells;
  /// One past the last cell that is text.
  std::size_t text_end = 0;
  NumberMarks marks;

  std::size_t size() const { return values.size(); }
};

struct MatrixLines {
  /// None is empty or a comment.
  std::vector<MatrixLine> lines;
  /// Those of all the lines in turn, which are views of these.
  std::vector<double> values;
  /// A space stands for any run of blanks.
  char separator = ' ';
};

/// Cuts the text at the first of tabs, semicolons, bars and commas that parts its early lines, or
/// else at blanks. The first lines, among which a header must be, keep all their cells.
MatrixLines read_matrix_lines(TextSource& source, const Context& context);

}  // namespace treeatlas
