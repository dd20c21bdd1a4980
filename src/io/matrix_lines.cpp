#include "matrix_lines.hpp"

#include <utf8.h>

#include <algorithm>
#include <cmath>

#include "lexer.hpp"
#include "rows.hpp"
#include "treeatlas/base/matrix.hpp"
#include "treeatlas/io/sheet.hpp"

namespace treeatlas {
namespace {

/// A name may have so many words, and a header so many lines above it.
constexpr std::size_t kEarly = 8;

/// Removes the next cell, without its quotes. `rest` has no data once the last is taken.
std::string take_cell(std::string_view& rest, char separator) {
  std::string cell;
  while (rest.starts_with(' ')) rest.remove_prefix(1);
  if (rest.starts_with('"') && quoted_length(rest) != std::string_view::npos) {
    cell = unquote(rest.substr(0, quoted_length(rest)));
    rest.remove_prefix(quoted_length(rest));
  }
  const std::size_t end = separator == ' ' ? rest.find_first_of(" \t") : rest.find(separator);
  cell += trim(rest.substr(0, end));
  rest = end == std::string_view::npos ? std::string_view() : rest.substr(end + 1);
  if (cell.starts_with('\'') && needs_formula_guard(cell)) cell.erase(0, 1);
  return cell;
}

MatrixLine cut_line(std::string_view rest, char separator, bool keeps_cells) {
  MatrixLine line;
  std::size_t filled = 0;
  while (!(separator == ' ' ? rest = trim(rest) : rest).empty()) {
    const bool is_kept = keeps_cells || line.size() < kEarly;
    std::string_view after = rest;
    if (const auto number = is_kept ? std::nullopt : take_number(after);
        number && (after.empty() || after.front() == separator)) {
      line.values.push_back(*number);
      filled = line.size();
      rest = after.substr(after.empty() ? 0 : 1);
      continue;
    }
    std::string cell = take_cell(rest, separator);
    const std::optional<double> number = parse_decimal(cell);
    line.values.push_back(number.value_or(kNA));
    if (!cell.empty()) filled = line.size();
    const bool is_text = !number && !is_missing(cell) && cell != "-";
    if (is_text) line.text_end = line.size();
    if (!is_kept && !is_text) continue;
    line.cells.resize(line.size());
    line.cells.back() = std::move(cell);
  }
  line.values.resize(filled);
  line.values.shrink_to_fit();
  return line;
}

char find_separator(TextSource& source) {
  while (!source.exhausted() && count_line_ends(source.window()) <= 2 * kEarly) source.extend(1);
  std::string_view text = source.window();
  std::vector<std::string_view> lines = take_whole_lines(text, source.exhausted());
  std::erase_if(lines, [](std::string_view line) { return trim(line).empty(); });
  lines.resize(std::min(lines.size(), 2 * kEarly));
  // The best gives the most numbers. Decimal commas would double them, so earlier ones are
  // favoured.
  std::pair best{std::size_t{0}, ' '};
  for (const char separator : {'\t', ';', '|', ' ', ','}) {
    std::size_t numbers = 0;
    for (const std::string_view line : lines) {
      const std::vector<double> values = cut_line(line, separator, false).values;
      numbers += static_cast<std::size_t>(
          std::count_if(values.begin() + (values.empty() ? 0 : 1), values.end(),
                        [](double value) { return !std::isnan(value); }));
    }
    if (numbers > 2 * best.first) best = {numbers, separator};
  }
  return best.second;
}

}  // namespace

MatrixLines read_matrix_lines(TextSource& source, const Context& context) {
  MatrixLines result{.separator = find_separator(source)};
  for (std::size_t line = 1;; source.extend(line)) {
    std::string_view rest = source.window();
    const std::vector<std::string_view> texts = take_whole_lines(rest, source.exhausted());
    std::vector<MatrixLine> batch(texts.size());
    std::size_t early = 0;
    for (std::size_t seen = result.lines.size(); early < texts.size() && seen < 2 * kEarly; ++early)
      seen += trim(texts[early]).empty() ? 0 : 1;
    parallel_for(context, texts.size(), [&](std::size_t i) {
      batch[i] = cut_line(texts[i], result.separator, i < early);
      batch[i].line = line + i;
      if (texts[i].starts_with('"') && quoted_length(texts[i]) == std::string_view::npos)
        throw InputError({source.name(), line + i},
                         "this quote is not closed; keep each name on one line");
      if (!std::ranges::all_of(batch[i].cells,
                               [](const std::string& cell) { return utf8::is_valid(cell); }))
        throw InputError({source.name(), line + i},
                         "this is not UTF-8; save the file as \"CSV UTF-8\"");
    });
    for (MatrixLine& each : batch) {
      const bool is_comment =
          each.size() > 0 && each.cells[0].starts_with('#') && each.text_end == each.size();
      if (each.size() > 0 && !is_comment) result.lines.push_back(std::move(each));
    }
    line += texts.size();
    source.consume(source.window().size() - rest.size());
    if (source.exhausted()) return result;
  }
}

}  // namespace treeatlas
