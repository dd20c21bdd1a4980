#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <map>
#include <utility>

#include "io/alignment_formats.hpp"
#include "io/limits.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

using Sequences = std::vector<std::string>;

constexpr bool is_capital_state(char c) { return c >= 'A' && c <= 'Z'; }
constexpr char capital_state(char c) {
  return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
}
bool lacks_dots(const std::string& sequence) { return sequence.find('.') == std::string::npos; }

/// As in A2M and HMMER's output, where dots pad the columns of insertions, which are in small
/// letters, and the other columns are in capitals.
bool dots_pad_insertions(const Sequences& sequences) {
  std::vector<bool> has_dot(sequences.front().size());
  std::vector<bool> has_capital(has_dot.size());
  for (const std::string& sequence : sequences) {
    for (std::size_t site = 0; site < sequence.size(); ++site) {
      if (sequence[site] == '.') has_dot[site] = true;
      if (is_capital_state(sequence[site])) has_capital[site] = true;
    }
  }
  for (std::size_t site = 0; site < has_dot.size(); ++site) {
    if (has_dot[site] && has_capital[site]) return false;
  }
  return std::ranges::find(has_capital, true) != has_capital.end();
}

/// Whether the others never spell out a state that they share with this sequence.
bool is_reference_of_dots(const std::string& reference, const Sequences& sequences) {
  for (const std::string& sequence : sequences) {
    for (std::size_t site = 0; site < sequence.size() && &sequence != &reference; ++site) {
      const char state = capital_state(sequence[site]);
      const bool is_known =
          is_digit(state) || (is_capital_state(state) && state != 'N' && state != 'X');
      if (is_known && state == capital_state(reference[site])) return false;
    }
  }
  return true;
}

}  // namespace

bool is_sequence_character(char c) {
  return is_capital_state(capital_state(c)) || is_digit(c) || c == '-' || c == '?' || c == '*' ||
         c == '~' || c == '.';
}

AlignmentBuilder::AlignmentBuilder(std::string file) { alignment_.file = std::move(file); }

std::size_t AlignmentBuilder::add(std::string_view name, std::size_t line) {
  if (name.empty())
    throw InputError({alignment_.file, line}, "this sequence has no name; give it one");
  if (const auto fault = fault_in_name(name))
    throw InputError({alignment_.file, line}, "this sequence " + *fault);
  if (size() == kMostLeaves) {
    throw InputError({alignment_.file, line},
                     fmt::format("there are over {} sequences, the limit", kMostLeaves));
  }
  alignment_.names.emplace_back(name);
  alignment_.lines.push_back(line);
  alignment_.sequences.emplace_back();
  return size() - 1;
}

void AlignmentBuilder::append(std::size_t row, std::string_view text, std::size_t line) {
  std::string& sequence = alignment_.sequences[row];
  for (const char c : text) {
    const char capital = capital_state(c);
    if (is_capital_state(capital)) {
      has_letters_ = has_letters_ || capital != 'N';
    } else if (is_space(c)) {
      continue;
    } else if (!is_sequence_character(c)) {
      refuse(c, {row, sequence.size(), line},
             "is no state; write '-' for a gap and '?' if unknown");
    } else {
      has_digits_ = has_digits_ || is_digit(c);
      if (c == '.' && !first_dot_) first_dot_ = Place{row, sequence.size(), line};
    }
    if (has_letters_ && has_digits_)
      refuse(c, {row, sequence.size(), line}, "mixes digits with letters; delete any numbering");
    sequence += c;
  }
}

Alignment AlignmentBuilder::finish(std::optional<std::size_t> sites) && {
  require_own_names();
  require_one_length(sites);
  if (first_dot_) resolve_dots(*first_dot_);
  for (std::string& sequence : alignment_.sequences)
    std::ranges::transform(sequence, sequence.begin(), [](char c) { return capital_state(c); });
  return std::move(alignment_);
}

void AlignmentBuilder::refuse(char c, Place place, std::string_view why) const {
  throw InputError(
      {alignment_.file, place.line},
      fmt::format("{} at site {} of {} {}", excerpt(utf8::replace_invalid(std::string(1, c))),
                  place.site + 1, excerpt(alignment_.names[place.row]), why));
}

void AlignmentBuilder::require_own_names() const {
  Taxa taxa;
  for (std::size_t i = 0; i < size(); ++i) {
    const TaxonId earlier = taxa.intern(alignment_.names[i]);
    if (earlier == i) continue;
    throw InputError({alignment_.file, alignment_.lines[i]},
                     fmt::format("the name {} is on line {} too; give each sequence its own",
                                 excerpt(alignment_.names[i]), alignment_.lines[earlier]));
  }
}

void AlignmentBuilder::require_one_length(std::optional<std::size_t> sites) const {
  const Sequences& sequences = alignment_.sequences;
  std::map<std::size_t, std::size_t> uses;
  for (const std::string& sequence : sequences) ++uses[sequence.size()];
  if (uses.empty() || uses.rbegin()->first == 0)
    throw InputError({alignment_.file},
                     "no sequences found; give PHYLIP, NEXUS, Clustal, or FASTA with a line "
                     "'>name' above each");
  const auto usual = std::ranges::max_element(
      sequences, {}, [&](const std::string& each) { return uses[each.size()]; });
  const std::string& usual_name =
      alignment_.names[static_cast<std::size_t>(usual - sequences.begin())];
  for (std::size_t i = 0; i < size(); ++i) {
    if (sequences[i].size() == sites.value_or(usual->size())) continue;
    throw InputError(
        {alignment_.file, alignment_.lines[i]},
        fmt::format(
            "{} has {}, but {}", excerpt(alignment_.names[i]), counted(sequences[i].size(), "site"),
            sites ? fmt::format("the file announces {}; correct the sequence or the count", *sites)
                  : fmt::format("{} has {}; align the sequences first", excerpt(usual_name),
                                usual->size())));
  }
}

/// Some programs write a dot for a gap, and others for the state of a reference sequence, which
/// has no dots and nearly always comes first.
void AlignmentBuilder::resolve_dots(Place first_dot) {
  Sequences& sequences = alignment_.sequences;
  std::string meant(sequences.front().size(), '-');
  if (!dots_pad_insertions(sequences)) {
    const auto whole = std::ranges::find_if(sequences, lacks_dots);
    if (whole != sequences.end() && is_reference_of_dots(*whole, sequences)) {
      meant = *whole;
    } else if (whole == sequences.begin()) {
      refuse('.', first_dot,
             "may mean a gap or the first sequence's state; write '-' or the state");
    }
  }
  for (std::string& sequence : sequences) {
    for (std::size_t site = 0; site < sequence.size(); ++site) {
      if (sequence[site] == '.') sequence[site] = meant[site];
    }
  }
}

}  // namespace treeatlas
