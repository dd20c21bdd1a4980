// PHYLIP's alignments: the numbers of sequences and of sites, and then the sequences, one after
// another or interleaved in blocks. The file seldom says which, or where its names end, so each
// layout is tried and the one that gives the announced numbers is taken.

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include "io/alignment_formats.hpp"
#include "io/lexer.hpp"
#include "io/lines.hpp"

namespace treeatlas {
namespace {

constexpr std::size_t kStrictNameLength = 10;

std::vector<std::string_view> phylip_words(std::string_view line) {
  std::vector<std::string_view> words = split(line, " \t");
  std::erase(words, "");
  return words;
}

struct PhylipCounts {
  std::size_t sequences = 0;
  std::size_t sites = 0;
  bool may_be_sequential = true;
  bool may_be_interleaved = true;
};

std::optional<PhylipCounts> phylip_counts(std::string_view line) {
  constexpr std::size_t kMostDigits = 12;
  constexpr std::size_t kLongestLine = 200;
  if (trim(line).size() > kLongestLine) return std::nullopt;
  const std::vector<std::string_view> words = phylip_words(line);
  const auto count = [&](std::size_t i) {
    const bool is_count =
        i < words.size() && words[i].size() <= kMostDigits && is_whole_number(words[i]);
    return is_count ? static_cast<std::size_t>(parse_number(words[i]).value_or(0)) : 0;
  };
  const std::string option = words.size() == 3 ? lower_case(words[2]) : "";
  if (count(0) < 2 || count(1) == 0 || (words.size() > 2 && option != "i" && option != "s"))
    return std::nullopt;
  return PhylipCounts{count(0), count(1), option != "i", option != "s"};
}

/// Whether a line of two words or more ends in distances, and not in states that are digits.
bool ends_in_distances(std::span<const std::string_view> words, std::size_t sites) {
  const auto is_run_of_states = [&](std::string_view word) {
    return is_whole_number(word) && word.size() > 1 &&
           (word.front() == '0' || word.size() >= kStrictNameLength ||
            (words.size() == 2 && word.size() == sites));
  };
  return parse_decimal(words.back()) && std::ranges::none_of(words.subspan(1), is_run_of_states);
}

/// A name ends at the first blank (relaxed), after ten bytes or letters (strict, as PHYLIP and as
/// scripts count them), or at two blanks or a tab (PAML).
enum class NameEnd : std::uint8_t { kBlank, kTenBytes, kTenLetters, kWideBlank };

std::size_t bytes_of_ten_letters(std::string_view line) {
  const auto continues_letter = [](char c) { return (static_cast<unsigned char>(c) >> 6U) == 2; };
  std::size_t letters = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (!continues_letter(line[at]) && letters++ == kStrictNameLength) return at;
  }
  return line.size();
}

/// The name that starts a line, and the rest.
std::pair<std::string_view, std::string_view> cut_name(std::string_view line, NameEnd end) {
  if (end == NameEnd::kBlank || end == NameEnd::kWideBlank) line = trim(line);
  std::size_t length = kStrictNameLength;
  if (end == NameEnd::kBlank) length = line.find_first_of(" \t");
  if (end == NameEnd::kTenLetters) length = bytes_of_ten_letters(line);
  if (end == NameEnd::kWideBlank) length = std::min(line.find("  "), line.find('\t'));
  return {trim(line.substr(0, length)), line.substr(std::min(length, line.size()))};
}

struct PhylipRow {
  std::string_view name;
  std::vector<TextLine> pieces;
  std::size_t sites = 0;
  bool has_only_states = true;

  void add(std::string_view text, std::size_t line) {
    pieces.push_back({text, line});
    for (const char c : text) {
      if (is_space(c)) continue;
      ++sites;
      has_only_states = has_only_states && is_sequence_character(c);
    }
  }
};

/// The rows that one layout makes of the lines.
struct PhylipReading {
  std::vector<PhylipRow> rows;
  std::span<const TextLine> left_over;

  void start_row(const TextLine& line, NameEnd end) {
    const auto [name, rest] = cut_name(line.text, end);
    rows.push_back({.name = name});
    rows.back().add(rest, line.number);
  }
  std::size_t sound_rows(std::size_t sites) const {
    return static_cast<std::size_t>(std::ranges::count_if(rows, [&](const PhylipRow& row) {
      return row.sites == sites && row.has_only_states && !row.name.empty();
    }));
  }
  bool fits(const PhylipCounts& counts) const {
    return left_over.empty() && sound_rows(counts.sites) == counts.sequences;
  }
};

PhylipReading as_sequential(std::span<const TextLine> lines, const PhylipCounts& counts,
                            NameEnd end) {
  PhylipReading reading;
  std::size_t next = 0;
  while (next < lines.size() && reading.rows.size() < counts.sequences) {
    reading.start_row(lines[next++], end);
    for (PhylipRow& row = reading.rows.back(); next < lines.size() && row.sites < counts.sites;
         ++next)
      row.add(lines[next].text, lines[next].number);
  }
  reading.left_over = lines.subspan(next);
  return reading;
}

PhylipReading as_interleaved(std::span<const TextLine> lines, const PhylipCounts& counts,
                             NameEnd end) {
  PhylipReading reading;
  const auto take_block = [&] {
    const std::span<const TextLine> block = lines.first(std::min(lines.size(), counts.sequences));
    lines = lines.subspan(block.size());
    return block;
  };
  for (const TextLine& line : take_block()) reading.start_row(line, end);
  while (!lines.empty() && reading.rows.front().sites < counts.sites) {
    const std::span<const TextLine> block = take_block();
    // Some programs write the names again in every block.
    bool is_named = true;
    for (std::size_t i = 0; i < block.size() && is_named; ++i)
      is_named = cut_name(block[i].text, end).first == reading.rows[i].name;
    for (std::size_t i = 0; i < block.size(); ++i)
      reading.rows[i].add(is_named ? cut_name(block[i].text, end).second : block[i].text,
                          block[i].number);
  }
  reading.left_over = lines;
  return reading;
}

/// The reading that fits or else, so that its fault can be named, the one with most sound rows.
PhylipReading best_reading(std::span<const TextLine> lines, const PhylipCounts& counts,
                           const Location& header) {
  std::optional<PhylipReading> best;
  for (const bool interleaved : {true, false}) {
    if (!(interleaved ? counts.may_be_interleaved : counts.may_be_sequential)) continue;
    for (const NameEnd end :
         {NameEnd::kBlank, NameEnd::kTenLetters, NameEnd::kTenBytes, NameEnd::kWideBlank}) {
      PhylipReading reading = (interleaved ? as_interleaved : as_sequential)(lines, counts, end);
      const bool fits = reading.fits(counts);
      if (fits && lines.size() == counts.sequences) return reading;
      if (fits && best && best->fits(counts))
        throw InputError(header,
                         "the sequences may be interleaved or one after another; write I or S, "
                         "for sequential, after the two counts");
      if (fits || !best || reading.sound_rows(counts.sites) > best->sound_rows(counts.sites))
        best = std::move(reading);
      if (fits) break;
    }
  }
  return std::move(best).value_or(PhylipReading{});
}

}  // namespace

bool is_phylip_alignment(std::string_view start) {
  constexpr int kRowsTried = 3;
  const std::optional<PhylipCounts> counts = phylip_counts(take_line(start));
  if (!counts) return false;
  // IQ-TREE writes a matrix's size twice, and two rows may be named by the numbers above them.
  const std::string size = std::to_string(counts->sequences);
  const std::vector<std::string_view> first = phylip_words(first_line(trim(start)));
  if (counts->sequences != counts->sites && (first.size() != 3 || first.front() != size))
    return true;
  bool has_distances = false;
  for (int i = 0; i < kRowsTried; ++i) {
    start = trim(start);
    const std::vector<std::string_view> words = phylip_words(take_line(start));
    // The last line may be cut short by the end of `start`.
    if (words.size() < 2 || (start.empty() && has_distances)) continue;
    if (!ends_in_distances(words, counts->sites) && words.back() != "NA") return true;
    has_distances = true;
  }
  return !has_distances;
}

Alignment read_phylip_alignment(TextSource& source) {
  std::vector<std::pair<std::string, std::size_t>> texts;
  LineReader reader(source);
  for (auto batch = reader.next_batch(); !batch.empty(); batch = reader.next_batch()) {
    for (const TextLine& line : batch) texts.emplace_back(line.text, line.number);
  }
  std::vector<TextLine> lines;
  lines.reserve(texts.size());
  for (const auto& [text, number] : texts) lines.push_back({text, number});
  const Location header{source.name(), lines.front().number};
  const PhylipCounts counts = phylip_counts(trim(lines.front().text)).value_or(PhylipCounts{});
  const PhylipReading reading = best_reading(std::span(lines).subspan(1), counts, header);
  if (reading.rows.size() < counts.sequences) {
    throw InputError(header,
                     fmt::format("the count is {}, but {} follow; correct it, or add those "
                                 "that are missing",
                                 counts.sequences, counted(reading.rows.size(), "sequence")));
  }
  AlignmentBuilder rows(source.name());
  for (const PhylipRow& row : reading.rows) {
    const std::size_t added = rows.add(row.name, row.pieces.front().number);
    for (const TextLine& piece : row.pieces) rows.append(added, piece.text, piece.number);
  }
  Alignment alignment = std::move(rows).finish(counts.sites);
  if (reading.left_over.empty()) return alignment;
  throw InputError({source.name(), reading.left_over.front().number},
                   fmt::format("this comes after the {} that line {} announces; give one alignment",
                               counted(counts.sequences, "sequence"), header.line));
}

}  // namespace treeatlas
