// TNT (Goloboff & Catalano 2016): `tread` lists trees, with '*' between them and spaces between
// children. Their leaves are names, or 0-based rows of the `xread` matrix.

#include <fmt/core.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_set.hpp>
#include <deque>

#include "formats.hpp"
#include "lexer.hpp"
#include "statements.hpp"

namespace treeatlas {
namespace {

/// The row numbers of an `xread 'title' CHARACTERS TAXA` matrix. A row's name starts its line.
std::shared_ptr<Translation> read_matrix_names(const Statement& statement, Words words,
                                               const std::string& file,
                                               const TreeCollector& trees) {
  if (is_quote(words.peek().empty() ? ' ' : words.peek().front())) words.next();
  words.next();
  const std::optional<double> expected = parse_number(words.next());
  std::vector<std::string_view> rows;
  boost::unordered_flat_set<std::string_view> seen;
  for (std::string_view rest = words.rest(); !rest.empty();) {
    const std::string_view line = trim(take_line(rest));
    const std::string_view name = line.substr(0, line.find_first_of(" \t"));
    const bool has_states = name.size() < line.size();
    if (has_states && !name.starts_with('&') && seen.insert(name).second) {
      rows.push_back(name);
      trees.check_taxon_count(rows.size(), statement.line);
    }
  }
  if (expected != static_cast<double>(rows.size())) {
    throw InputError({file, statement.line_of(trim(statement.text))},
                     fmt::format("the xread matrix has {}, which is not the number it declares; "
                                 "put each taxon's name and states on one line",
                                 counted(rows.size(), "named row")));
  }
  auto translation = std::make_shared<Translation>();
  for (std::size_t i = 0; i < rows.size(); ++i) translation->add(std::to_string(i), rows[i]);
  return translation;
}

/// The same tree in Newick, line for line. "=tag" after a group becomes its label.
std::string as_newick(std::string_view tree) {
  static constexpr ByteSet kEndsName("(),= \t\r\n");
  std::string newick;
  std::size_t nodes = 0;
  bool after_child = false;
  for (std::size_t at = 0; at < tree.size();) {
    const char c = tree[at];
    std::size_t length = 1;
    if (is_space(c) || c == ',') {
      if (c == '\n' || c == '\r') newick += c;
    } else if (c == ')') {
      newick += c;
      after_child = true;
    } else if (c == '=') {
      length = std::min(tree.find_first_of("() \t\r\n", at), tree.size()) - at;
      if (newick.ends_with(')')) newick += tree.substr(at + 1, length - 1);
    } else {
      if (c != '(') length = kEndsName.before(tree.substr(at)).size();
      if (after_child) newick += ',';
      newick += tree.substr(at, length);
      // The parser will refuse so many nodes, and need not see more.
      if (++nodes > kMostNodes + 1) break;
      after_child = c != '(';
    }
    at += length;
  }
  return newick;
}

void read_tree_list(Statement statement, Words words, TreeCollector& trees) {
  if (!words.peek().empty() && is_quote(words.peek().front())) words.next();
  std::deque<std::string> texts;
  for (std::string_view rest = trim(words.rest()); !rest.empty(); rest = trim(rest)) {
    statement = {rest, statement.line_of(rest), statement.terminated};
    const std::string_view tree = rest.substr(0, rest.find('*'));
    rest.remove_prefix(std::min(rest.size(), tree.size() + 1));
    TreeRecord record;
    record.newick = texts.emplace_back(as_newick(tree));
    record.line = statement.line;
    record.may_be_cut = !statement.terminated && rest.empty();
    trees.add(std::move(record));
  }
  trees.flush();
}

}  // namespace

void read_tnt(TextSource& source, TreeCollector& trees) {
  StatementReader reader(source, StatementReader::Brackets::kAreText);
  for (auto batch = reader.next_batch(); !batch.empty(); batch = reader.next_batch()) {
    for (const Statement& statement : batch) {
      Words words(statement.text);
      const std::string command = lower_case(words.peek());
      if (command != "(") words.next();
      if (command == "xread")
        trees.translate(read_matrix_names(statement, words, source.name(), trees));
      if (command == "tread" || command == "(") read_tree_list(statement, words, trees);
    }
  }
}

}  // namespace treeatlas
