#include "io/matrix_lines.hpp"

#include <utf8.h>

#include <algorithm>
#include <utility>

#include "base/plain_decimal.hpp"
#include "io/cells.hpp"
#include "io/lexer.hpp"
#include "io/limits.hpp"
#include "io/lines.hpp"
#include "io/sheet.hpp"
#include "treeatlas/base/matrix.hpp"

namespace treeatlas {
namespace {

/// A line that has been cut, and still holds its own values.
struct CutLine {
  MatrixLine line;
  std::vector<double> values;
};

/// Moves cells from the start of `rest` to the `cut` for as long as they are bare numbers, and the
/// line is within the limit. Says whether there was any.
bool take_numbers(std::string_view& rest, char separator, CutLine& cut) {
  const char* at = rest.data();
  const char* const end = at + rest.size();
  for (double value = 0; at != end && cut.values.size() <= kMostColumns;) {
    const char* const stop = read_decimal(at, end, value);
    if (stop == nullptr || (stop != end && *stop != separator)) break;
    cut.values.push_back(value);
    if (!cut.line.marks.has_decimal_points()) cut.line.marks.see({at, stop});
    at = stop == end ? end : stop + 1;
    while (separator == ' ' && at != end && *at == ' ') ++at;
  }
  return std::exchange(rest, {at, end}).data() != at;
}

/// Stops once there are more cells than the limit.
CutLine cut_line(std::string_view rest, char separator, bool keeps_cells) {
  CutLine cut;
  MatrixLine& line = cut.line;
  // This is exact for tabs or commas, and spares moving a long row again and again as it grows.
  cut.values.reserve(std::min(count_byte(rest, separator), kMostColumns) + 1);
  std::size_t filled = 0;
  while (!(separator == ' ' ? rest = trim(rest) : rest).empty()) {
    if (cut.values.size() > kMostColumns) return cut;
    const bool is_kept = keeps_cells || cut.values.size() < kEarlyCells;
    if (!is_kept && take_numbers(rest, separator, cut)) {
      filled = cut.values.size();
      continue;
    }
    std::string cell = take_cell(rest, separator).text();
    const std::optional<double> number = parse_decimal(cell);
    cut.values.push_back(number.value_or(kNA));
    if (number) line.marks.see(cell);
    if (!cell.empty()) filled = cut.values.size();
    const bool is_text = !number && is_word(cell);
    if (is_text) line.text_end = cut.values.size();
    if (!is_kept && !is_text) continue;
    line.cells.resize(cut.values.size());
    line.cells.back() = is_text ? composed(cell) : std::move(cell);
  }
  cut.values.resize(filled);
  return cut;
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

CutLine checked_line(const TextLine& text, char separator, bool keeps_cells,
                     const std::string& file) {
  CutLine cut = cut_line(text.text, separator, keeps_cells);
  MatrixLine& line = cut.line;
  line.values = cut.values;
  line.line = text.number;
  check_width(line.size(), file, line.line);
  if (text.text.starts_with('"') && quoted_length(text.text) == std::string_view::npos)
    throw InputError({file, line.line}, "this quote is not closed; keep each name on one line");
  if (!std::ranges::all_of(line.cells,
                           [](const std::string& cell) { return utf8::is_valid(cell); }))
    throw InputError({file, line.line}, "this is not UTF-8; save the file as \"CSV UTF-8\"");
  return cut;
}

/// With the spare room of a growing vector, and the allocator's records.
std::size_t bytes_of_line(const MatrixLine& line) {
  return 3 * sizeof(line) + line.size() * sizeof(double) +
         line.cells.capacity() * sizeof(std::string);
}

/// Makes room for a line of this `width`. After many lines as wide, and if the budget allows, that
/// is room for a whole square, which is then never moved. What stays empty takes no memory.
void make_room(std::vector<double>& values, std::size_t width, const Context& context) {
  if (values.size() + width <= values.capacity()) return;
  const std::size_t square = width * (width + kMostHeaderLines);
  const bool expects_square =
      values.size() >= kMostHeaderLines * width && square > values.capacity() &&
      static_cast<double>(2 * square * sizeof(double)) <= context.memory_budget();
  values.reserve(std::max(2 * (values.size() + width), expects_square ? square : 0));
  prefer_huge_pages(values.data(), values.capacity() * sizeof(double));
}

}  // namespace

bool is_word(std::string_view cell) { return !is_missing(cell) && cell != "-"; }

MatrixLines read_matrix_lines(TextSource& source, const Context& context) {
  LineReader reader(source);
  std::vector<TextLine> texts = reader.next_batch(kMostHeaderLines);
  MatrixLines result{.separator = separator_of_matrix(texts)};
  std::vector<std::size_t> widths;
  for (std::size_t bytes = 0; !texts.empty(); texts = reader.next_batch()) {
    std::vector<CutLine> batch(texts.size());
    parallel_for(context, texts.size(), [&](std::size_t i) {
      const bool is_early = result.lines.size() + i < kMostHeaderLines;
      batch[i] = checked_line(texts[i], result.separator, is_early, source.name());
    });
    for (auto& [each, values] : batch) {
      const bool is_comment =
          each.size() > 0 && each.cells[0].starts_with('#') && each.text_end == each.size();
      if (each.size() == 0 || is_comment) continue;
      bytes += bytes_of_line(each);
      make_room(result.values, values.size(), context);
      result.values.insert(result.values.end(), values.begin(), values.end());
      widths.push_back(values.size());
      result.lines.push_back(std::move(each));
    }
    require_memory(static_cast<double>(bytes), "the start of the matrix in " + source.name(),
                   "give a smaller one, or save it as npy");
  }
  std::span<const double> rest = result.values;
  for (std::size_t i = 0; i < widths.size(); rest = rest.subspan(widths[i++]))
    result.lines[i].values = rest.first(widths[i]);
  return result;
}

}  // namespace treeatlas
