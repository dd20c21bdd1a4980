// R prints a `dist` without its first row and last column, in as many blocks of columns as the
// console's width needs. Each block has a header, and then every row.
//
//         a b
//       b 1
//       c 2 3

#include <algorithm>

#include "io/matrix_formats.hpp"

namespace treeatlas {
namespace {

using ConstLines = std::span<const MatrixLine>;

/// The second block's header starts with the row that ends the first block's triangle.
std::size_t count_rows(ConstLines lines) {
  const std::size_t columns = lines[0].size();
  const ConstLines below = lines.subspan(columns + 1);
  const auto next_header = std::ranges::find_if(
      below, [&](const MatrixLine& line) { return line.cells[0] == lines[columns].cells[0]; });
  return columns + static_cast<std::size_t>(next_header - below.begin());
}

}  // namespace

bool is_printed_dist(ConstLines lines) {
  const MatrixLine& header = lines[0];
  if (header.size() < 2 || header.size() >= lines.size() || header.cells.size() < header.size())
    return false;
  bool has_zero_diagonal = true;
  for (std::size_t row = 1; row <= header.size(); ++row) {
    if (lines[row].size() != row + 1) return false;
    if (row < header.size() && lines[row].cells[0] != header.cells[row]) return false;
    has_zero_diagonal = has_zero_diagonal && lines[row].values.back() == 0;
  }
  return !has_zero_diagonal;
}

NamedMatrix read_printed_dist(ConstLines lines, const std::string& file) {
  const std::size_t rows = count_rows(lines);
  const auto damaged = [&](const MatrixLine& line) {
    return InputError({file, line.line},
                      "R's printed distances are cut short or damaged here; save them with "
                      "write.csv(as.matrix(d), file)");
  };
  NamedMatrix matrix{.names = {lines[0].cells[0]}, .lines = {lines[0].line}};
  for (const MatrixLine& line : lines.subspan(1, rows)) {
    matrix.names.push_back(line.cells[0]);
    matrix.lines.push_back(line.line);
  }
  std::vector<double> condensed;
  std::size_t done = 0;
  for (ConstLines rest = lines; !rest.empty(); rest = rest.subspan(rows + 1)) {
    const std::size_t end = done + rest[0].size();
    if (rest.size() <= rows || end > rows) throw damaged(rest[0]);
    for (std::size_t row = 1; row <= rows; ++row) {
      const MatrixLine& line = rest[row];
      if (line.size() != 1 + std::clamp(row, done, end) - done || line.text_end > 1 ||
          line.cells[0] != matrix.names[row])
        throw damaged(line);
    }
    for (std::size_t col = done; col < end; ++col) {
      for (std::size_t row = col + 1; row <= rows; ++row)
        condensed.push_back(rest[row].values[1 + col - done]);
    }
    done = end;
  }
  if (done < rows) throw damaged(lines.back());
  matrix.distances = from_condensed(condensed, file);
  return matrix;
}

}  // namespace treeatlas
