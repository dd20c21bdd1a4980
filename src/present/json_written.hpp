#pragma once

#include <cstddef>
#include <functional>

#include "present/json_parts.hpp"

namespace treeatlas {

/// The array of `item(0)` to `item(count - 1)`, each written out as it is made, since a value takes
/// many times the memory of its text. It can only be a member of the document that `text_of` takes.
Json written_array(std::size_t count, const std::function<Json(std::size_t)>& item);

}  // namespace treeatlas
