#include "matrix_lines.hpp"

#include <utf8.h>

#include <algorithm>
#include <cmath>

#include "lexer.hpp"
#include "limits.hpp"
#include "lines.hpp"
#include "rows.hpp"
#include "treeatlas/base/matrix.hpp"
#include "treeatlas/base/memory.hpp"
#include "treeatlas/io/sheet.hpp"

namespace treeatlas {
namespace {

/// Removes the next cell, without its quotes. `rest` has no data once the last is taken.
std::string take_cell(std::string_view& rest, char separator) {
  static constexpr ByteSet kBlanks(" \t");
  std::string cell;
  while (rest.starts_with(' ')) rest.remove_prefix(1);
  if (rest.starts_with('"') && quoted_length(rest) != std::string_view::npos) {
    cell = unquote(rest.substr(0, quoted_length(rest)));
    rest.remove_prefix(quoted_length(rest));
  }
  const std::size_t end = separator == ' ' ? kBlanks.before(rest).size() : rest.find(separator);
  cell += trim(rest.substr(0, end));
  rest = end >= rest.size() ? std::string_view() : rest.substr(end + 1);
  if (cell.starts_with('\'') && needs_formula_guard(cell)) cell.erase(0, 1);
  return cell;
}

/// Stops once there are more cells than the limit.
MatrixLine cut_line(std::string_view rest, char separator, bool keeps_cells) {
  MatrixLine line;
  std::size_t filled = 0;
  while (!(separator == ' ' ? rest = trim(rest) : rest).empty()) {
    if (line.size() > kMostColumns) return line;
    const bool is_kept = keeps_cells || line.size() < kEarlyCells;
    std::string_view after = rest;
    if (const auto number = is_kept ? std::nullopt : take_number(after);
        number && (after.empty() || after.front() == separator)) {
      line.values.push_back(*number);
      if (!line.marks.has_decimal_points())
        line.marks.see(rest.substr(0, rest.size() - after.size()));
      filled = line.size();
      rest = after.substr(after.empty() ? 0 : 1);
      continue;
    }
    std::string cell = take_cell(rest, separator);
    const std::optional<double> number = parse_decimal(cell);
    line.values.push_back(number.value_or(kNA));
    if (number) line.marks.see(cell);
    if (!cell.empty()) filled = line.size();
    const bool is_text = !number && is_word(cell);
    if (is_text) line.text_end = line.size();
    if (!is_kept && !is_text) continue;
    line.cells.resize(line.size());
    line.cells.back() = std::move(cell);
  }
  line.values.resize(filled);
  line.values.shrink_to_fit();
  return line;
}

char find_separator(std::span<const TextLine> lines) {
  constexpr std::size_t kEnoughBytes = std::size_t{1} << 16U;
  // The best gives the most numbers. Decimal commas would double them, so earlier ones are
  // favoured.
  std::pair best{std::size_t{0}, ' '};
  for (const char separator : {'\t', ';', '|', ' ', ','}) {
    std::size_t numbers = 0;
    for (const TextLine& line : lines.first(std::min(lines.size(), kMostHeaderLines))) {
      const MatrixLine cut = cut_line(line.text.substr(0, kEnoughBytes), separator, false);
      const std::vector<double>& values = cut.values;
      // In "a, b, 1" the blanks only follow the separator.
      const auto ends_in_comma = [](const std::string& cell) { return cell.ends_with(','); };
      if (separator == ' ' && std::ranges::any_of(cut.cells, ends_in_comma)) continue;
      // The first cell may be a name, unless it is the only number in a long table's row.
      const auto is_known = [](double value) { return !std::isnan(value); };
      const auto known = static_cast<std::size_t>(std::ranges::count_if(values, is_known));
      const bool may_be_name = known > 0 && is_known(values[0]) && (known > 1 || values.size() < 3);
      numbers += known - (may_be_name ? 1 : 0);
    }
    if (numbers > 2 * best.first) best = {numbers, separator};
  }
  return best.second;
}

MatrixLine checked_line(const TextLine& text, char separator, bool keeps_cells,
                        const std::string& file) {
  MatrixLine line = cut_line(text.text, separator, keeps_cells);
  line.line = text.number;
  check_width(line.size(), file, line.line);
  if (text.text.starts_with('"') && quoted_length(text.text) == std::string_view::npos)
    throw InputError({file, line.line}, "this quote is not closed; keep each name on one line");
  if (!std::ranges::all_of(line.cells,
                           [](const std::string& cell) { return utf8::is_valid(cell); }))
    throw InputError({file, line.line}, "this is not UTF-8; save the file as \"CSV UTF-8\"");
  return line;
}

/// With the spare room of a growing vector, and the allocator's records.
std::size_t bytes_of(const MatrixLine& line) {
  return 3 * sizeof(line) + line.size() * sizeof(double) +
         line.cells.capacity() * sizeof(std::string);
}

}  // namespace

bool is_word(std::string_view cell) { return !is_missing(cell) && cell != "-"; }

MatrixLines read_matrix_lines(TextSource& source, const Context& context) {
  LineReader reader(source);
  std::vector<TextLine> texts = reader.next_batch(kMostHeaderLines);
  MatrixLines result{.separator = find_separator(texts)};
  for (std::size_t bytes = 0; !texts.empty(); texts = reader.next_batch()) {
    std::vector<MatrixLine> batch(texts.size());
    parallel_for(context, texts.size(), [&](std::size_t i) {
      const bool is_early = result.lines.size() + i < kMostHeaderLines;
      batch[i] = checked_line(texts[i], result.separator, is_early, source.name());
    });
    for (MatrixLine& each : batch) {
      const bool is_comment =
          each.size() > 0 && each.cells[0].starts_with('#') && each.text_end == each.size();
      if (each.size() == 0 || is_comment) continue;
      bytes += bytes_of(each);
      result.lines.push_back(std::move(each));
    }
    require_memory(static_cast<double>(bytes), "the start of the matrix in " + source.name(),
                   "give a smaller one, or save it as npy");
  }
  return result;
}

}  // namespace treeatlas
