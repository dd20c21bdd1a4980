#include "rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <new>
#include <utility>

#include "lexer.hpp"
#include "limits.hpp"

namespace treeatlas {
namespace {

/// How much is parsed between checks of the limits.
constexpr std::size_t kSliceBytes = std::size_t{1} << 20U;

}  // namespace

bool needs_formula_guard(std::string_view cell) {
  const std::size_t first = cell.find_first_not_of('\'');
  return first != std::string_view::npos &&
         std::string_view("=+-@\t\r").find(cell[first]) != std::string_view::npos;
}

RowReader::RowReader(TextSource& source, char separator) : source_(&source) {
  csv_init(&parser_, CSV_REPALL_NL);
  csv_set_delim(&parser_, static_cast<unsigned char>(separator));
  csv_set_blk_size(&parser_, std::min(kSliceBytes, source.window().size() + 1));
}

RowReader::~RowReader() { csv_free(&parser_); }

void RowReader::end_cell(void* text, std::size_t size, void* reader) {
  auto& self = *static_cast<RowReader*>(reader);
  std::string_view cell(static_cast<const char*>(text), size);
  if (self.row_.cells.empty()) self.row_.line = self.line_;
  self.line_ += count_line_ends(cell);
  self.last_terminator_ = 0;
  cell = trim(cell);
  if (cell.starts_with('\'') && needs_formula_guard(cell)) cell.remove_prefix(1);
  self.row_.cells.emplace_back(cell);
}

void RowReader::end_row(int terminator, void* reader) {
  auto& self = *static_cast<RowReader*>(reader);
  if (terminator != '\n' || self.last_terminator_ != '\r') ++self.line_;
  self.last_terminator_ = terminator;
  self.row_bytes_ = 0;
  Row row = std::exchange(self.row_, {});
  row.terminated = terminator != -1;
  if (!std::ranges::all_of(row.cells, &std::string::empty)) self.rows_.push_back(std::move(row));
}

void RowReader::check_limits() const {
  if (row_bytes_ > kMostRecordBytes) {
    throw InputError(
        {source_->name(), line_},
        fmt::format("this row has not ended after {} MB, the limit; look for a missing quote",
                    kMostRecordBytes >> 20U));
  }
  for (const Row& row : rows_) check_width(row.cells.size(), source_->name(), row.line);
  check_width(row_.cells.size(), source_->name(), row_.line);
}

std::vector<Row> RowReader::next_batch() {
  for (bool is_last = false; rows_.empty() && !is_last;) {
    if (source_->window().empty() && !source_->exhausted()) source_->extend(line_);
    const std::string_view text = source_->window().substr(0, kSliceBytes);
    row_bytes_ += text.size();
    if (csv_parse(&parser_, text.data(), text.size(), end_cell, end_row, this) != text.size()) {
      throw std::bad_alloc();
    }
    source_->consume(text.size());
    is_last = source_->exhausted() && source_->window().empty();
    if (is_last) csv_fini(&parser_, end_cell, end_row, this);
    check_limits();
  }
  return std::exchange(rows_, {});
}

}  // namespace treeatlas
