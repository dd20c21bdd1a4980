#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/sheet.hpp"
#include "treeatlas/stats/clustering.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// A column's value for each tree.
struct Factor {
  /// In order of first appearance, as first spelled.
  std::vector<std::string> levels;
  /// `kNone` for a tree that has no value.
  Labels of_tree;
};

/// What is known of each tree: the other columns of its own table, and the rows of other sheets
/// that name it or its file. Rows never join by order.
class Metadata {
 public:
  /// 1.1 and 1.10 are one category, such as a dose, but two identifiers.
  enum class Values : std::uint8_t { kCategories, kIdentifiers };

  /// Names each sheet's key, and warns of rows that match no tree. `wanted` are the columns that
  /// will be asked for.
  Metadata(const Roster& trees, std::span<const std::string> paths,
           std::span<const std::string> wanted, const Context& context = default_context());

  /// The column of this name. "file" and "run" are there too, unless a column has the name. Throws
  /// `InputError`, listing the columns, if there is none, and if two of that name disagree. Warns
  /// of spellings that it merges.
  Factor factor(const std::string& column, Values values = Values::kCategories,
                const Context& context = default_context()) const;
  /// Its cells, empty where a value is missing, if there is such a column.
  std::optional<std::vector<std::string>> cells_of(const std::string& column,
                                                   Values values = Values::kCategories) const;
  /// The headings of the trees' own tables and of the sheets.
  std::vector<std::string> columns() const;
  /// Those of each of these tables.
  std::vector<NumberMarks> marks() const;

 private:
  struct Joined {
    Sheet sheet;
    /// `kNone` for a tree that it does not name.
    std::vector<Index> row_of_tree;
  };

  const Roster* trees_;
  std::vector<Joined> sheets_;
};

}  // namespace treeatlas
