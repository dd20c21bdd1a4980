#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

namespace treeatlas {

/// Named columns of equal length. Numbers may be `kNA`; whole numbers print as integers. Copies
/// share their cells until one is added to.
class Table {
 public:
  using Numbers = std::vector<double>;
  using Texts = std::vector<std::string>;

  struct Column {
    std::string name;
    std::variant<Numbers, Texts> cells;
  };

  void add(std::string name, std::variant<Numbers, Texts> cells);

  /// Adds the column `cell(0)` to `cell(rows - 1)`, which are all text or all numbers.
  template <typename Cell>
  void add(std::string name, std::size_t rows, const Cell& cell) {
    constexpr bool kIsNumber = std::is_arithmetic_v<std::remove_cvref_t<decltype(cell(0))>>;
    using Cells = std::conditional_t<kIsNumber, Numbers, Texts>;
    Cells cells;
    cells.reserve(rows);
    for (std::size_t row = 0; row < rows; ++row) cells.emplace_back(cell(row));
    add(std::move(name), std::move(cells));
  }

  /// Adds the column of `cell(item)` for each of the `items`.
  template <typename Items, typename Cell>
  void add_each(std::string name, const Items& items, const Cell& cell) {
    add(std::move(name), items.size(),
        [&](std::size_t row) { return std::invoke(cell, items[row]); });
  }

  const std::vector<Column>& columns() const;
  std::size_t rows() const { return rows_; }

 private:
  std::shared_ptr<std::vector<Column>> columns_;
  std::size_t rows_ = 0;
};

struct NamedTable {
  std::string name;
  Table table;
};

}  // namespace treeatlas
