// Tells the formats of alignments apart, and from matrices, and reads FASTA.

#include "treeatlas/io/alignment.hpp"

#include <fmt/core.h>

#include "io/alignment_formats.hpp"
#include "io/lexer.hpp"
#include "io/lines.hpp"
#include "io/matrix_formats.hpp"
#include "io/sequences_or_matrix.hpp"

namespace treeatlas {
namespace {

Alignment read_fasta(TextSource& source) {
  AlignmentBuilder rows(source.name());
  LineReader lines(source);
  for (auto batch = lines.next_batch(); !batch.empty(); batch = lines.next_batch()) {
    for (const TextLine& line : batch) {
      const std::string_view text = trim(line.text);
      if (text == ">") throw InputError({source.name(), line.number}, "a name must follow '>'");
      // What comes before the first name is a title.
      if (text.starts_with('>')) {
        rows.add(trim(text.substr(1)), line.number);
      } else if (rows.size() > 0 && !text.starts_with(';') && !text.starts_with('#')) {
        rows.append(rows.size() - 1, text, line.number);
      }
    }
  }
  return std::move(rows).finish();
}

bool has_fasta_header(std::string_view start) {
  while (!start.empty()) {
    if (trim(take_line(start)).starts_with('>')) return true;
  }
  return false;
}

/// Nothing, and nothing is consumed, unless the text starts as an alignment does.
std::optional<Alignment> read_if_alignment(TextSource& source) {
  constexpr std::size_t kEarlyBytes = std::size_t{1} << 16U;
  if (source.is_npy()) return std::nullopt;
  while (!source.exhausted() && source.window().size() < kEarlyBytes) source.extend(1);
  const std::string_view start = trim(source.window().substr(0, kEarlyBytes));
  if (starts_with_nexus(start)) return read_nexus_alignment(source);
  if (has_fasta_header(start)) return read_fasta(source);
  if (is_clustal(start)) return read_clustal(source);
  if (is_phylip_alignment(start)) return read_phylip_alignment(source);
  return std::nullopt;
}

}  // namespace

Alignment read_alignment(const std::string& path, const Context& context) {
  TextSource source(path, context);
  if (std::optional<Alignment> alignment = read_if_alignment(source)) return std::move(*alignment);
  return read_fasta(source);
}

std::variant<Alignment, NamedMatrix> read_sequences_or_matrix(const std::string& path,
                                                              const Context& context,
                                                              MatrixValues values) {
  if (context.find_held<MatrixView>(path) != nullptr) return read_matrix(path, context, values);
  TextSource source(path, context, TextSource::Content::kTextOrNpy);
  if (std::optional<Alignment> alignment = read_if_alignment(source)) return std::move(*alignment);
  NamedMatrix matrix;
  try {
    matrix = read_matrix_cells(source, context, values);
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("{} (this was read as a matrix; sequences must be FASTA, PHYLIP, NEXUS or "
                    "Clustal, and other tables need --from words or --from mutations)",
                    error.what()));
  }
  make_distances(matrix, values);
  return matrix;
}

}  // namespace treeatlas
