#include "io/taxon_lists.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "io/limits.hpp"

namespace treeatlas {
namespace {

/// NEXUS's titles match in any letter case, and with spaces or underscores.
std::string title_key(std::string_view word) {
  std::string key = lower_case(unquote(word));
  std::ranges::replace(key, '_', ' ');
  return key;
}

/// In NEXUS a number counts into the list, unless the list has numbers for names.
std::shared_ptr<const Translation> nexus_numbers(const TaxonList& taxa) {
  const auto is_number = [](const std::string& name) { return is_whole_number(unquote(name)); };
  if (std::ranges::none_of(taxa, is_number)) return numbered_from(1, taxa);
  auto list = std::make_shared<Translation>();
  for (const std::string& name : taxa) list->listed.intern(unquote(name), is_quote(name.front()));
  return list;
}

}  // namespace

bool Translation::add(std::string key, std::string_view written) {
  listed.intern(unquote(written), is_quote(written.front()));
  return names.emplace(std::move(key), written).second;
}

bool Translation::lists(std::string_view name) const {
  return listed.find(name) || (block && block->listed.find(name));
}

std::shared_ptr<const Translation> numbered_from(std::size_t first, const TaxonList& taxa) {
  auto translation = std::make_shared<Translation>();
  for (std::size_t i = 0; i < taxa.size(); ++i)
    translation->add(std::to_string(first + i), taxa[i]);
  return translation;
}

std::shared_ptr<const Translation> numbers_in_doubt(std::string reason) {
  return std::make_shared<Translation>(Translation{.doubt = std::move(reason)});
}

void check_taxon_count(std::size_t taxa, const std::string& file, std::size_t line) {
  if (taxa <= kMostLeaves) return;
  throw InputError({file, line}, fmt::format("this lists over {} taxa, the limit", kMostLeaves));
}

TaxonList read_xread(const Statement& statement, Words words, const std::string& file) {
  if (is_quote(words.peek().empty() ? ' ' : words.peek().front())) words.next();
  DeclaredMatrix matrix{.brackets = StatementReader::Brackets::kAreText};
  matrix.characters = parse_number(words.next());
  matrix.taxa = parse_number(words.next());
  matrix.is_interleaved = trim(words.rest()).starts_with('&');
  TaxonList rows = row_names(words.rest(), matrix);
  check_taxon_count(rows.size(), file, statement.line);
  if (matrix.taxa != static_cast<double>(rows.size())) {
    throw InputError({file, statement.line_of(trim(statement.text))},
                     fmt::format("the xread matrix has {}, which is not the number it declares; "
                                 "put each taxon's name and states on one line",
                                 counted(rows.size(), "named row")));
  }
  return rows;
}

std::string_view take_command(Words& words) {
  std::string_view word = words.next();
  while (word.starts_with('#')) {
    std::string_view rest = words.rest();
    if (!starts_with_nexus(word)) take_line(rest);
    words = Words(rest);
    word = words.next();
  }
  return word;
}

void check_command(std::string_view word, const Statement& statement, const std::string& file) {
  if (word.find(kNoBreakSpace) == std::string_view::npos) return;
  throw InputError({file, statement.line_of(word)},
                   fmt::format("the command {} has a no-break space (U+00A0); replace those with "
                               "ordinary spaces",
                               excerpt(word)));
}

void NexusTaxa::read(std::string_view word, const Statement& statement, Words words) {
  const std::string command = lower_case(word);
  const bool has_matrix = block_ == "data" || block_ == "characters" || block_ == "unaligned";
  const bool has_taxa = has_matrix || block_ == "taxa";
  if (has_taxa || block_.empty() || block_ == "trees") check_command(word, statement, file_);
  if (command == "begin") {
    check_command(words.peek(), statement, file_);
    begin(lower_case(words.next()));
  } else if (command == "end" || command == "endblock") {
    if (block_has_list_ && !title_.empty()) titled_[title_] = latest_;
    begin("");
  } else if (command == "title") {
    if (words.peek() == "=") words.next();
    title_ = title_key(words.next());
  } else if (command == "taxlabels") {
    read_labels(statement, words);
  } else if (has_taxa && (command == "dimensions" || command == "format")) {
    declared_.read_settings(words);
  } else if (has_matrix && command == "matrix") {
    read_matrix(statement, words);
  } else if (block_ == "trees" && command == "link") {
    read_link(statement, words);
  }
}

void NexusTaxa::begin(std::string block) {
  // phytools and SIMMAP 1.0 give their block of trees a name of its own.
  block_ = block == "smptrees" ? "trees" : std::move(block);
  title_.clear();
  declared_ = {};
  block_has_list_ = false;
  if (block_ != "trees") return;
  new_blocks_ = 0;
  current_ = !has_rival_lists_ ? latest_
                               : numbers_in_doubt(
                                     "the file has several lists of taxa; name the right one in "
                                     "the TREES block with 'LINK TAXA = TITLE;'");
}

void NexusTaxa::add_list(std::shared_ptr<const Translation> list) {
  if (new_blocks_ < 2) has_rival_lists_ = false;
  latest_ = std::move(list);
  block_has_list_ = true;
}

void NexusTaxa::read_labels(const Statement& statement, Words words) {
  const std::size_t line = statement.line_of(words.rest());
  rows_.clear();
  for (auto word = words.next(); !word.empty(); word = words.next()) {
    if (word != ",") rows_.emplace_back(word);
    check_taxon_count(rows_.size(), file_, statement.line);
  }
  std::shared_ptr<const Translation> list = nexus_numbers(rows_);
  // A name with a space and no quotes is two words, which shifts the numbers of those after it.
  if (declared_.taxa.value_or(kNA) < static_cast<double>(rows_.size())) {
    list = numbers_in_doubt(
        fmt::format("the list of taxa on line {} has {}, more than its NTAX; put each name that "
                    "has a space in quotes, or correct NTAX",
                    line, counted(rows_.size(), "word")));
    rows_.clear();
  }
  if (new_blocks_++ > 0 && list->names != latest_->names) has_rival_lists_ = true;
  add_list(std::move(list));
}

void NexusTaxa::read_matrix(const Statement& statement, Words words) {
  TaxonList rows;
  if (!declared_.is_transposed && declared_.has_labels) rows = row_names(words.rest(), declared_);
  check_taxon_count(rows.size(), file_, statement.line);
  const auto count = static_cast<double>(rows.size());
  const bool is_sound = !rows.empty() && declared_.taxa.value_or(count) == count;
  // A matrix that follows a list of taxa has rows for those, in any order.
  const bool has_own_taxa =
      !latest_ || declared_.has_new_taxa || (block_ == "data" && new_blocks_ == 0);
  if (has_own_taxa && !block_has_list_) {
    new_blocks_ = 0;
    add_list(is_sound ? nexus_numbers(rows)
                      : numbers_in_doubt(fmt::format(
                            "the names of the rows of the matrix on line {} cannot be made out; "
                            "correct its NTAX and NCHAR, or add a translate table",
                            statement.line_of(words.rest()))));
  }
  if (is_sound) rows_ = std::move(rows);
}

void NexusTaxa::read_link(const Statement& statement, Words words) {
  for (auto word = words.next(); !word.empty(); word = words.next()) {
    if (lower_case(word) != "taxa" || words.next() != "=") continue;
    const std::string_view title = words.next();
    const auto found = titled_.find(title_key(title));
    if (found != titled_.end()) {
      current_ = found->second;
    } else if (!titled_.empty()) {
      current_ = numbers_in_doubt(
          fmt::format("no list of taxa has the title {}; correct the LINK on line {}",
                      excerpt(title), statement.line_of(word)));
    }
  }
}

TaxonList read_taxon_list(const std::string& path, const Context& context) {
  TextSource source(path, context);
  while (!source.exhausted() && source.window().find(';') == std::string_view::npos)
    source.extend(1);
  const std::string first = lower_case(Words(source.window()).next());
  const bool is_nexus = first.starts_with('#') || first == "begin";
  StatementReader reader(source, is_nexus ? StatementReader::Brackets::kAreComments
                                          : StatementReader::Brackets::kAreText);
  NexusTaxa nexus(source.name());
  for (auto batch = reader.next_batch(); !batch.empty(); batch = reader.next_batch()) {
    for (const Statement& statement : batch) {
      Words words(statement.text);
      const std::string_view word = take_command(words);
      if (lower_case(word) == "xread") return read_xread(statement, words, source.name());
      if (is_nexus) nexus.read(word, statement, words);
    }
  }
  if (!nexus.rows().empty()) return nexus.rows();
  throw InputError({source.name()},
                   "no matrix with named rows found; give --taxa-from the file that TNT read, with "
                   "an xread or NEXUS matrix");
}

}  // namespace treeatlas
