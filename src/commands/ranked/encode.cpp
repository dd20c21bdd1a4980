// Ranked trees as text: to it, from it, and every one in turn. Also tables of population sizes.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "commands/ranked/shapes.hpp"
#include "io/sheet.hpp"
#include "ranked/f_matrix.hpp"
#include "ranked/models.hpp"
#include "tree/numbered_taxa.hpp"
#include "treeatlas/base/matrix.hpp"
#include "treeatlas/base/text.hpp"
#include "treeatlas/io/write_trees.hpp"
#include "treeatlas/metrics/registry.hpp"

namespace treeatlas {
namespace {

std::string joined(std::span<const double> numbers) {
  std::string text;
  for (const double number : numbers) append_number(text.append(text.empty() ? "" : ","), number);
  return text;
}

std::string matrix_text(const ranked::Genealogy& tree) {
  const std::vector<double> matrix = ranked::f_matrix(tree);
  std::string text;
  for (std::size_t i = 0; ranked::entry(i, 0) < matrix.size(); ++i)
    text += (i > 0 ? ";" : "") + joined(std::span(matrix).subspan(ranked::entry(i, 0), i + 1));
  return text;
}

/// Empty unless all are whole numbers.
template <typename T>
std::vector<T> numbers_in(std::string_view text) {
  constexpr double kLargest = 1e9;
  std::vector<T> numbers;
  for (const std::string_view item : split(text, ",;")) {
    if (!is_whole_number(trim(item))) return {};
    numbers.push_back(static_cast<T>(std::min(kLargest, parse_number(trim(item)).value_or(0))));
  }
  return numbers;
}

ranked::Genealogy decoded(std::string_view text) {
  if (const std::size_t slash = text.find('/'); slash != std::string_view::npos) {
    const ranked::Strings strings{numbers_in<Index>(text.substr(0, slash)),
                                  numbers_in<Index>(text.substr(slash + 1))};
    if (ranked::is_valid(strings)) return ranked::from_strings(strings);
    throw InputError(fmt::format(
        "{} are not the strings of a tree; write them as 1,2,2,3,3/1,0,1,0,0", excerpt(text)));
  }
  if (text.find(';') == std::string_view::npos)
    return ranked::isochronous(ranked::parse_code(text));
  if (const auto code = ranked::code_of(numbers_in<double>(text)))
    return ranked::isochronous(*code);
  throw InputError(fmt::format(
      "{} is not the F-matrix of an isochronous tree; write its lower triangle as 2;1,3;0,2,4",
      excerpt(text)));
}

}  // namespace

Table encode_ranked(const TreeSet& trees, bool with_matrices, const ranked::Reading& reading,
                    const Context& context) {
  using ranked::Genealogy;
  check_rankable(trees);
  const std::vector<Genealogy> all = ranked::from_trees(trees, reading, context);
  Table table;
  table.add("tree", trees.names());
  table.add_each("leaves", all,
                 [](const Genealogy& tree) { return static_cast<double>(tree.leaf_count()); });
  table.add_each("code", all, [](const Genealogy& tree) { return ranked::to_text(tree.code); });
  table.add_each("times", all, [](const Genealogy& tree) { return joined(tree.times); });
  table.add_each("sampling_times", all, [](const Genealogy& tree) {
    std::vector<double> times;
    for (const ranked::Sampling& sampling : tree.samplings) times.push_back(sampling.time);
    return joined(times);
  });
  table.add_each("strings", all, [](const Genealogy& tree) {
    const ranked::Strings strings = ranked::strings_of(tree);
    return ranked::to_text(strings.parents) + "/" + ranked::to_text(strings.is_branching);
  });
  if (!with_matrices) return table;
  double bytes = 0;
  for (const Genealogy& tree : all) {
    const auto events = static_cast<double>(tree.code.size() + tree.samplings.size());
    bytes += 8 * events * events;
  }
  require_memory(bytes, "writing every F-matrix", "keep fewer trees with --thin");
  table.add_each("f_matrix", all, matrix_text);
  return table;
}

TreeSet decode_ranked(std::span<const std::string> texts) {
  std::vector<ranked::Genealogy> trees;
  for (const std::string& text : texts) trees.push_back(decoded(text));
  return ranked::to_tree_set(trees);
}

Table enumerate_ranked(const ShapeModel& model, bool heterochronous, bool count_only) {
  check_model(model);
  const std::size_t most_counted = 1000;
  const std::size_t most_listed = heterochronous ? 7 : 13;
  if (model.leaves > (count_only ? most_counted : most_listed)) {
    throw InputError(
        fmt::format("trees are listed up to {} leaves, and counted with --count up to {}",
                    most_listed, most_counted));
  }
  Table table;
  Table::Texts texts;
  if (count_only) {
    texts.push_back((heterochronous ? ranked::count_strings : ranked::count_codes)(model.leaves));
    table.add("count", std::move(texts));
    return table;
  }
  Table::Texts newicks;
  const auto taxa = numbered_taxa(model.leaves);
  const auto add_tree = [&](const ranked::Genealogy& tree) {
    newicks.push_back(to_newick(ranked::to_tree(tree), *taxa));
  };
  if (heterochronous) {
    ranked::for_each_strings(model.leaves, [&](const ranked::Strings& strings) {
      texts.push_back(ranked::to_text(strings.parents) + "/" +
                      ranked::to_text(strings.is_branching));
      add_tree(ranked::from_strings(strings));
    });
    table.add("strings", std::move(texts));
  } else {
    Table::Numbers chances;
    ranked::for_each_code(model.leaves, [&](const ranked::Code& code) {
      texts.push_back(ranked::to_text(code));
      chances.push_back(ranked::blum_francois_probability(code, model.beta));
      add_tree(ranked::isochronous(code));
    });
    table.add("code", std::move(texts));
    table.add("probability", std::move(chances));
  }
  table.add("tree", std::move(newicks));
  return table;
}

std::vector<ranked::Epoch> read_epochs(const std::string& path, const Context& context) {
  const Sheet sheet = read_sheet(path, std::vector<std::string>{"time", "size"}, context);
  const auto time = find_column(sheet.columns, "time");
  const auto size = find_column(sheet.columns, "size");
  if (!time || !size || sheet.rows.empty())
    throw InputError({sheet.file}, "population sizes need rows under the headings time and size");
  std::map<double, double> size_from;
  for (const Sheet::Row& row : sheet.rows) {
    const double start = sheet.number(row, row.cells[*time]).value_or(-1);
    const double value = sheet.number(row, row.cells[*size]).value_or(-1);
    if (!(start >= 0 && value > 0 && value < 1e100) || !size_from.emplace(start, value).second) {
      throw InputError({sheet.file, row.line},
                       "each row needs its own time before the present, and a size above 0");
    }
  }
  if (!size_from.contains(0))
    throw InputError({sheet.file}, "the present size is not given; add a row with the time 0");
  std::vector<ranked::Epoch> epochs;
  for (const auto& [start, value] : size_from) epochs.push_back({start, value});
  return epochs;
}

}  // namespace treeatlas
