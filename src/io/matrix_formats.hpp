#pragma once

#include <string_view>

#include "io/matrix_lines.hpp"
#include "io/text_source.hpp"
#include "treeatlas/io/read_matrix.hpp"

namespace treeatlas {

/// The cells of a matrix in any format. A format that holds only distances settles unstated
/// `values`.
NamedMatrix read_matrix_cells(TextSource& source, const Context& context, MatrixValues& values);
/// Turns such cells into distances that have passed `check_distances`.
void make_distances(NamedMatrix& matrix, MatrixValues values);

/// Throws `InputError` if the diagonal is 1 or 100, or is left out and the values are near those.
void refuse_likely_identities(const NamedMatrix& matrix);
void turn_identities_to_distances(NamedMatrix& matrix);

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
