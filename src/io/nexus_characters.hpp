#pragma once

// The rows of a NEXUS DATA or CHARACTERS block (Maddison, Swofford & Maddison 1997).

#include <cstddef>
#include <string>
#include <vector>

#include "lexer.hpp"
#include "statements.hpp"

namespace treeatlas {

/// What the DIMENSIONS and FORMAT commands say of a block's MATRIX.
struct CharacterFormat {
  /// 0 if not given.
  std::size_t taxa = 0;
  std::size_t sites = 0;
  /// In small letters.
  std::string datatype;
  bool interleaved = false;
  bool transposed = false;
  bool has_labels = true;
  /// Whether each state is a word, as continuous ones are, and not one character.
  bool has_tokens = false;
  bool respects_case = false;
  /// NUL if not given.
  char gap = '\0';
  char missing = '\0';
  char match = '\0';
  /// As in "R={AG} U=T".
  std::string equates;

  /// Takes in the `words` that follow DIMENSIONS or FORMAT.
  void read(Words words);
};

struct CharacterRow {
  std::string name;
  bool quoted = false;
  std::size_t line = 0;
  /// A character for each site, as written; '?' for a set of states or a token.
  std::string states;
};

/// The rows in the `words` that follow MATRIX in the `statement`, which has labels and is not
/// transposed. Their number and lengths are left for the caller to check.
std::vector<CharacterRow> read_character_rows(const Statement& statement, Words words,
                                              const CharacterFormat& format);

}  // namespace treeatlas
