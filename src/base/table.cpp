#include "treeatlas/base/table.hpp"

#include <cassert>
#include <utility>

namespace treeatlas {

void Table::add(std::string name, std::variant<Numbers, Texts> cells) {
  const std::size_t rows = std::visit([](const auto& values) { return values.size(); }, cells);
  assert(columns_.empty() || rows == rows_);
  rows_ = rows;
  columns_.push_back({std::move(name), std::move(cells)});
}

}  // namespace treeatlas
