#pragma once

#include "present/json_parts.hpp"

namespace treeatlas {

/// An array with an object for each row.
inline Json json_of_table_rows(const Table& table) {
  Json rows = Json::array();
  for (const Table::Column& column : table.columns()) {
    const Json cells = json_of_column(column);
    for (std::size_t row = 0; row < cells.size(); ++row) rows[row][column.name] = cells[row];
  }
  return rows;
}

}  // namespace treeatlas
