// TNT (Goloboff & Catalano 2016): `tread` lists trees, with '*' between them and spaces between
// children. Their leaves are names, or 0-based rows of the `xread` matrix.

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "io/formats.hpp"
#include "io/lexer.hpp"
#include "io/statements.hpp"

namespace treeatlas {
namespace {

/// Whether a tree starts with a number, as in "(0 (1 2))".
bool has_numbered_leaves(std::string_view tree) {
  Words words(tree);
  while (words.peek() == "(") words.next();
  return is_whole_number(words.next());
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
  bool has_names = !trees.given_rows().empty();
  bool lacks_names = false;
  trees.translate(numbered_from(0, trees.given_rows()));
  StatementReader reader(source, StatementReader::Brackets::kAreText);
  for (auto batch = reader.next_batch(); !batch.empty(); batch = reader.next_batch()) {
    for (const Statement& statement : batch) {
      Words words(statement.text);
      const std::string command = lower_case(words.peek());
      if (command != "(" && !command.empty()) check_command(words.next(), statement, source.name());
      if (command == "xread") {
        trees.translate(numbered_from(0, read_xread(statement, words, source.name())));
        has_names = true;
      } else if (command == "tread" || command == "(") {
        if (!words.peek().empty() && is_quote(words.peek().front())) words.next();
        lacks_names = lacks_names || (!has_names && has_numbered_leaves(words.rest()));
        read_tree_list(statement, words, trees);
      }
    }
  }
  if (!lacks_names) return;
  trees.context().warn(
      at({source.name()},
         "the leaves are numbers, which stand for the rows of a matrix that is not "
         "in this file; give it with --taxa-from to have their names"));
}

}  // namespace treeatlas
