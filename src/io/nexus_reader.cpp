// NEXUS (Maddison, Swofford & Maddison 1997). Only TAXA and TREES blocks are looked at.

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "formats.hpp"
#include "lexer.hpp"
#include "statements.hpp"

namespace treeatlas {
namespace {

class NexusReader {
 public:
  NexusReader(const std::string& file, TreeCollector& trees) : file_(&file), trees_(&trees) {}

  void read(const Statement& statement) {
    Words words(statement.text);
    std::string_view word = words.next();
    while (word.starts_with('#')) {
      std::string_view rest = words.rest();
      if (!starts_with_nexus(word)) take_line(rest);
      words = Words(rest);
      word = words.next();
    }
    const std::string command = lower_case(word);
    const bool in_trees = block_ == "trees" || block_.empty();
    if (command == "begin") {
      block_ = lower_case(words.next());
      if (block_ == "trees") trees_->translate(taxon_numbers_);
    } else if (command == "end" || command == "endblock") {
      block_.clear();
    } else if (command == "taxlabels") {
      read_taxon_labels(statement, words);
    } else if (in_trees && command == "translate") {
      if (statement.terminated) read_translation(statement, words);
    } else if (in_trees && (command == "tree" || command == "utree")) {
      read_tree(statement, words);
      return;
    } else if (block_ == "trees" && !statement.terminated && !command.empty() &&
               std::string_view("tree").starts_with(command)) {
      trees_->report_cut(statement.line_of(word), trees_->describe_next(""));
    }
    if (in_trees) refuse_stray_tree(statement, word, words);
  }

 private:
  InputError error(const Statement& statement, std::string_view where,
                   const std::string& message) const {
    return {{*file_, statement.line_of(where)}, message};
  }

  /// A tree inside any other command would be lost without a word.
  void refuse_stray_tree(const Statement& statement, std::string_view command, Words words) const {
    for (std::string_view word = command; !word.empty(); word = words.next()) {
      if (word != "(" && word != ")") continue;
      throw error(statement, command,
                  fmt::format("{} is not a whole command; end it with ';', start each tree with "
                              "'tree NAME =', or delete the damaged line",
                              excerpt({command.data(), statement.text.end()})));
    }
  }

  /// Without a translate table, a number that is not itself a name counts into the TAXA block.
  void read_taxon_labels(const Statement& statement, Words& words) {
    std::vector<std::string_view> labels;
    for (auto word = words.next(); !word.empty(); word = words.next()) {
      labels.push_back(word);
      trees_->check_taxon_count(labels.size(), statement.line);
    }
    taxon_numbers_ = std::make_shared<Translation>();
    const auto is_number = [](std::string_view label) { return is_whole_number(unquote(label)); };
    if (std::ranges::any_of(labels, is_number)) return;
    for (std::size_t i = 0; i < labels.size(); ++i)
      taxon_numbers_->add(std::to_string(i + 1), labels[i]);
  }

  void read_translation(const Statement& statement, Words& words) {
    static constexpr ByteSet kEndsName(",[\r\n");
    std::vector<std::pair<std::string_view, std::string_view>> entries;
    for (auto key = words.next(); !key.empty(); key = words.next()) {
      const std::string_view name = take_name(words, kEndsName);
      const std::string_view next = words.next();
      if (key == "," || unquote(name).empty() || (!next.empty() && next != ",")) {
        throw error(statement, key,
                    fmt::format("the translate table is broken at {}; write each entry as "
                                "'KEY NAME,' and end the table with ';'",
                                excerpt({key.data(), statement.text.end()})));
      }
      entries.emplace_back(key, name);
      trees_->check_taxon_count(entries.size(), statement.line);
    }
    const auto translation = std::make_shared<Translation>();
    for (const auto& [key, name] : entries) {
      if (translation->add(unquote(key), name)) continue;
      throw error(statement, key,
                  fmt::format("the translate table has the key {} twice; give each taxon its own",
                              excerpt(key)));
    }
    trees_->translate(translation);
  }

  /// A quoted name, or the text before any of the `stops`.
  static std::string_view take_name(Words& words, const ByteSet& stops) {
    words.skip();
    const std::string_view rest = words.rest();
    if (!rest.empty() && is_quote(rest.front())) return words.next();
    const std::string_view name = stops.before(rest);
    words = Words(rest.substr(name.size()));
    return trim(name);
  }

  void read_tree(const Statement& statement, Words words) {
    const std::string_view after_keyword = words.rest();
    words.skip();
    const std::string_view start = words.rest();
    if (lower_case(start.substr(0, 5)) == "tree " &&
        statement.line_of(start) > statement.line_of(after_keyword)) {
      throw error(statement, after_keyword, "this 'tree' command was cut short; delete its line");
    }
    if (start.starts_with('*')) words = Words(start.substr(1));
    TreeRecord record;
    static constexpr ByteSet kEndsName("=([\r\n");
    record.name = unquote(take_name(words, kEndsName));
    words.skip(&record.comments);
    if (words.rest().empty() && !statement.terminated) {
      trees_->report_cut(statement.line_of(start), trees_->describe_next(record.name));
      return;
    }
    if (words.next() != "=") {
      throw error(statement, start,
                  fmt::format("{} has no '=' after its name; mend it, or delete the damaged line",
                              trees_->describe_next(record.name)));
    }
    record.newick = words.rest();
    record.line = statement.line_of(record.newick);
    record.may_be_cut = !statement.terminated;
    trees_->add(std::move(record));
  }

  const std::string* file_;
  TreeCollector* trees_;
  std::string block_;
  std::shared_ptr<Translation> taxon_numbers_ = std::make_shared<Translation>();
};

}  // namespace

void read_nexus(TextSource& source, TreeCollector& trees) {
  NexusReader nexus(source.name(), trees);
  StatementReader reader(source, StatementReader::Brackets::kAreComments);
  for (auto batch = reader.next_batch(); !batch.empty(); batch = reader.next_batch()) {
    for (const Statement& statement : batch) nexus.read(statement);
    trees.flush();
  }
}

}  // namespace treeatlas
