#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/base/error.hpp"

namespace treeatlas {

struct ListedName {
  std::string name;
  /// Its file and line, or nothing if it was typed.
  Location where;
};

/// The names that the `items` of an option such as --drop-taxa give. Each item is a name, several
/// between commas, or else a file of names, one to a line or between commas or tabs. Text that
/// `is_known` as a name is taken as one, even if it has commas or quotes or names a file.
std::vector<ListedName> read_name_list(std::span<const std::string> items,
                                       const std::function<bool(std::string_view)>& is_known,
                                       const Context& context);

}  // namespace treeatlas
