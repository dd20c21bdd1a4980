#include "treeatlas/base/table.hpp"

#include <cassert>
#include <utility>

namespace treeatlas {

void Table::add(std::string name, std::variant<Numbers, Texts> cells) {
  const std::size_t rows = std::visit([](const auto& values) { return values.size(); }, cells);
  assert(columns().empty() || rows == rows_);
  if (columns_.use_count() != 1) columns_ = std::make_shared<std::vector<Column>>(columns());
  rows_ = rows;
  columns_->push_back({std::move(name), std::move(cells)});
}

const std::vector<Table::Column>& Table::columns() const {
  static const std::vector<Column> kNoColumns;
  return columns_ ? *columns_ : kNoColumns;
}

}  // namespace treeatlas
