// The layouts in which people and programs write distances.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include <set>
#include <unordered_map>
#include <utility>

#include "limits.hpp"
#include "matrix_formats.hpp"
#include "matrix_lines.hpp"
#include "treeatlas/base/text.hpp"
#include "treeatlas/io/sheet.hpp"

namespace treeatlas {
namespace {

using Lines = std::span<MatrixLine>;

bool ends_in_number(const MatrixLine& line) { return line.text_end < line.size(); }

/// Drops the words that follow the last number and an empty row, as MEGA's caption does.
Lines without_notes(Lines lines) {
  for (std::size_t end = lines.size(); end > 1 && !ends_in_number(lines[end - 1]); --end) {
    const std::size_t i = end - 1;
    const bool has_words = lines[i].size() > 1 || lines[i].cells[0].find(' ') != std::string::npos;
    if (has_words && lines[i].line > lines[i - 1].line + 1) lines = lines.first(i);
  }
  return lines;
}

/// PHYLIP's count, which may follow a tab, and which IQ-TREE writes twice.
bool is_count(const MatrixLine& line) {
  if (line.text_end > 0 || line.size() > 2 || !(line.values.back() > 0)) return false;
  return line.values[0] == line.values.back() || line.cells[0].empty();
}

class MatrixLayouts {
 public:
  MatrixLayouts(std::string file, char separator) : file_(std::move(file)), separator_(separator) {}

  NamedMatrix read(Lines lines) && {
    lines = without_notes(lines);
    // Titles come before the first line that ends in a number, and so does a header.
    const auto first =
        static_cast<std::size_t>(std::ranges::find_if(lines, ends_in_number) - lines.begin());
    if (first == lines.size()) {
      throw InputError({file_},
                       "no distances found; give a table of numbers with any names in its first "
                       "column, PHYLIP or npy");
    }
    if (is_count(lines[first])) {
      read_phylip(lines[first], lines.subspan(first + 1));
    } else if (first > 0 ? is_long_header(lines[first - 1]) : std::ranges::all_of(lines, is_pair)) {
      read_long(lines.subspan(first));
    } else {
      read_table(lines, first);
    }
    return std::move(matrix_);
  }

 private:
  [[noreturn]] void fail(const MatrixLine& line, const std::string& message) const {
    throw InputError({file_, line.line}, message);
  }

  void require_numbers(const MatrixLine& line, std::size_t from) const {
    if (line.text_end <= from) return;
    fail(line, fmt::format("{} in column {} is not a number; correct it, or write NA",
                           excerpt(line.cells[line.text_end - 1]), line.text_end));
  }

  static std::string name_in(const MatrixLine& line, std::size_t words) {
    std::string name = line.cells[0];
    for (std::size_t i = 1; i < std::min(words, line.cells.size()); ++i)
      name += " " + line.cells[i];
    return name;
  }

  void add_row(std::string name, const MatrixLine& line) {
    if (const auto fault = fault_in_name(name)) fail(line, "this row " + *fault);
    matrix_.names.push_back(std::move(name));
    matrix_.lines.push_back(line.line);
  }

  /// Makes room for the matrix, unless a short text would so take much memory.
  Matrix& allocate(std::size_t size, Lines lines) {
    std::size_t cells = 0;
    for (const MatrixLine& line : lines) cells += line.size();
    if (size > kFreeMatrixRows && size * size > kMostSparsity * cells) {
      fail(lines.front(),
           fmt::format("there are {} names, but under 1 in {} of their distances, the limit; give "
                       "the distances of all pairs",
                       size, kMostSparsity));
    }
    return matrix_.distances = blank_matrix(size);
  }

  /// Moves the line's values from cell `from` on into the row, from column `col` on.
  void fill(std::size_t row, std::size_t col, MatrixLine& line, std::size_t from) {
    require_numbers(line, from);
    const std::vector<double> values = std::move(line.values);
    std::ranges::copy(std::span(values).subspan(from),
                      matrix_.distances.row(row).subspan(col).begin());
  }

  /// Square, or either triangle; rows may wrap, and names hold spaces.
  void read_phylip(const MatrixLine& count, Lines lines) {
    const std::string& typed = count.cells[count.size() - 1];
    if (!is_whole_number(typed) || count.values.back() > static_cast<double>(lines.size())) {
      fail(count,
           fmt::format(
               "the count is {}, but {} follow; correct it, or add the rows that are missing",
               typed, counted(lines.size(), "line")));
    }
    const auto size = static_cast<std::size_t>(count.values.back());
    allocate(size, lines);
    const auto words_of = [&](const MatrixLine& line) {
      return separator_ == ' ' ? std::max<std::size_t>(1, line.text_end) : 1;
    };
    const std::size_t given = lines[0].size() - words_of(lines[0]);
    const bool is_lower = given == 0 || (given == 1 && lines[0].values.back() == 0);
    const bool is_upper = !is_lower && given + 1 == size && lines.size() == size &&
                          lines.back().size() == words_of(lines.back());
    std::size_t next = 0;
    for (std::size_t row = 0; row < size; ++row) {
      if (next == lines.size())
        fail(count,
             fmt::format("the count is {}, but there are only {}", size, counted(row, "row")));
      const std::size_t end = is_lower ? row + given : size;
      std::size_t col = is_upper ? row + 1 : 0;
      MatrixLine* line = &lines[next++];
      // A name may end in a number, as in "Taxon 1", if the diagonal then falls on 0.
      std::size_t from = words_of(*line);
      if (separator_ == ' ' && line->text_end > 0 && line->size() == from + 1 + end - col &&
          from < line->cells.size() && is_whole_number(line->cells[from]) &&
          (row >= end || col > row || line->values[from + 1 + row] == 0)) {
        ++from;
      }
      if (from > 1 && line->size() == 1 + end - col) from = 1;
      add_row(name_in(*line, from), *line);
      for (;; line = &lines[next++], from = 0) {
        const std::size_t reached = col + line->size() - from;
        const bool may_wrap =
            next < lines.size() && lines.size() > size && lines[next].text_end == 0;
        if (reached > end || (reached < end && !may_wrap)) {
          fail(*line, fmt::format("the row of {} has {} where {} are expected; the matrix must be "
                                  "square or a triangle",
                                  excerpt(matrix_.names.back()),
                                  counted(reached - (is_upper ? row + 1 : 0), "distance"),
                                  end - (is_upper ? row + 1 : 0)));
        }
        fill(row, std::exchange(col, reached), *line, from);
        if (col == end) break;
      }
    }
    if (next < lines.size()) {
      fail(lines[next],
           fmt::format(
               "this comes after the {} that the count on line {} announces; give one matrix",
               counted(size, "row"), count.line));
    }
  }

  static bool is_long_header(const MatrixLine& line) {
    if (line.size() != 3 || line.cells.size() < 3) return false;
    const std::string heading = plain_form(line.cells[2]);
    return heading.starts_with("dist") || heading == "value";
  }

  static bool is_pair(const MatrixLine& line) { return line.size() == 3 && line.text_end == 2; }

  void read_long(Lines lines) {
    std::unordered_map<std::string, std::size_t> row_of;
    for (const MatrixLine& line : lines) {
      if (line.size() != 3) fail(line, "this row should have two names and a distance");
      require_numbers(line, 2);
      for (const std::string& name : std::span(line.cells).first(2)) {
        if (row_of.try_emplace(name, row_of.size()).second) add_row(name, line);
      }
    }
    Matrix& distances = allocate(row_of.size(), lines);
    for (const MatrixLine& line : lines) {
      const std::size_t a = row_of[line.cells[0]];
      const std::size_t b = row_of[line.cells[1]];
      if (!std::isnan(distances(a, b)) && distances(a, b) != line.values[2]) {
        fail(line, fmt::format("{} and {} have another distance above; keep one",
                               excerpt(line.cells[0]), excerpt(line.cells[1])));
      }
      distances(a, b) = distances(b, a) = line.values[2];
    }
  }

  /// How many of the `rows` are named by a cell of the header.
  static std::size_t rows_named(const MatrixLine& header, Lines rows) {
    std::vector<std::string> names = header.cells;
    std::ranges::sort(names);
    return static_cast<std::size_t>(std::ranges::count_if(rows, [&](const MatrixLine& row) {
      return std::ranges::binary_search(names, row.cells[0]);
    }));
  }

  /// Whether the first row and column of a square of numbers are distances, though the corner is
  /// not 0. Numbers that head rows and columns are as symmetric as distances are.
  bool is_bare_square(Lines lines) const {
    const std::size_t size = lines.size();
    if (size < 3 || lines[0].size() != size || lines.back().size() + 1 < size ||
        std::ranges::any_of(lines, &MatrixLine::text_end)) {
      return false;
    }
    if (!lines[0].cells[0].empty()) return true;
    if (lines[1].size() < size || !lines[1].cells[1].empty()) return false;
    std::set<double> edge;
    for (const MatrixLine& line : lines.subspan(1)) {
      if (!is_whole_number(line.cells[0]) || !edge.insert(line.values[0]).second) return true;
    }
    if (*edge.begin() <= 1 && *edge.rbegin() - *edge.begin() + 2 == static_cast<double>(size))
      return false;
    fail(lines[0], "these numbers could be names or distances; write 0 on the diagonal");
  }

  void read_table(Lines lines, std::size_t first) {
    // A header of numbers with no corner is one short of the lines.
    if (lines[first].size() > 2 && lines[first].size() + 1 == lines.size() - first &&
        lines[first].text_end == 0)
      ++first;
    // Without names the corner is the first distance, 0.
    const bool has_names = (lines[first].values[0] != 0 && !is_bare_square(lines.subspan(first))) ||
                           lines[first].size() > lines.size() - first;
    if (has_names) {
      const Lines below = lines.subspan(first + 1);
      const bool heads_numbers = !below.empty() &&
                                 rows_named(lines[first], below) == below.size() &&
                                 lines[first].size() <= below.size() + 1;
      // The first row of a lower triangle may be a bare name.
      const bool follows_name = first > 0 && lines[first - 1].size() == 1 &&
                                lines[first].size() == 2 &&
                                lines.back().size() == lines.size() - first + 1;
      first = follows_name ? first - 1 : (heads_numbers ? first + 1 : first);
    }
    const Lines rows = lines.subspan(first);
    const std::size_t from = has_names ? 1 : 0;
    std::size_t widest = 0;
    for (const MatrixLine& row : rows) {
      require_numbers(row, from);
      widest = std::max(widest, row.size() - from);
    }
    const bool is_triangle =
        rows.back().size() > rows.front().size() && rows.front().size() <= 1 + from;
    for (const MatrixLine& row : rows) {
      if (row.size() - from > rows.size() || widest + (is_triangle ? 1 : 0) < rows.size()) {
        fail(row, fmt::format(
                      "this row has {}, but there are {}; the matrix must be square or a triangle",
                      counted(row.size() - from, "distance"), counted(rows.size(), "row")));
      }
    }
    allocate(rows.size(), rows);
    const MatrixLine* const header =
        first > 0 && lines[first - 1].size() + 1 >= rows.size() ? &lines[first - 1] : nullptr;
    const bool is_named_above = header != nullptr && header->size() == rows.size();
    for (std::size_t i = 0; i < rows.size(); ++i)
      add_row(has_names ? rows[i].cells[0]
                        : (is_named_above ? header->cells[i] : std::to_string(i + 1)),
              rows[i]);
    if (header != nullptr && has_names && rows_named(*header, rows) > 0) check_header(*header);
    for (std::size_t i = 0; i < rows.size(); ++i) fill(i, 0, rows[i], from);
  }

  void check_header(const MatrixLine& header) const {
    const std::span<const std::string> names = matrix_.names;
    std::span<const std::string> cells = std::span(header.cells).first(header.size());
    if (cells.size() > names.size() ||
        (cells[0] != names[0] && cells.size() > 1 && cells[1] == names[0]))
      cells = cells.subspan(1);
    for (std::size_t i = 0; i < std::min(cells.size(), names.size()); ++i) {
      if (plain_form(cells[i]) == plain_form(names[i])) continue;
      fail(header,
           fmt::format("column {} is headed {} but row {} is {}; put rows and columns in one order",
                       i + 1, excerpt(cells[i]), i + 1, excerpt(names[i])));
    }
  }

  std::string file_;
  char separator_;
  NamedMatrix matrix_;
};

}  // namespace

NamedMatrix read_matrix_text(TextSource& source, const Context& context) {
  MatrixLines text = read_matrix_lines(source, context);
  return MatrixLayouts(source.name(), text.separator).read(text.lines);
}

}  // namespace treeatlas
