#include "io/name_column.hpp"

#include <algorithm>
#include <cstdint>
#include <set>

#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// How fit a column is to name trees, the best first.
enum class ColumnKind : std::uint8_t { kNames, kRowNames, kNumbers, kRepeatedWords, kUnfit };

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool is_name_heading(std::string_view heading) {
  const std::vector<std::string_view> words = split(heading, " .-");
  return is_among(words.back(), {"id", "name"}) ||
         is_among(heading, {"patient", "subject", "case", "donor", "individual", "sample", "gene",
                            "locus", "label", "file", "patientid", "sampleid"});
}

bool is_measurement_heading(std::string_view heading) {
  return std::ranges::any_of(split(heading, " .-("), [](std::string_view word) {
    return is_among(word, {"age", "weight", "height", "length", "size", "count", "n", "score",
                           "dose", "depth", "steps", "sites", "mutations", "survival"});
  });
}

bool is_number_or_date(std::string_view cell) {
  return cell.find_first_not_of("0123456789.,-+/:% ") == std::string_view::npos ||
         resembles_number(cell) || parse_decimal(cell);
}

bool is_fraction(std::string_view cell) {
  return cell.ends_with('%') || (resembles_number(cell) && !is_whole_number(cell)) ||
         (parse_decimal(cell) && !is_whole_number(cell));
}

ColumnKind naming_of(const std::string& heading, std::span<const Sheet::Row* const> rows,
                     std::size_t column) {
  std::set<std::string_view> values;
  for (const Sheet::Row* const row : rows) {
    if (column < row->cells.size() && !row->is_missing(column)) values.insert(row->cells[column]);
  }
  if (values.empty()) return ColumnKind::kUnfit;
  // A patient may have several trees.
  if (is_name_heading(heading)) return ColumnKind::kNames;
  const bool are_distinct = values.size() == rows.size();
  if (2 * static_cast<std::size_t>(std::ranges::count_if(values, is_number_or_date)) <=
      values.size()) {
    if (!are_distinct) return ColumnKind::kRepeatedWords;
    return heading.empty() ? ColumnKind::kRowNames : ColumnKind::kNames;
  }
  const bool is_measured =
      is_measurement_heading(heading) || std::ranges::any_of(values, is_fraction);
  return are_distinct && !is_measured ? ColumnKind::kNumbers : ColumnKind::kUnfit;
}

}  // namespace

std::optional<std::size_t> find_name_column(std::span<const std::string> headings,
                                            std::span<const Sheet::Row* const> rows,
                                            std::span<const std::size_t> columns) {
  const auto heading_of = [&](std::size_t column) {
    return column < headings.size() ? plain_form(headings[column]) : "";
  };
  const auto first_headed = std::ranges::find_if(
      columns, [&](std::size_t column) { return !heading_of(column).empty(); });
  const auto leading = first_headed == columns.end() ? columns.begin() : first_headed;
  std::optional<std::size_t> best;
  ColumnKind best_naming = ColumnKind::kUnfit;
  for (const std::size_t column : columns) {
    const ColumnKind naming = naming_of(heading_of(column), rows, column);
    // Numbers and repeated words name trees only from the front, after any row numbers.
    if (naming >= best_naming || (naming >= ColumnKind::kNumbers && column != *leading)) continue;
    best = column;
    best_naming = naming;
  }
  return best;
}

}  // namespace treeatlas
