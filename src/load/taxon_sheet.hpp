#pragma once

#include <string>

#include "load/metadata.hpp"

namespace treeatlas {

/// One column of a table that has a row for each taxon; `Factor::of_tree` is then by taxon. Rows
/// join by the column that names the most taxa, in any letter case and with spaces for underscores.
/// Warns of taxa without a row. Throws `InputError` if there is no such column, if no taxon has a
/// value in it, or if two rows give one taxon different values.
Factor taxon_factor(const std::string& path, const std::string& column, const Taxa& taxa,
                    const Context& context);

}  // namespace treeatlas
