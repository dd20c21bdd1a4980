#pragma once

// Gives leaves and sequences their dates, from their names or from a table.

#include <span>
#include <string>
#include <vector>

#include "io/dates.hpp"

namespace treeatlas {

/// Dates, each with its text and the name that it belongs to.
struct Dated {
  std::vector<WrittenDate> written;
  std::vector<Date> dates;
};

/// The dates of the `names`, which are at these `places`, in their order.
Dated date_names(std::span<const std::string> names, std::span<const Location> places,
                 const DateSource& source, const Context& context,
                 Undated undated = Undated::kRefused);

}  // namespace treeatlas
