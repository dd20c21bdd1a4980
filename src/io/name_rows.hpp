#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "io/sheet.hpp"

namespace treeatlas {

/// For each of the `names` of leaves or sequences, its row of the sheet, or null. They are sought
/// in the column that holds the most of them, however they are typed. Throws `InputError` if two
/// rows of one name differ in the `column` that will be read.
std::vector<const Sheet::Row*> rows_of_names(const Sheet& sheet, std::span<const std::string> names,
                                             std::size_t column);

}  // namespace treeatlas
