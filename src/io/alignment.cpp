#include "treeatlas/io/alignment.hpp"

#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <map>

#include "lexer.hpp"
#include "limits.hpp"
#include "lines.hpp"
#include "matrix_formats.hpp"
#include "treeatlas/io/sequences_or_matrix.hpp"

namespace treeatlas {
namespace {

class FastaReader {
 public:
  explicit FastaReader(std::string file) { alignment_.file = std::move(file); }

  void read(std::string_view text, std::size_t line) {
    text = trim(text);
    if (text.starts_with(';') || text.starts_with('#')) return;
    if (text.starts_with('>')) return start_sequence(trim(text.substr(1)), line);
    // A title.
    if (alignment_.names.empty()) return;
    std::string& sequence = alignment_.sequences.back();
    for (const char c : text) {
      if (is_space(c)) continue;
      const char capital = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
      const bool is_letter = capital >= 'A' && capital <= 'Z';
      has_letters_ = has_letters_ || (is_letter && capital != 'N');
      has_digits_ = has_digits_ || is_digit(c);
      if ((has_letters_ && has_digits_) ||
          !(is_letter || is_digit(c) || c == '-' || c == '?' || c == '*' || c == '~'))
        refuse(c, line);
      sequence += capital;
    }
  }

  Alignment finish() && {
    refuse_repeated_names();
    const std::vector<std::string>& sequences = alignment_.sequences;
    std::map<std::size_t, std::size_t> uses;
    for (const std::string& sequence : sequences) ++uses[sequence.size()];
    if (uses.empty() || uses.rbegin()->first == 0)
      throw InputError({alignment_.file},
                       "no sequences found; give FASTA, with a line '>name' above each");
    const auto usual = std::ranges::max_element(
        sequences, {}, [&](const std::string& each) { return uses[each.size()]; });
    for (std::size_t i = 0; i < sequences.size(); ++i) {
      if (sequences[i].size() == usual->size()) continue;
      throw InputError(
          {alignment_.file, alignment_.lines[i]},
          fmt::format(
              "{} has {}, but {} has {}; align the sequences first", excerpt(alignment_.names[i]),
              counted(sequences[i].size(), "site"),
              excerpt(alignment_.names[static_cast<std::size_t>(usual - sequences.begin())]),
              usual->size()));
    }
    return std::move(alignment_);
  }

 private:
  void start_sequence(std::string_view name, std::size_t line) {
    if (name.empty()) throw InputError({alignment_.file, line}, "a name must follow '>'");
    if (const auto fault = fault_in_name(name))
      throw InputError({alignment_.file, line}, "this sequence " + *fault);
    if (alignment_.names.size() == kMostLeaves) {
      throw InputError({alignment_.file, line},
                       fmt::format("there are over {} sequences, the limit", kMostLeaves));
    }
    alignment_.names.emplace_back(name);
    alignment_.lines.push_back(line);
    alignment_.sequences.emplace_back();
  }

  void refuse_repeated_names() const {
    Taxa taxa;
    for (std::size_t i = 0; i < alignment_.names.size(); ++i) {
      const TaxonId earlier = taxa.intern(alignment_.names[i]);
      if (earlier == i) continue;
      throw InputError({alignment_.file, alignment_.lines[i]},
                       fmt::format("the name {} is on line {} too; give each sequence its own",
                                   excerpt(alignment_.names[i]), alignment_.lines[earlier]));
    }
  }

  [[noreturn]] void refuse(char c, std::size_t line) const {
    const std::string_view why =
        c == '.' ? "may mean a gap or the first sequence's state; write '-' or the state"
        : has_letters_ && has_digits_ ? "mixes digits with letters; delete any numbering"
                                      : "is no state; write '-' for a gap and '?' if unknown";
    throw InputError(
        {alignment_.file, line},
        fmt::format("{} at site {} of {} {}", excerpt(utf8::replace_invalid(std::string(1, c))),
                    alignment_.sequences.back().size() + 1, excerpt(alignment_.names.back()), why));
  }

  Alignment alignment_;
  bool has_letters_ = false;
  bool has_digits_ = false;
};

Alignment read_fasta(TextSource& source) {
  FastaReader reader(source.name());
  LineReader lines(source);
  for (auto batch = lines.next_batch(); !batch.empty(); batch = lines.next_batch()) {
    for (const TextLine& line : batch) reader.read(line.text, line.number);
  }
  return std::move(reader).finish();
}

}  // namespace

Alignment read_alignment(const std::string& path, const Context& context) {
  TextSource source(path, context);
  return read_fasta(source);
}

std::variant<Alignment, NamedMatrix> read_sequences_or_matrix(const std::string& path,
                                                              const Context& context) {
  if (context.find_held<MatrixView>(path) != nullptr) return read_matrix(path, context);
  constexpr std::size_t kEarlyBytes = std::size_t{1} << 16U;
  TextSource source(path, context, TextSource::Content::kTextOrNpy);
  for (std::string_view start = source.is_npy() ? "" : source.window().substr(0, kEarlyBytes);
       !start.empty();) {
    if (trim(take_line(start)).starts_with('>')) return read_fasta(source);
  }
  try {
    return read_matrix(source, context);
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("{} (this was read as a matrix; sequences must be FASTA, and other tables need "
                    "--from words or --from mutations)",
                    error.what()));
  }
}

}  // namespace treeatlas
