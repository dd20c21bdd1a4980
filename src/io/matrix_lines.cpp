#include "io/matrix_lines.hpp"

#include <utf8.h>

#include <algorithm>

#include "io/cells.hpp"
#include "io/lexer.hpp"
#include "io/limits.hpp"
#include "io/lines.hpp"
#include "io/sheet.hpp"
#include "treeatlas/base/matrix.hpp"

namespace treeatlas {
namespace {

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
    std::string cell = take_cell(rest, separator).text();
    const std::optional<double> number = parse_decimal(cell);
    line.values.push_back(number.value_or(kNA));
    if (number) line.marks.see(cell);
    if (!cell.empty()) filled = line.size();
    const bool is_text = !number && is_word(cell);
    if (is_text) line.text_end = line.size();
    if (!is_kept && !is_text) continue;
    line.cells.resize(line.size());
    line.cells.back() = is_text ? composed(cell) : std::move(cell);
  }
  line.values.resize(filled);
  line.values.shrink_to_fit();
  return line;
}

/// How many of the cells are distances.
std::size_t fit_as_distances(std::span<const TypedCell> cells, char separator) {
  // In "a, b, 1" the blanks only follow the separator.
  const auto ends_in_comma = [](const TypedCell& cell) { return cell.typed.ends_with(','); };
  if (separator == ' ' && std::ranges::any_of(cells, ends_in_comma)) return 0;
  const auto is_number = [](const TypedCell& cell) {
    return parse_decimal(cell.text()).has_value();
  };
  const auto later = static_cast<std::size_t>(std::ranges::count_if(cells.subspan(1), is_number));
  // The first cell may be a name, unless it is the only number in a long table's row.
  return later == 0 && cells.size() > 2 && !cells[2].typed.empty() && is_number(cells[0]) ? 1
                                                                                          : later;
}

char separator_of_matrix(std::span<const TextLine> lines) {
  constexpr std::size_t kEnoughBytes = std::size_t{1} << 16U;
  std::vector<std::string_view> starts;
  for (const TextLine& line : lines.first(std::min(lines.size(), kMostHeaderLines)))
    starts.push_back(line.text.substr(0, kEnoughBytes));
  // Commas come last, since they may be decimal.
  return find_separator(starts, "\t;| ,", fit_as_distances).value_or(' ');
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
std::size_t bytes_of_line(const MatrixLine& line) {
  return 3 * sizeof(line) + line.size() * sizeof(double) +
         line.cells.capacity() * sizeof(std::string);
}

}  // namespace

bool is_word(std::string_view cell) { return !is_missing(cell) && cell != "-"; }

MatrixLines read_matrix_lines(TextSource& source, const Context& context) {
  LineReader reader(source);
  std::vector<TextLine> texts = reader.next_batch(kMostHeaderLines);
  MatrixLines result{.separator = separator_of_matrix(texts)};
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
      bytes += bytes_of_line(each);
      result.lines.push_back(std::move(each));
    }
    require_memory(static_cast<double>(bytes), "the start of the matrix in " + source.name(),
                   "give a smaller one, or save it as npy");
  }
  return result;
}

}  // namespace treeatlas
