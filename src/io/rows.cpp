#include "io/rows.hpp"

#include <algorithm>

#include "io/lexer.hpp"
#include "io/limits.hpp"

namespace treeatlas {
namespace {

/// Of the spellings of a missing value, these may also be a name: of neuraminidase, Namibia, sodium
/// or an allele.
bool is_missing_or_name(std::string_view cell) {
  if (cell.size() > 4) return false;
  const std::string word = lower_case(cell);
  return word == "na" || word == "nan" || word == "null";
}

bool has_unclosed_quote(const TypedCell& cell) {
  return !cell.is_quoted && cell.typed.starts_with('"') &&
         (quoted_length(cell.typed) == std::string_view::npos || count_line_ends(cell.typed) > 0);
}

}  // namespace

std::size_t RowReader::cut_row() {
  const std::string_view text = source_->window();
  std::string_view after = text;
  std::string_view rest = take_line(after);
  for (cells_.clear(); rest.data() != nullptr;) {
    TypedCell cell = take_cell(rest, separator_);
    if (has_unclosed_quote(cell)) {
      const std::string_view onward(cell.typed.begin(), text.end());
      after = onward.substr(std::min(quoted_length(onward), onward.size()));
      rest = {onward.begin(), take_line(after).end()};
      cell = take_cell(rest, separator_);
    }
    cells_.push_back(cell);
    check_width(cells_.size(), source_->name(), line_);
  }
  // The rest of the row, or the line feed after its CR, may be yet to come.
  return after.empty() && !source_->exhausted() ? 0 : text.size() - after.size();
}

Sheet::Row RowReader::make_row(std::string_view text) {
  Sheet::Row row{.line = line_, .terminated = text.ends_with('\n') || text.ends_with('\r')};
  row.cells.reserve(cells_.size());
  column_has_number_.resize(std::max(column_has_number_.size(), cells_.size()));
  for (TypedCell cell : cells_) {
    if (has_unclosed_quote(cell)) {
      if (count_line_ends(text) > 0)
        throw InputError({source_->name(), line_},
                         "a quote here is not closed; close or delete it");
      // A program is still writing this row.
      cell.typed.remove_prefix(1);
    }
    const std::size_t column = row.cells.size();
    const std::string& value = row.cells.emplace_back(cell.text());
    if (cell.is_quoted && is_missing_or_name(value)) row.quoted_names.push_back(column);
    // The first cell may be a title, or one of R's row numbers.
    if (column == 0 || value.empty()) continue;
    has_bare_cell_ = has_bare_cell_ || !cell.is_quoted;
    if (column_has_number_[column] || !parse_decimal(value)) continue;
    column_has_number_[column] = true;
    has_quoted_number_ = has_quoted_number_ || cell.is_quoted;
  }
  return row;
}

std::vector<Sheet::Row> RowReader::next_batch(std::size_t least) {
  constexpr std::size_t kEnoughBytes = std::size_t{4} << 20U;
  std::vector<Sheet::Row> rows;
  for (std::size_t bytes = 0; bytes < kEnoughBytes || rows.empty();) {
    const std::string_view text = source_->window().substr(0, cut_row());
    if (text.empty()) {
      if (source_->exhausted() || rows.size() >= least) break;
      source_->extend(line_);
      continue;
    }
    if (Sheet::Row row = make_row(text); row.filled() > 0) rows.push_back(std::move(row));
    line_ += count_line_ends(text);
    bytes += text.size() + sizeof(Sheet::Row);
    source_->consume(text.size());
  }
  // R writes the text "NA" in quotes and a missing value bare. But quotes say nothing among
  // numbers, or from a writer that puts them around numbers and all else.
  const bool quotes_all = has_quoted_number_ && !has_bare_cell_;
  for (Sheet::Row& row : rows) {
    std::erase_if(row.quoted_names,
                  [&](std::size_t column) { return quotes_all || column_has_number_[column]; });
  }
  return rows;
}

}  // namespace treeatlas
