#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "statements.hpp"

namespace treeatlas {

/// What a NEXUS or TNT matrix of characters declares of itself.
struct DeclaredMatrix {
  /// TNT writes a set of states as [01], and NEXUS as (01) or {01}.
  StatementReader::Brackets brackets = StatementReader::Brackets::kAreComments;
  std::optional<double> taxa;
  std::optional<double> characters;
  bool is_interleaved = false;
  /// Whether each state is a word, as continuous ones are, and not a letter.
  bool has_words = false;
};

/// The names of the rows, as written. They are not as many as declared if the matrix is damaged.
/// The search stops once they are over `kMostLeaves`.
std::vector<std::string> row_names(std::string_view rows, const DeclaredMatrix& matrix);

}  // namespace treeatlas
