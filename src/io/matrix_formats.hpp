#pragma once

#include <string_view>

#include "text_source.hpp"
#include "treeatlas/io/read_matrix.hpp"

namespace treeatlas {

NamedMatrix read_matrix(TextSource& source, const Context& context);

/// These leave the checks to the caller. A cell that the file leaves out is NA.
NamedMatrix read_npy(TextSource& source);
NamedMatrix read_matrix_text(TextSource& source, const Context& context);

/// A square of NA, or an `InputError` if it cannot fit in memory.
Matrix blank_matrix(std::size_t size);

}  // namespace treeatlas
