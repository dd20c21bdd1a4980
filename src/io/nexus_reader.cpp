// NEXUS (Maddison, Swofford & Maddison 1997). `NexusTaxa` reads the lists of taxa, and this the
// TREES blocks.

#include <fmt/core.h>

#include <utility>

#include "io/formats.hpp"
#include "io/lexer.hpp"
#include "io/statements.hpp"

namespace treeatlas {
namespace {

class NexusReader {
 public:
  NexusReader(const std::string& file, TreeCollector& trees)
      : file_(&file), trees_(&trees), taxa_(file), given_(numbered_from(1, trees.given_rows())) {}

  void read(const Statement& statement) {
    Words words(statement.text);
    const std::string_view word = take_command(words);
    const std::string command = lower_case(word);
    const bool in_trees = taxa_.block() == "trees" || taxa_.block().empty();
    taxa_.read(word, statement, words);
    if (taxa_.block() == "trees" && (command == "begin" || command == "link")) {
      if (command == "begin") has_table_ = false;
      if (!has_table_) trees_->translate(taxa_.current() ? taxa_.current() : given_);
    } else if (taxa_.block() == "networks" && command == "begin") {
      trees_->context().warn(at({*file_, statement.line_of(word)},
                                "left out the NETWORKS block, since a network is not a tree"));
    } else if (in_trees && command == "translate") {
      if (statement.terminated) read_translation(statement, words);
    } else if (in_trees && (command == "tree" || command == "utree")) {
      read_tree(statement, words);
      return;
    } else if (taxa_.block() == "trees" && !statement.terminated && !command.empty() &&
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
      check_taxon_count(entries.size(), *file_, statement.line);
    }
    const auto translation = std::make_shared<Translation>();
    for (const auto& [key, name] : entries) {
      if (translation->add(unquote(key), name)) continue;
      throw error(statement, key,
                  fmt::format("the translate table has the key {} twice; give each taxon its own",
                              excerpt(key)));
    }
    translation->block = taxa_.current();
    has_table_ = true;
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
  NexusTaxa taxa_;
  /// The user's list, for a file that has none.
  std::shared_ptr<const Translation> given_;
  /// Whether the current block has a translate table.
  bool has_table_ = false;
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
