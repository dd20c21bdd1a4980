#include "io/plain_numbers.hpp"

#include <algorithm>
#include <atomic>
#include <filesystem>

#include "io/cells.hpp"
#include "io/sheet.hpp"
#include "io/text_source.hpp"
#include "treeatlas/base/matrix.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

class PlainNumberReader {
 public:
  PlainNumberReader(const std::string& path, std::span<const std::string> expected,
                    const Context& context)
      : source_(path, context), expected_(expected), context_(&context), table_{source_.name()} {}

  std::optional<NumberColumns> read() && {
    while (take_whole_lines()) {
      if (source_.exhausted()) {
        if (table_.lines.size() < 2 || !take_last_line()) break;
        return std::move(table_);
      }
      if (source_.window().contains('\r') && !source_.window().ends_with('\r')) break;
      source_.extend(line_);
    }
    return std::nullopt;
  }

 private:
  /// Each of these says whether the text was plain.
  bool take_header(std::string_view line) {
    if (std::ranges::any_of(line, [](unsigned char c) { return c > '~' || c == '"'; }))
      return false;
    for (std::string_view rest = trim(line); rest.data() != nullptr;)
      table_.names.push_back(take_cell(rest, '\t').text());
    table_.columns.resize(table_.names.size());
    return table_.names.size() > 1 && !is_space(line.front()) &&
           find_any_column(std::span(table_.names).first(1), expected_);
  }

  bool take_row(std::string_view line, std::size_t row) {
    for (std::vector<double>& column : table_.columns) {
      const std::optional<double> value = take_number(line);
      if (!value || !(line.empty() || line.starts_with('\t'))) return false;
      column[row] = *value;
      if (!line.empty()) line.remove_prefix(1);
    }
    return line.empty();
  }

  bool take_rows(std::span<const std::string_view> rows) {
    constexpr std::size_t kRowsPerTask = 64;
    const std::size_t before = table_.lines.size() - rows.size();
    require_memory(2 * sizeof(double) * static_cast<double>(table_.lines.size()) *
                       static_cast<double>(table_.columns.size()),
                   "the table in " + table_.file, "delete the columns or rows that are not needed");
    for (std::vector<double>& column : table_.columns) column.resize(table_.lines.size());
    std::atomic<bool> is_plain = true;
    parallel_blocks(*context_, rows.size(), kRowsPerTask, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        if (!take_row(rows[i], before + i)) is_plain = false;
      }
    });
    return is_plain;
  }

  bool take_whole_lines() {
    std::vector<std::string_view> rows;
    for (std::size_t end = 0; (end = source_.window().find('\n')) != std::string_view::npos;
         ++line_) {
      std::string_view line = source_.window().substr(0, end);
      source_.consume(end + 1);
      if (line.ends_with('\r')) line.remove_suffix(1);
      if (line.contains('\r')) return false;
      const bool is_comment =
          (line.starts_with('#') || line.starts_with('[')) && !line.contains('\t');
      if (line.empty() || (table_.names.empty() && (is_comment || line.starts_with("# "))))
        continue;
      if (table_.names.empty()) {
        if (!take_header(line)) return false;
        continue;
      }
      // A row has a digit and a tab for each cell, which bounds the memory that it is given.
      if (line.size() + 1 < 2 * table_.names.size()) return false;
      rows.push_back(line);
      table_.lines.push_back(line_);
    }
    return take_rows(rows);
  }

  bool take_last_line() {
    const std::string_view line = source_.window();
    if (line.contains('\r')) return false;
    const std::string_view cells = trim(line);
    if (static_cast<std::size_t>(std::ranges::count(cells, '\t')) + 1 < table_.names.size())
      return true;
    table_.lines.push_back(line_);
    if (!take_rows({&line, 1})) return false;
    table_.unfinished = cells.substr(cells.rfind('\t') + 1);
    table_.columns.back().back() = kNA;
    return true;
  }

  TextSource source_;
  std::span<const std::string> expected_;
  const Context* context_;
  NumberColumns table_;
  std::size_t line_ = 1;
};

}  // namespace

std::optional<NumberColumns> read_plain_numbers(const std::string& path,
                                                std::span<const std::string> expected,
                                                const Context& context) {
  // A pipe could not be read a second time.
  std::error_code ignored;
  if (path == "-" || !std::filesystem::is_regular_file(path, ignored)) return std::nullopt;
  return PlainNumberReader(path, expected, context).read();
}

}  // namespace treeatlas
