#include "io/sheet.hpp"

#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <array>
#include <set>

#include "io/lexer.hpp"
#include "io/limits.hpp"
#include "io/rows.hpp"
#include "treeatlas/base/matrix.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

using Row = Sheet::Row;

void check_size(const std::string& name, std::size_t rows, std::size_t cells) {
  constexpr std::string_view kRemedy = "delete the columns or rows that are not needed";
  if (cells > kMostCells) {
    throw InputError({name}, fmt::format("the table has over {} cells, the limit, counting empty "
                                         "ones; {}",
                                         kMostCells, kRemedy));
  }
  // Vectors that grow have up to as much room again.
  require_memory(2 * static_cast<double>(rows * sizeof(Row) + cells * sizeof(std::string)),
                 "the table in " + name, kRemedy);
}

/// The separator that parts most of the first rows, and above all that sets apart a heading that
/// is `expected`. A decimal comma or a space in a name is tried after the true separator.
char separator_of_sheet(std::string_view text, std::span<const std::string> expected) {
  constexpr std::size_t kEnoughLines = 200;
  constexpr std::size_t kEnoughBytes = 4096;
  std::vector<std::string_view> lines;
  while (!text.empty() && lines.size() < kEnoughLines) {
    const std::string_view line = take_line(text);
    if (!trim(line).empty() && (lines.empty() || !line.starts_with('#')))
      lines.push_back(line.substr(0, kEnoughBytes));
  }
  const auto fit = [&](std::span<const TypedCell> cells, char separator) -> std::size_t {
    std::vector<std::string> texts;
    for (const TypedCell& cell : cells) texts.push_back(cell.text());
    if (std::all_of(texts.begin() + 1, texts.end(), std::mem_fn(&std::string::empty))) return 0;
    // Any word of a title could pass for a heading.
    return separator != ' ' && find_any_column(texts, expected) ? 2 * kEnoughLines : 1;
  };
  return find_separator(lines, std::string(kCellSeparators) + ' ', fit).value_or(',');
}

struct Grid {
  std::vector<Row> rows;
  char separator = ',';
  /// Whether the text starts with a quote, as R's does.
  bool quoted = false;
};

Grid read_grid(TextSource& source, std::span<const std::string> expected) {
  const std::string_view text = source.window();
  Grid grid{.separator = separator_of_sheet(text, expected), .quoted = text.starts_with('"')};
  const std::size_t lines = count_line_ends(text);
  check_size(source.name(), lines, lines + count_byte(text, grid.separator));
  RowReader reader(source, grid.separator);
  std::size_t parted = 0;
  for (auto batch = reader.next_batch(); !batch.empty(); batch = reader.next_batch()) {
    for (Row& row : batch) {
      while (row.cells.back().empty()) row.cells.pop_back();
      if (row.cells.size() > 1) ++parted;
      if (row.cells.size() > 1 || !row.cells.front().starts_with('#'))
        grid.rows.push_back(std::move(row));
    }
  }
  if (parted > 1 && 2 * parted >= grid.rows.size()) return grid;
  throw InputError(
      {source.name()},
      "this is not a table with a header and two or more columns; save it as CSV or TSV");
}

/// R writes no heading above its row names. A decimal comma or a space in a value also makes a row
/// one cell wider than the header, so those separators need more signs.
bool has_row_names(const Grid& grid, std::size_t header) {
  const std::span<const Row> body = std::span(grid.rows).subspan(header + 1);
  const auto is_one_wider = [&](const Row& row) {
    return row.cells.size() == grid.rows[header].cells.size() + 1;
  };
  if (body.empty() || !std::ranges::all_of(body, is_one_wider)) return false;
  if (grid.separator == '\t') return true;
  if (grid.separator == ',') {
    const auto may_be_decimal = [](const Row& row) {
      const auto are_digits = [](const std::string& left, const std::string& right) {
        return parse_number(left) && is_whole_number(right);
      };
      return std::adjacent_find(row.cells.begin() + 1, row.cells.end(), are_digits) !=
             row.cells.end();
    };
    return grid.quoted && !std::ranges::all_of(body, may_be_decimal);
  }
  const auto is_numbered = [](const Row& row) { return is_whole_number(row.cells.front()); };
  return grid.quoted || std::ranges::all_of(body, is_numbered);
}

std::size_t find_header(const Grid& grid, std::span<const std::string> expected) {
  const std::vector<Row>& rows = grid.rows;
  const auto has_expected = [&](const Row& row) {
    return find_any_column(row.cells, expected).has_value();
  };
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].cells.size() > 1 && has_expected(rows[i])) return i;
  }
  if ((grid.quoted || has_expected(rows.front())) && has_row_names(grid, 0)) return 0;
  return static_cast<std::size_t>(std::ranges::max_element(rows, {}, &Row::filled) - rows.begin());
}

}  // namespace

bool Sheet::Row::is_missing(std::size_t column) const {
  return treeatlas::is_missing(cells[column]) && std::ranges::count(quoted_names, column) == 0;
}

std::size_t Sheet::Row::filled() const {
  return cells.size() - static_cast<std::size_t>(std::ranges::count(cells, ""));
}

std::optional<double> Sheet::number(const Row& row, std::string_view text) const {
  if (marks.doubts(text))
    throw InputError({file, row.line}, fmt::format("{} {}", excerpt(text), NumberMarks::kDoubt));
  return parse_decimal(text);
}

Sheet read_sheet(const std::string& path, std::span<const std::string> expected,
                 const Context& context) {
  TextSource source(path, context);
  while (!source.exhausted()) source.extend(1);
  const std::string_view text = source.window();
  if (const auto* const bad = utf8::find_invalid(text.begin(), text.end()); bad != text.end()) {
    throw InputError({source.name(), 1 + count_line_ends({text.begin(), bad})},
                     "this is not UTF-8; save the file as \"CSV UTF-8\"");
  }
  Grid grid = read_grid(source, expected);
  std::vector<Row>& rows = grid.rows;
  const std::size_t header = find_header(grid, expected);
  Sheet sheet{
      .file = source.name(), .columns = rows[header].cells, .marks = NumberMarks(grid.separator)};
  const std::span<Row> body = std::span(rows).subspan(header + 1);
  if (has_row_names(grid, header)) sheet.columns.insert(sheet.columns.begin(), "");
  check_size(sheet.file, body.size(), body.size() * sheet.columns.size());
  sheet.ends_in_line_end = rows.back().terminated;
  // A program that resumes a run may write its titles and header again.
  std::set<std::vector<std::string>> opening{sheet.columns};
  for (Row& row : std::span(rows).first(header + 1)) opening.insert(std::move(row.cells));
  for (Row& row : body) {
    if (opening.contains(row.cells)) continue;
    if (row.cells.size() > sheet.columns.size()) {
      throw InputError(
          {sheet.file, row.line},
          fmt::format(
              "this row has {} cells and the header {}; give every column a heading, and put a "
              "value that holds the separator in quotes",
              row.cells.size(), sheet.columns.size()));
    }
    for (const std::string& cell : row.cells) sheet.marks.see(cell);
    row.cells.resize(sheet.columns.size());
    sheet.rows.push_back(std::move(row));
  }
  return sheet;
}

std::string plain_form(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
  std::string plain;
  for (std::size_t at = 0; (at = text.find(kNoBreakSpace)) != std::string_view::npos;) {
    plain.append(text.substr(0, at)) += ' ';
    text.remove_prefix(at + kNoBreakSpace.size());
  }
  plain = lower_case(composed(plain.append(text)));
  std::ranges::replace(plain, '_', ' ');
  plain = trim(plain);
  // Whole numbers stay as typed: they are often identifiers, in which 007 is not 7.
  if (const auto number = parse_decimal(plain);
      number && plain.find_first_of(".,") != std::string::npos) {
    plain.clear();
    append_number(plain, *number);
  }
  return plain;
}

std::optional<std::size_t> find_column(std::span<const std::string> columns,
                                       std::string_view name) {
  auto found = std::ranges::find(columns, name);
  if (found == columns.end()) found = std::ranges::find(columns, plain_form(name), plain_form);
  return found == columns.end() ? std::nullopt
                                : std::optional<std::size_t>(found - columns.begin());
}

std::optional<std::size_t> find_any_column(std::span<const std::string> columns,
                                           std::span<const std::string> names) {
  for (const std::string& name : names) {
    if (const auto found = find_column(columns, name)) return found;
  }
  return std::nullopt;
}

bool is_missing(std::string_view cell) {
  if (!cell.empty() && is_digit(cell.back())) return false;
  constexpr std::array<std::string_view, 7> kSpellings{"", "na", "n/a", "#n/a", "nan", "null", "?"};
  return std::ranges::find(kSpellings, plain_form(cell)) != kSpellings.end();
}

bool resembles_number(std::string_view cell) {
  // Accountants write a negative number in parentheses, or with its sign last.
  if (cell.starts_with('-') || cell.starts_with('(')) cell.remove_prefix(1);
  if (cell.ends_with('-') || cell.ends_with(')')) cell.remove_suffix(1);
  // The bytes above ASCII are those of a minus sign, and of no-break and thin spaces.
  constexpr std::string_view kMarks = "0123456789.,' \xE2\x88\x92\xC2\xA0\x80\xAF\x89";
  return cell.find_first_not_of(kMarks) == std::string_view::npos &&
         std::ranges::any_of(cell, is_digit);
}

}  // namespace treeatlas
