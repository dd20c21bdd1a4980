#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "io/sheet.hpp"

namespace treeatlas {

/// Which of the `columns` names the trees of a table, judged by its first `rows`, of which there is
/// one at least. A measurement never does.
std::optional<std::size_t> find_name_column(std::span<const std::string> headings,
                                            std::span<const Sheet::Row* const> rows,
                                            std::span<const std::size_t> columns);

}  // namespace treeatlas
