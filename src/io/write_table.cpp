#include "io/write_table.hpp"

#include "io/cells.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {

std::string tsv_cell(std::string_view text) {
  std::string cell = needs_formula_guard(text) ? "'" : "";
  cell += text;
  if (cell.find_first_of("\t\r\n\"") == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char c : cell) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

void write_tsv(const Table& table, const TextSink& out) {
  constexpr std::size_t kBytesPerPiece = 1U << 18U;
  std::string text;
  for (const Table::Column& column : table.columns()) text.append(tsv_cell(column.name)) += '\t';
  text.back() = '\n';
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (text.size() > kBytesPerPiece) {
      out(text);
      text.clear();
    }
    for (const Table::Column& column : table.columns()) {
      if (const auto* const numbers = std::get_if<Table::Numbers>(&column.cells)) {
        append_number(text, (*numbers)[row]);
      } else {
        text += tsv_cell(std::get<Table::Texts>(column.cells)[row]);
      }
      text += '\t';
    }
    text.back() = '\n';
  }
  out(text);
}

std::string to_tsv(const Table& table) {
  std::string text;
  write_tsv(table, [&](std::string_view piece) { text += piece; });
  return text;
}

}  // namespace treeatlas
