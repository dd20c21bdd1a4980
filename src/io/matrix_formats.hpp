#pragma once

#include <string_view>

#include "matrix_lines.hpp"
#include "text_source.hpp"
#include "treeatlas/io/read_matrix.hpp"

namespace treeatlas {

NamedMatrix read_matrix(TextSource& source, const Context& context);

/// These leave the checks to the caller. A cell that the file leaves out is NA.
NamedMatrix read_npy(TextSource& source);
NamedMatrix read_matrix_text(TextSource& source, const Context& context);
bool is_mega(const TextSource& source);
NamedMatrix read_mega(TextSource& source);
/// The `lines` start at the header.
bool is_printed_dist(std::span<const MatrixLine> lines);
NamedMatrix read_printed_dist(std::span<const MatrixLine> lines, const std::string& file);

/// A square of NA, or an `InputError` if it cannot fit in memory.
Matrix blank_matrix(std::size_t size);

}  // namespace treeatlas
