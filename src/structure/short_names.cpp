#include "structure/short_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <cmath>
#include <functional>
#include <string_view>

#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

using NameWords = std::vector<std::string_view>;
using TextCounts =
    boost::unordered_flat_map<std::string_view, std::size_t, std::hash<std::string_view>>;

/// A point between digits is a decimal point, and parts no words.
NameWords words_of_name(std::string_view name) {
  constexpr std::string_view kSeparators = " _/\\|:;,.-";
  NameWords words;
  std::size_t begin = 0;
  for (std::size_t i = 0; i <= name.size(); ++i) {
    if (i < name.size() && kSeparators.find(name[i]) == std::string_view::npos) continue;
    if (i > 0 && i + 1 < name.size() && name[i] == '.' && is_digit(name[i - 1]) &&
        is_digit(name[i + 1]))
      continue;
    if (i > begin) words.push_back(name.substr(begin, i - begin));
    begin = i + 1;
  }
  if (words.empty()) words.push_back(name);
  return words;
}

/// The text from the start of one word to the end of another of the same name.
std::string_view text_between(std::string_view first, std::string_view last) {
  return {first.data(), last.data() + last.size()};
}

/// Drops the words that all the names end with, and then those they start with. A word stays if a
/// bare number follows it, since "run_1" says more than "1".
void drop_shared_words(std::vector<NameWords>& names) {
  const auto all = [&](const auto& test) { return std::ranges::all_of(names, test); };
  while (all([&](const NameWords& n) { return n.size() > 1 && n.back() == names[0].back(); })) {
    for (NameWords& name : names) name.pop_back();
  }
  while (all([&](const NameWords& n) { return n.size() > 1 && n[0] == names[0][0]; }) &&
         !all([](const NameWords& n) { return is_whole_number(n[1]); })) {
    for (NameWords& name : names) name.erase(name.begin());
  }
}

constexpr std::size_t kMostWordsInShortName = 4;

/// How often each run of words that could be a short name occurs.
TextCounts count_runs_of_words(const std::vector<NameWords>& names) {
  TextCounts counts;
  for (const NameWords& name : names) {
    for (std::size_t first = 0; first < name.size(); ++first) {
      for (std::size_t last = first; last < std::min(name.size(), first + kMostWordsInShortName);
           ++last)
        ++counts[text_between(name[first], name[last])];
    }
  }
  return counts;
}

/// The earliest run of words that fits and that no other name has, or else the whole. It has two
/// words if they fit, which keeps a genus with its species, unless the first is an accession.
std::string_view telling_words(const NameWords& name, const TextCounts& counts, std::size_t room) {
  for (std::size_t first = 0; first < name.size(); ++first) {
    std::string_view found;
    for (std::size_t last = first; last < std::min(name.size(), first + kMostWordsInShortName);
         ++last) {
      const std::string_view run = text_between(name[first], name[last]);
      const bool is_enough = last > first + 1 || std::ranges::any_of(found, is_digit);
      if (run.size() > room || (!found.empty() && is_enough)) break;
      if (counts.at(run) == 1) found = run;
    }
    if (!found.empty()) return found;
  }
  return text_between(name.front(), name.back());
}

std::string cell_for_name(const Table::Column& column, std::size_t row) {
  if (const auto* const texts = std::get_if<Table::Texts>(&column.cells)) return (*texts)[row];
  const double number = std::get<Table::Numbers>(column.cells)[row];
  return std::isnan(number) ? "NA" : fmt::format("{:.12g}", number);
}

}  // namespace

std::vector<std::string> shorten_names(std::span<const std::string> names, std::size_t room) {
  std::vector<std::string> result(names.begin(), names.end());
  const auto fits = [&](const std::string& name) { return name.size() <= room; };
  if (names.size() < 2 || std::ranges::all_of(names, fits)) return result;
  std::vector<NameWords> words;
  words.reserve(names.size());
  for (const std::string& name : names) words.push_back(words_of_name(name));
  drop_shared_words(words);
  const TextCounts runs = count_runs_of_words(words);
  const std::size_t most = std::max(room, kRoomForName);
  std::vector<std::string_view> pieces;
  TextCounts uses;
  for (std::size_t i = 0; i < names.size(); ++i) {
    std::string_view piece = text_between(words[i].front(), words[i].back());
    if (piece.size() > most) piece = telling_words(words[i], runs, most);
    if (fits(names[i])) piece = names[i];
    ++uses[pieces.emplace_back(piece)];
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (uses[pieces[i]] == 1) result[i] = pieces[i];
  }
  return result;
}

std::vector<std::string> distinct_tree_names(std::vector<std::string> names, const Table& columns) {
  TextCounts uses;
  for (const std::string& name : names) ++uses[name];
  std::vector<std::size_t> repeated;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (uses[names[i]] > 1) repeated.push_back(i);
  }
  const auto tells_apart = [&](const Table::Column& column) {
    boost::unordered_flat_set<std::string> seen;
    return std::ranges::all_of(repeated, [&](std::size_t i) {
      return seen.insert(names[i] + '\t' + cell_for_name(column, i)).second;
    });
  };
  const auto column = std::ranges::find_if(columns.columns(), tells_apart);
  for (const std::size_t i : repeated) {
    names[i] += column == columns.columns().end()
                    ? fmt::format(" (tree {})", i + 1)
                    : fmt::format(" ({} {})", column->name, cell_for_name(*column, i));
  }
  return names;
}

}  // namespace treeatlas
