#include "io/name_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "treeatlas/base/error.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// The ways in which a table may spell a name: whole, or as the first word of a FASTA header.
std::array<std::string, 2> keys_of(const std::string& name) {
  return {plain_form(name), plain_form(name.substr(0, name.find_first_of(" \t")))};
}

/// The column that holds the most of the names.
std::size_t column_of_names(const Sheet& sheet, std::span<const std::string> names) {
  std::set<std::string> known;
  for (const std::string& name : names) {
    for (const std::string& key : keys_of(name)) known.insert(key);
  }
  std::vector<std::size_t> hits(sheet.columns.size());
  for (const Sheet::Row& row : sheet.rows) {
    for (std::size_t col = 0; col < hits.size(); ++col)
      hits[col] += known.count(plain_form(row.cells[col]));
  }
  return static_cast<std::size_t>(std::ranges::max_element(hits) - hits.begin());
}

/// Of the `rows` whose name is like `name`, those that spell it exactly if any do, must agree.
const Sheet::Row& only_row(std::vector<const Sheet::Row*> rows, const std::string& name,
                           const Sheet& sheet, std::size_t key, std::size_t column) {
  const auto differs = [&](const Sheet::Row* row) { return row->cells[key] != name; };
  if (!std::ranges::all_of(rows, differs)) std::erase_if(rows, differs);
  for (const Sheet::Row* row : rows) {
    if (row->cells[column] == rows.front()->cells[column]) continue;
    throw InputError(
        {sheet.file, row->line},
        fmt::format("{} has another {} on line {}; keep one of the two rows", excerpt(name),
                    lower_case(sheet.columns[column]), rows.front()->line));
  }
  return *rows.front();
}

}  // namespace

std::vector<const Sheet::Row*> rows_of_names(const Sheet& sheet, std::span<const std::string> names,
                                             std::size_t column) {
  const std::size_t key = column_of_names(sheet, names);
  std::map<std::string, std::vector<const Sheet::Row*>> rows;
  for (const Sheet::Row& row : sheet.rows) rows[plain_form(row.cells[key])].push_back(&row);
  std::vector<const Sheet::Row*> found;
  found.reserve(names.size());
  for (const std::string& name : names) {
    const auto [whole, first_word] = keys_of(name);
    const auto alike = rows.find(rows.contains(whole) ? whole : first_word);
    found.push_back(alike == rows.end() ? nullptr
                                        : &only_row(alike->second, name, sheet, key, column));
  }
  return found;
}

}  // namespace treeatlas
