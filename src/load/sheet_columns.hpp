#pragma once

#include <fmt/core.h>

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "io/sheet.hpp"
#include "load/spelling.hpp"
#include "treeatlas/base/error.hpp"
#include "treeatlas/base/matrix.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {

/// A column that the user may name with an option, or that has one of some usual headings.
struct WantedColumn {
  std::string option;
  std::string given;
  std::vector<std::string> usual;

  std::vector<std::string> headings() const { return given.empty() ? usual : std::vector{given}; }

  /// Throws `InputError` if a column that was named is not there.
  std::optional<std::size_t> find(const Sheet& sheet) const {
    return given.empty() ? find_any_column(sheet.columns, usual) : require(sheet);
  }

  std::size_t require(const Sheet& sheet) const {
    if (const auto found = find_any_column(sheet.columns, headings())) return *found;
    throw InputError({sheet.file},
                     fmt::format("no column is headed {}; choose with {} among {}",
                                 excerpt(headings().front()), option, listed(sheet.columns, 20)));
  }
};

/// Numbers the values of a column by first appearance, whatever their letter case.
class Levels {
 public:
  /// Throws `InputError` for an empty cell.
  Index of(const Sheet& sheet, const Sheet::Row& row, std::size_t column) {
    const std::string& cell = row.cells[column];
    if (cell.empty())
      throw InputError({sheet.file, row.line},
                       fmt::format("{} is empty; fill it in", excerpt(sheet.columns[column])));
    const auto [entry, is_new] =
        number_of_.try_emplace(key_of(cell), static_cast<Index>(names.size()));
    if (is_new) {
      names.push_back(cell);
      lines.push_back(row.line);
    }
    return entry->second;
  }

  std::vector<std::string> names;
  std::vector<std::size_t> lines;

 private:
  /// A full stop at the end, and the wide letters of East Asian keyboards, make no new value
  /// either.
  static std::u32string key_of(const std::string& cell) {
    constexpr char32_t kFirstWide = 0xFF01;
    constexpr char32_t kLastWide = 0xFF5E;
    std::u32string key = letters_of(parse_decimal(cell) ? cell : plain_form(cell));
    for (char32_t& letter : key) {
      if (letter >= kFirstWide && letter <= kLastWide) letter = letter - kFirstWide + U'!';
    }
    if (key.size() > 1 && key.back() == U'.') key.pop_back();
    return key;
  }

  std::unordered_map<std::u32string, Index> number_of_;
};

}  // namespace treeatlas
