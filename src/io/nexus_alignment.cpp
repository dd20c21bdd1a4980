// The alignment in a NEXUS file's DATA or CHARACTERS block.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "io/alignment_formats.hpp"
#include "io/matrix_rows.hpp"
#include "io/taxon_lists.hpp"

namespace treeatlas {
namespace {

/// For each byte, the character that it stands for.
class SymbolMap {
 public:
  explicit SymbolMap(bool respects_case) : respects_case_(respects_case) {
    for (std::size_t c = 0; c < meant_.size(); ++c) meant_[c] = static_cast<char>(c);
  }

  char operator()(char symbol) const { return meant_[static_cast<unsigned char>(symbol)]; }
  void set(char symbol, char meant) {
    meant_[static_cast<unsigned char>(symbol)] = meant;
    if (respects_case_ || !is_letter(symbol)) return;
    constexpr unsigned kCaseBit = 0x20;
    meant_[static_cast<unsigned char>(symbol) ^ kCaseBit] = meant;
  }
  static bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

 private:
  std::array<char, 256> meant_{};
  bool respects_case_;
};

void require_plain_matrix(const DeclaredMatrix& format, const Location& where) {
  const std::string_view fault = format.is_transposed ? "is transposed"
                                 : !format.has_labels ? "has no names"
                                 : format.has_words   ? "has words or measurements for states"
                                 : format.datatype == "mixed" ? "mixes types of data"
                                                              : "";
  if (fault.empty()) return;
  throw InputError(where, fmt::format("this matrix {}; export it with a named row for each taxon, "
                                      "one type of data and one character for each state",
                                      fault));
}

/// Replaces the symbols that FORMAT declares by the usual ones.
void apply_declared_symbols(std::vector<MatrixRow>& rows, const DeclaredMatrix& format) {
  SymbolMap symbols(format.respects_case);
  std::string equates = format.equates;
  std::erase_if(equates, is_space);
  for (std::size_t at = 1; at + 1 < equates.size(); ++at) {
    const char meant = equates[at + 1];
    if (equates[at] == '=')
      symbols.set(equates[at - 1], meant == '(' || meant == '{' ? '?' : meant);
  }
  symbols.set(format.gap, '-');
  symbols.set(format.missing, '?');
  const std::string& first = rows.front().states;
  for (MatrixRow& row : rows) {
    for (std::size_t site = 0; site < row.states.size(); ++site) {
      char& state = row.states[site];
      const bool matches = state == format.match && &row != &rows.front() && site < first.size();
      state = matches ? first[site] : symbols(state);
    }
  }
}

/// The letters of standard data are no nucleotides or amino acids, so each state gets a digit.
void number_standard_states(std::vector<MatrixRow>& rows, const DeclaredMatrix& format,
                            const Location& where) {
  const auto has_letter = [](const MatrixRow& row) {
    return std::ranges::any_of(row.states, SymbolMap::is_letter);
  };
  if (format.datatype != "standard" || std::ranges::none_of(rows, has_letter)) return;
  std::string seen;
  for (MatrixRow& row : rows) {
    for (char& state : row.states) {
      if (!SymbolMap::is_letter(state) && !is_digit(state)) continue;
      const char key = format.respects_case ? state : lower_case({&state, 1}).front();
      if (seen.find(key) == std::string::npos) seen += key;
      if (seen.size() > 10)
        throw InputError(where, "this matrix has over 10 states, the limit; give its distances");
      state = static_cast<char>('0' + seen.find(key));
    }
  }
}

Alignment alignment_in_matrix(const Statement& statement, Words words, const DeclaredMatrix& format,
                              const Location& where) {
  require_plain_matrix(format, where);
  std::vector<MatrixRow> rows = matrix_rows(words.rest(), format);
  if (rows.empty()) throw InputError(where, "this matrix has no rows; add the sequences");
  apply_declared_symbols(rows, format);
  number_standard_states(rows, format, where);
  AlignmentBuilder builder(where.file);
  // Lines are counted from one row to the next, since counting from the start would be quadratic.
  Statement rest = statement;
  for (MatrixRow& row : rows) {
    rest = {{row.name.data(), statement.text.end()}, rest.line_of(row.name)};
    const auto sites = static_cast<double>(row.states.size());
    if (format.characters.value_or(sites) != sites) {
      throw InputError({where.file, rest.line},
                       fmt::format("the row of {} has {}, but NCHAR is {}; correct one of them, "
                                   "and give each taxon its own name",
                                   excerpt(unquote(row.name)), counted(row.states.size(), "site"),
                                   format.characters.value_or(0)));
    }
    builder.append(builder.add(unquote(row.name), rest.line), std::exchange(row.states, {}),
                   rest.line);
  }
  const auto count = static_cast<double>(rows.size());
  if (format.taxa.value_or(count) != count) {
    throw InputError(where, fmt::format("this matrix has {}, but NTAX is {}; correct one of them",
                                        counted(rows.size(), "row"), format.taxa.value_or(0)));
  }
  return std::move(builder).finish();
}

}  // namespace

Alignment read_nexus_alignment(TextSource& source) {
  std::optional<Alignment> alignment;
  DeclaredMatrix format;
  std::string block;
  StatementReader reader(source, StatementReader::Brackets::kAreComments);
  for (auto batch = reader.next_batch(); !batch.empty(); batch = reader.next_batch()) {
    for (const Statement& statement : batch) {
      Words words(statement.text);
      const std::string_view word = take_command(words);
      const std::string command = lower_case(word);
      if (command == "begin") block = lower_case(words.next());
      const bool has_characters = block == "data" || block == "characters";
      if ((command == "dimensions" && (has_characters || block == "taxa")) ||
          (command == "format" && has_characters))
        format.read_settings(words);
      if (command != "matrix" || !has_characters) continue;
      const Location where{source.name(), statement.line_of(word)};
      if (alignment)
        throw InputError(where, "this is a second matrix of characters; give one, or join them");
      alignment = alignment_in_matrix(statement, words, format, where);
    }
  }
  if (alignment) return std::move(*alignment);
  throw InputError({source.name()},
                   "this NEXUS file has no DATA or CHARACTERS block with a MATRIX; give an "
                   "alignment, or distances as a table or PHYLIP");
}

}  // namespace treeatlas
