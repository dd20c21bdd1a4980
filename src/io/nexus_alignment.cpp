// The alignment in a NEXUS file's DATA or CHARACTERS block.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "alignment_formats.hpp"
#include "nexus_characters.hpp"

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

void require_plain_matrix(const CharacterFormat& format, const Location& where) {
  const std::string_view fault = format.transposed    ? "is transposed"
                                 : !format.has_labels ? "has no names"
                                 : format.has_tokens  ? "has words or measurements for states"
                                 : format.datatype == "mixed" ? "mixes types of data"
                                                              : "";
  if (fault.empty()) return;
  throw InputError(where, fmt::format("this matrix {}; export it with a named row for each taxon, "
                                      "one type of data and one character for each state",
                                      fault));
}

/// Replaces the symbols that FORMAT declares by the usual ones.
void apply_declared_symbols(std::vector<CharacterRow>& rows, const CharacterFormat& format) {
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
  for (CharacterRow& row : rows) {
    for (std::size_t site = 0; site < row.states.size(); ++site) {
      char& state = row.states[site];
      const bool matches = state == format.match && &row != &rows.front() && site < first.size();
      state = matches ? first[site] : symbols(state);
    }
  }
}

/// The letters of standard data are no nucleotides or amino acids, so each state gets a digit.
void number_standard_states(std::vector<CharacterRow>& rows, const CharacterFormat& format,
                            const Location& where) {
  const auto has_letter = [](const CharacterRow& row) {
    return std::ranges::any_of(row.states, SymbolMap::is_letter);
  };
  if (format.datatype != "standard" || std::ranges::none_of(rows, has_letter)) return;
  std::string seen;
  for (CharacterRow& row : rows) {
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

Alignment alignment_in_matrix(const Statement& statement, Words words,
                              const CharacterFormat& format, const Location& where) {
  require_plain_matrix(format, where);
  std::vector<CharacterRow> rows = read_character_rows(statement, words, format);
  if (rows.empty()) throw InputError(where, "this matrix has no rows; add the sequences");
  apply_declared_symbols(rows, format);
  number_standard_states(rows, format, where);
  AlignmentBuilder builder(where.file);
  for (CharacterRow& row : rows) {
    if (format.sites > 0 && row.states.size() != format.sites) {
      throw InputError(
          {where.file, row.line},
          fmt::format(
              "the row of {} does not end after the {} of NCHAR; correct it{}", excerpt(row.name),
              counted(format.sites, "site"),
              format.interleaved ? "" : ", or add INTERLEAVE to FORMAT if the rows are in blocks"));
    }
    builder.append(builder.add(row.name, row.line), std::exchange(row.states, {}), row.line);
  }
  if (format.taxa > 0 && rows.size() != format.taxa) {
    throw InputError(where, fmt::format("this matrix has {}, but NTAX is {}; correct one of them",
                                        counted(rows.size(), "row"), format.taxa));
  }
  return std::move(builder).finish();
}

}  // namespace

Alignment read_nexus_alignment(TextSource& source) {
  std::optional<Alignment> alignment;
  CharacterFormat format;
  std::string block;
  StatementReader reader(source, StatementReader::Brackets::kAreComments);
  for (auto batch = reader.next_batch(); !batch.empty(); batch = reader.next_batch()) {
    for (const Statement& statement : batch) {
      Words words(statement.text);
      if (starts_with_nexus(words.peek())) words.next();
      const std::string_view word = words.next();
      const std::string command = lower_case(word);
      if (command == "begin") block = lower_case(words.next());
      const bool has_characters = block == "data" || block == "characters";
      if ((command == "dimensions" && (has_characters || block == "taxa")) ||
          (command == "format" && has_characters))
        format.read(words);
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
