#include "load/sheet_join.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "load/tree_keys.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

constexpr std::size_t kMostUnmatchedListed = 8;

struct Key {
  std::string exact;
  std::string loose;
  /// The tree has no name, and this is its place in its file.
  bool is_position = false;
};
using Keys = std::vector<std::vector<Key>>;

/// A column that names some trees.
struct Candidate {
  std::size_t column = 0;
  std::vector<Index> row_of_tree;
  std::size_t rows_matched = 0;
  bool headed_as_name = false;
  /// Any count or measurement can match names that are numbers.
  bool only_numbers = true;
};

bool is_one_of(std::string heading, std::initializer_list<std::string_view> words) {
  heading = plain_form(heading);
  std::erase_if(heading, [](char c) { return c == ' ' || c == '.' || c == '-'; });
  return std::ranges::find(words, heading) != words.end();
}

bool says_position(const std::string& heading) {
  return is_one_of(heading, {"tree", "treeid", "treename", "treenumber", "treenum", "treeno",
                             "tree#", "treeindex", "treeposition", "index", "position"});
}

/// A usual heading for names, or that of the names in the trees' own table.
bool says_name(const std::string& heading, const Roster& trees) {
  const TreeInfo& first = trees.info(0);
  const auto own = find_column(trees.runs()[first.run].columns, heading);
  if (own && !heading.empty() && first.cells[*own] == first.name) return true;
  return is_one_of(heading,
                   {"id", "name", "tree", "treeid", "treename", "file", "filename", "treefile"});
}

/// Whether this is the count of rows that R, pandas or a spreadsheet puts in front of a table.
bool numbers_rows(const Sheet& sheet, std::size_t column) {
  if (!is_one_of(sheet.columns[column], {"", "x", "1", "unnamed:0", "#", "row", "rowid",
                                         "rownumber", "rownames", "line"})) {
    return false;
  }
  double last = -1;
  for (const Sheet::Row& row : sheet.rows) {
    const std::string& cell = row.cells[column];
    const double number = is_whole_number(cell) ? parse_number(cell).value_or(-1) : -1;
    if (last < 0 ? number != 0 && number != 1 : number != last + 1) return false;
    last = number;
  }
  return true;
}

std::vector<Key> keys_for(const Roster& trees, std::size_t tree) {
  std::vector<Key> keys;
  for (const std::string& key : keys_of(trees, tree)) keys.push_back({key, identifier_form(key)});
  const TreeInfo& info = trees.info(tree);
  const Run& run = trees.runs()[info.run];
  const std::string position = std::to_string(info.position);
  const bool named_by_table = run.format == "table" &&
                              (run.columns.empty() || std::ranges::count(info.cells, position) > 0);
  if (named_by_table) return keys;
  keys[0].is_position = info.name == position;
  keys[1].is_position = info.name == run.file_name + ":" + position;
  return keys;
}

/// For each tree, the first row whose cell in `column` is one of its keys: exactly, or else
/// loosely.
std::vector<Index> match_rows(const Sheet& sheet, std::size_t column, const Keys& keys) {
  std::unordered_map<std::string, Index> exact;
  std::unordered_map<std::string, Index> loose;
  for (Index row = 0; row < sheet.rows.size(); ++row) {
    exact.emplace(sheet.rows[row].cells[column], row);
    loose.emplace(identifier_form(sheet.rows[row].cells[column]), row);
  }
  // A row that names one tree exactly is not for another whose name differs only in spelling.
  for (const std::vector<Key>& own : keys) {
    for (const Key& key : own) {
      if (exact.contains(key.exact)) loose.erase(key.loose);
    }
  }
  // Positions start at 1, so a count from 0 would give each tree its neighbour's row.
  const bool takes_positions = says_position(sheet.columns[column]) && !exact.contains("0");
  std::vector<Index> rows(keys.size(), kNone);
  for (std::size_t tree = 0; tree < keys.size(); ++tree) {
    for (const Key& key : keys[tree]) {
      if (key.is_position && !takes_positions) continue;
      if (const auto found = exact.find(key.exact); found != exact.end()) {
        rows[tree] = found->second;
      } else if (const auto alike = loose.find(key.loose); alike != loose.end()) {
        rows[tree] = alike->second;
      }
      if (rows[tree] != kNone) break;
    }
  }
  return rows;
}

std::vector<Candidate> find_candidates(const Roster& trees, const Sheet& sheet, const Keys& keys) {
  std::vector<Candidate> candidates;
  for (std::size_t column = 0; column < sheet.columns.size(); ++column) {
    if (numbers_rows(sheet, column)) continue;
    Candidate candidate{.column = column, .row_of_tree = match_rows(sheet, column, keys)};
    std::set<Index> rows(candidate.row_of_tree.begin(), candidate.row_of_tree.end());
    rows.erase(kNone);
    if (rows.empty()) continue;
    candidate.rows_matched = rows.size();
    candidate.headed_as_name = says_name(sheet.columns[column], trees);
    candidate.only_numbers = std::ranges::all_of(
        rows, [&](Index row) { return parse_number(sheet.rows[row].cells[column]).has_value(); });
    candidates.push_back(std::move(candidate));
  }
  return candidates;
}

/// Keeps the candidates that pass the test, unless none does.
template <typename Test>
void prefer(std::vector<Candidate>& candidates, const Test& test) {
  if (std::ranges::none_of(candidates, test)) return;
  std::erase_if(candidates, [&](const Candidate& candidate) { return !test(candidate); });
}

/// Leaves those that name the most trees, where bare numbers give way to a fair column of names.
void keep_best(std::vector<Candidate>& candidates) {
  const auto most_matched = [&] {
    return std::ranges::max_element(candidates, {}, &Candidate::rows_matched)->rows_matched;
  };
  prefer(candidates, [most = most_matched()](const Candidate& each) {
    return (each.headed_as_name || !each.only_numbers) && 2 * each.rows_matched >= most;
  });
  prefer(candidates,
         [most = most_matched()](const Candidate& each) { return each.rows_matched == most; });
  prefer(candidates, [](const Candidate& each) { return each.headed_as_name; });
}

std::string column_name(const Sheet& sheet, std::size_t column) {
  return sheet.columns[column].empty() ? std::to_string(column + 1)
                                       : excerpt(sheet.columns[column]);
}

/// Refuses two rows that say different things of one tree, and warns of rows for no tree.
void check_rows(const Sheet& sheet, std::size_t key, std::span<const Index> row_of_tree,
                const Context& context) {
  std::unordered_map<std::string, Index> used;
  for (const Index row : row_of_tree) {
    if (row != kNone) used.emplace(sheet.rows[row].cells[key], row);
  }
  std::vector<std::string> unmatched;
  for (const Sheet::Row& row : sheet.rows) {
    const auto found = used.find(row.cells[key]);
    if (found == used.end()) {
      unmatched.push_back(fmt::format("{} (line {})", excerpt(row.cells[key]), row.line));
    } else if (row.cells != sheet.rows[found->second].cells) {
      throw InputError({sheet.file, row.line},
                       fmt::format("{} has another, different row on line {}; keep one",
                                   excerpt(row.cells[key]), sheet.rows[found->second].line));
    }
  }
  if (unmatched.empty()) return;
  context.warn(
      at({sheet.file}, fmt::format("no tree is named by {}: {}", counted(unmatched.size(), "row"),
                                   listed(unmatched, kMostUnmatchedListed))));
}

}  // namespace

std::vector<Index> join_sheet(const Roster& trees, const Sheet& sheet, const Context& context) {
  Keys keys;
  for (std::size_t tree = 0; tree < trees.size(); ++tree) keys.push_back(keys_for(trees, tree));
  std::vector<Candidate> candidates = find_candidates(trees, sheet, keys);
  if (candidates.empty()) {
    throw InputError({sheet.file},
                     fmt::format("no row names a tree or its file, and rows never join by order; "
                                 "add a column headed 'tree' with {} such as {}",
                                 keys[0][0].is_position ? "the trees' positions from 1," : "names",
                                 excerpt(trees.info(0).name)));
  }
  keep_best(candidates);
  const Candidate& key = candidates.front();
  for (const Candidate& other : candidates) {
    if (other.row_of_tree == key.row_of_tree) continue;
    throw InputError(
        {sheet.file},
        fmt::format("columns {} and {} both name the trees, but give them different rows; "
                    "delete the wrong one, or head only the right one 'tree'",
                    column_name(sheet, key.column), column_name(sheet, other.column)));
  }
  context.notice(at({sheet.file}, fmt::format("rows are matched to trees by column {}",
                                              column_name(sheet, key.column))));
  check_rows(sheet, key.column, key.row_of_tree, context);
  return key.row_of_tree;
}

}  // namespace treeatlas
