#pragma once

#include <string>
#include <variant>

#include "treeatlas/io/alignment.hpp"
#include "treeatlas/io/read_matrix.hpp"

namespace treeatlas {

/// An alignment if the text starts as one does, and otherwise a matrix.
std::variant<Alignment, NamedMatrix> read_sequences_or_matrix(
    const std::string& path, const Context& context = default_context(),
    MatrixValues values = MatrixValues::kDistances);

}  // namespace treeatlas
