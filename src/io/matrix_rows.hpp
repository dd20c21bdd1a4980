#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/lexer.hpp"
#include "io/statements.hpp"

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

  // The rest is NEXUS's alone.
  /// In lower case.
  std::string datatype;
  bool is_transposed = false;
  bool has_labels = true;
  bool has_new_taxa = false;
  bool respects_case = false;
  /// NUL if not declared.
  char gap = '\0';
  char missing = '\0';
  char match = '\0';
  /// As in "R={AG} U=T".
  std::string equates;

  /// Takes in the `words` that follow NEXUS's DIMENSIONS or FORMAT.
  void read_settings(Words words);
};

struct MatrixRow {
  /// As written, quotes included: a view of the matrix's text.
  std::string_view name;
  /// A character for each state, and '?' for a set of states or a word.
  std::string states;
};

/// The rows are not as many, or as long, as declared if the matrix is damaged.
/// The search stops once they are over `kMostLeaves`.
std::vector<MatrixRow> matrix_rows(std::string_view text, const DeclaredMatrix& matrix);
/// Their names alone.
std::vector<std::string> row_names(std::string_view rows, const DeclaredMatrix& matrix);

}  // namespace treeatlas
