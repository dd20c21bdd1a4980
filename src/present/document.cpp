#include "treeatlas/present/document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>

#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

std::size_t LazyMatrix::size() const {
  const std::size_t count =
      cols.empty() ? rows.size() * (rows.size() - 1) / 2 : rows.size() * cols.size();
  require_memory(static_cast<double>(count) * sizeof(double),
                 fmt::format("a matrix of {} distances", count),
                 "write it to a file with --output, or keep fewer trees with --thin");
  return count;
}

const Table& Document::table(std::string_view name) const {
  const auto found = std::ranges::find(tables, name, &NamedTable::name);
  assert(found != tables.end());
  return found->table;
}

std::vector<NamedTable> Document::tables_with_main_first() const {
  std::vector<NamedTable> listed = tables;
  std::ranges::stable_partition(listed,
                                [&](const NamedTable& each) { return each.name == main_table; });
  return listed;
}

}  // namespace treeatlas
