// The layouts in which people and programs write distances.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <set>
#include <unordered_map>
#include <utility>

#include "io/limits.hpp"
#include "io/matrix_formats.hpp"
#include "io/matrix_lines.hpp"
#include "io/sheet.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

using Lines = std::span<MatrixLine>;
/// Those of a long table that hold the two names and the distance.
using PairColumns = std::array<std::size_t, 3>;

constexpr std::size_t kMashColumns = 5;

/// Mash writes two names, their distance, a p-value and the hashes they share, as in 40/1000.
bool is_mash_row(const MatrixLine& line) {
  if (line.size() != kMashColumns || line.cells.size() < kMashColumns) return false;
  const std::vector<std::string_view> hashes = split(line.cells[kMashColumns - 1], "/");
  return hashes.size() == 2 && std::ranges::all_of(hashes, is_whole_number);
}

bool ends_in_number(const MatrixLine& line) {
  return line.text_end < line.size() || is_mash_row(line);
}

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

/// Whether the rows are an upper triangle pushed to the left, down to a bare name or a lone 0.
/// Their distances start at cell `from`.
bool is_ragged_upper(Lines rows, std::size_t from) {
  const MatrixLine& last = rows.back();
  const auto breaks_step = [](const MatrixLine& above, const MatrixLine& below) {
    return above.size() != below.size() + 1;
  };
  return rows.size() > 1 && std::ranges::adjacent_find(rows, breaks_step) == rows.end() &&
         (last.size() == from || (last.size() == from + 1 && last.values.back() == 0));
}

class MatrixLayouts {
 public:
  MatrixLayouts(std::string file, MatrixLines& text)
      : file_(std::move(file)), separator_(text.separator), values_(&text.values) {}

  NamedMatrix read(Lines lines) && {
    for (std::size_t top = 0; top < std::min(lines.size(), kMostHeaderLines); ++top) {
      if (is_printed_dist(lines.subspan(top))) return read_printed_dist(lines.subspan(top), file_);
      if (const auto columns = headed_columns(lines.subspan(top))) {
        read_long(lines.subspan(top + 1), *columns, lines[top].size());
        return std::move(matrix_);
      }
      // No header comes after a row of distances.
      if (ends_in_number(lines[top])) break;
    }
    // Titles come before the first line that ends in a number, and so does a header.
    const auto first =
        static_cast<std::size_t>(std::ranges::find_if(lines, ends_in_number) - lines.begin());
    if (first == lines.size()) {
      throw InputError({file_},
                       "no distances found; give a table of numbers with any names in its first "
                       "column and no other text, PHYLIP or npy");
    }
    if (is_mash_row(lines[first])) {
      read_long(lines.subspan(first), {0, 1, 2}, kMashColumns);
    } else if (is_count(lines[first])) {
      read_phylip(lines[first], lines.subspan(first + 1));
    } else if (first > 0 ? is_long_header(lines[first - 1]) : std::ranges::all_of(lines, is_pair)) {
      read_long(lines.subspan(first), {0, 1, 2}, 3);
    } else {
      read_table(lines, first);
    }
    return std::move(matrix_);
  }

 private:
  [[noreturn]] void fail(const MatrixLine& line, const std::string& message) const {
    throw InputError({file_, line.line}, message);
  }

  [[noreturn]] void refuse_word(const MatrixLine& line, std::size_t column) const {
    fail(line, fmt::format("{} in column {} is not a number; correct it, or write NA",
                           excerpt(line.cells[column]), column + 1));
  }

  void require_numbers(const MatrixLine& line, std::size_t from) const {
    if (line.text_end > from) refuse_word(line, line.text_end - 1);
  }

  static std::string name_in(const MatrixLine& line, std::size_t words) {
    std::string name = line.cells[0];
    for (std::size_t i = 1; i < std::min(words, line.cells.size()); ++i)
      name += " " + line.cells[i];
    return name;
  }

  void add_row(std::string name, const MatrixLine& line) {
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

  /// If there is a line for each row and none is shorter than a row, the matrix takes the place of
  /// their values, since no row can then reach those of a later line.
  void start_rows(std::size_t size, Lines lines) {
    const auto is_short = [&](const MatrixLine& line) { return line.size() < size; };
    const bool is_in_place = lines.size() == size && std::ranges::none_of(lines, is_short);
    cells_ = is_in_place ? std::span(*values_).first(size * size) : allocate(size, lines).values();
  }

  /// Moves the line's values from cell `from` on into the row, from column `col` on.
  void fill(std::size_t size, std::size_t row, std::size_t col, const MatrixLine& line,
            std::size_t from) {
    require_numbers(line, from);
    const std::span<const double> values = line.values.subspan(from);
    const std::span<double> cells = cells_.subspan(row * size, size);
    std::memmove(cells.data() + col, values.data(), values.size_bytes());
    if (cells_.data() != values_->data()) return;
    std::ranges::fill(cells.first(col), kNA);
    std::ranges::fill(cells.subspan(col + values.size()), kNA);
  }

  void finish_rows(std::size_t size) {
    if (cells_.data() != values_->data()) return;
    values_->resize(size * size);
    matrix_.distances = Matrix(size, size, std::move(*values_));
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
    start_rows(size, lines);
    const auto words_of = [&](const MatrixLine& line) {
      return separator_ == ' ' ? std::max<std::size_t>(1, line.text_end) : 1;
    };
    const std::size_t given = lines[0].size() - words_of(lines[0]);
    // The diagonal of identities is 1 or 100.
    const double corner = lines[0].values.back();
    const bool is_lower =
        given == 0 || (given == 1 && (corner == 0 || (size > 2 && (corner == 1 || corner == 100))));
    const std::size_t last = lines.back().size() - words_of(lines.back());
    const bool is_upper =
        !is_lower && lines.size() == size && last <= 1 && given + 1 == size + last;
    std::size_t next = 0;
    for (std::size_t row = 0; row < size; ++row) {
      if (next == lines.size())
        fail(count,
             fmt::format("the count is {}, but there are only {}", size, counted(row, "row")));
      const std::size_t end = is_lower ? row + given : size;
      const std::size_t start = is_upper ? row + 1 - last : 0;
      std::size_t col = start;
      MatrixLine* line = &lines[next++];
      // A name may end in a number, as in "Taxon 1", if the diagonal then falls on 0.
      std::size_t from = words_of(*line);
      if (separator_ == ' ' && line->text_end > 0 && line->size() == from + 1 + end - col &&
          from < line->cells.size() && is_whole_number(line->cells[from]) &&
          (row >= end || col > row || line->values[from + 1 + row - col] == 0)) {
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
                                  counted(reached - start, "distance"), end - start));
        }
        fill(size, row, std::exchange(col, reached), *line, from);
        if (col == end) break;
      }
    }
    if (next < lines.size()) {
      fail(lines[next],
           fmt::format(
               "this comes after the {} that the count on line {} announces; give one matrix",
               counted(size, "row"), count.line));
    }
    finish_rows(size);
  }

  static bool is_long_header(const MatrixLine& line) {
    if (line.size() != 3 || line.cells.size() < 3) return false;
    const std::string heading = plain_form(line.cells[2]);
    return heading.starts_with("dist") || heading == "value";
  }

  static bool is_pair(const MatrixLine& line) { return line.size() == 3 && line.text_end == 2; }

  /// Those of a long table under `lines[0]`, if it has its distances in any column, or columns
  /// after its three, or R's unheaded row numbers. Blanks would make a header of any title.
  std::optional<PairColumns> headed_columns(Lines lines) const {
    const MatrixLine& header = lines[0];
    if (separator_ == ' ' || lines.size() < 2 || header.size() > kEarlyCells) return std::nullopt;
    std::vector<std::size_t> others;
    std::optional<std::size_t> distance;
    for (std::size_t column = 0; column < header.size(); ++column) {
      const std::string heading = plain_form(header.cells[column]);
      if (!distance && (heading == "distance" || heading == "dist" || heading == "value")) {
        distance = column;
      } else if (!heading.empty()) {
        others.push_back(column);
      }
    }
    if (!distance || others.size() < 2) return std::nullopt;
    if (others.size() > 2 && (*distance < others[1] || *distance > others[2])) return std::nullopt;
    // A square table may have such a word for its corner or for a taxon.
    if (rows_named(header, lines.subspan(1)) + 1 >= header.size()) return std::nullopt;
    return PairColumns{others[0], others[1], *distance};
  }

  void read_long(Lines lines, const PairColumns& columns, std::size_t width) {
    const auto [one, other, distance] = columns;
    std::unordered_map<std::string, std::size_t> row_of;
    for (const MatrixLine& line : lines) {
      if (line.size() <= std::ranges::max(columns) || line.size() > width ||
          line.cells[one].empty() || line.cells[other].empty())
        fail(line, "this row should have two names and a distance");
      if (std::isnan(line.values[distance]) && is_word(line.cells[distance]))
        refuse_word(line, distance);
      for (const std::size_t column : {one, other}) {
        const std::string& name = line.cells[column];
        if (row_of.try_emplace(composed(name), row_of.size()).second) add_row(name, line);
      }
    }
    Matrix& distances = allocate(row_of.size(), lines);
    for (const MatrixLine& line : lines) {
      const std::size_t a = row_of[composed(line.cells[one])];
      const std::size_t b = row_of[composed(line.cells[other])];
      if (!std::isnan(distances(a, b)) && distances(a, b) != line.values[distance]) {
        fail(line, fmt::format("{} and {} have another distance above; keep one",
                               excerpt(line.cells[one]), excerpt(line.cells[other])));
      }
      distances(a, b) = distances(b, a) = line.values[distance];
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
    const bool is_upper = is_ragged_upper(rows, from);
    const bool is_triangle =
        is_upper || (rows.back().size() > rows.front().size() && rows.front().size() <= 1 + from);
    for (const MatrixLine& row : rows) {
      if (row.size() - from > rows.size() || widest + (is_triangle ? 1 : 0) < rows.size()) {
        fail(row, fmt::format(
                      "this row has {}, but there are {}; the matrix must be square or a triangle",
                      counted(row.size() - from, "distance"), counted(rows.size(), "row")));
      }
    }
    start_rows(rows.size(), rows);
    const MatrixLine* const header =
        first > 0 && lines[first - 1].size() + 1 >= rows.size() ? &lines[first - 1] : nullptr;
    const bool is_named_above = header != nullptr && header->size() == rows.size();
    for (std::size_t i = 0; i < rows.size(); ++i)
      add_row(has_names ? rows[i].cells[0]
                        : (is_named_above ? header->cells[i] : std::to_string(i + 1)),
              rows[i]);
    if (header != nullptr && has_names && rows_named(*header, rows) > 0) check_header(*header);
    for (std::size_t i = 0; i < rows.size(); ++i)
      fill(rows.size(), i, is_upper ? rows.size() + from - rows[i].size() : 0, rows[i], from);
    finish_rows(rows.size());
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
  std::vector<double>* values_;
  /// Those of the matrix, while it is filled row by row.
  std::span<double> cells_;
  NamedMatrix matrix_;
};

}  // namespace

NamedMatrix read_matrix_text(TextSource& source, const Context& context) {
  MatrixLines text = read_matrix_lines(source, context);
  const Lines lines = without_notes(text.lines);
  NamedMatrix matrix = MatrixLayouts(source.name(), text).read(lines);
  // A title's numbers say nothing of the distances.
  const Lines rows(std::ranges::find(lines, matrix.lines.front(), &MatrixLine::line), lines.end());
  NumberMarks marks(text.separator);
  for (const MatrixLine& row : rows) marks.see(row.marks);
  for (const MatrixLine& row : rows) {
    if (marks.doubts(row.marks))
      throw InputError({source.name(), row.line},
                       fmt::format("a distance here {}", NumberMarks::kDoubt));
  }
  return matrix;
}

}  // namespace treeatlas
