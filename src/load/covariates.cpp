#include "load/covariates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/quoting.hpp"
#include "io/sheet.hpp"
#include "load/mcmc_log.hpp"
#include "load/metadata.hpp"
#include "tree/shape.hpp"
#include "treeatlas/base/text.hpp"
#include "treeatlas/tree/tree.hpp"

namespace treeatlas {
namespace {

/// Keeps the columns that vary, under names of their own.
class Columns {
 public:
  explicit Columns(const Roster& trees) : trees_(&trees) { table_.add("tree", trees.names()); }

  void add(const std::string& name, Table::Numbers values) {
    // RevBayes writes the posterior in both its trees and its log.
    const auto same = std::ranges::find(table_.columns(), name, &Table::Column::name);
    if (same != table_.columns().end()) {
      const auto* const earlier = std::get_if<Table::Numbers>(&same->cells);
      const auto repeats = [](double x, double y) { return std::isnan(y) || x == y; };
      if (earlier != nullptr && std::ranges::equal(*earlier, values, repeats)) return;
    }
    const auto known = std::ranges::find_if(values, [](double x) { return !std::isnan(x); });
    if (std::any_of(known, values.end(), [&](double x) { return !std::isnan(x) && x != *known; }))
      table_.add(unused(name), std::move(values));
  }

  template <typename Of>
  void add_of_trees(const std::string& name, const TreeSet& trees, const Of& of) {
    Table::Numbers values;
    for (const Tree& tree : trees.trees()) values.push_back(static_cast<double>(of(tree)));
    add(name, std::move(values));
  }

  /// As numbers if all the cells are, and otherwise as groups if they are few enough.
  void add_typed(const std::string& name, Table::Texts cells, std::span<const NumberMarks> marks,
                 const Context& context) {
    constexpr std::size_t kMostGroups = 50;
    Table::Numbers numbers;
    std::set<std::string_view> levels;
    std::vector<Index> texts;
    std::size_t filled = 0;
    for (std::string& cell : cells) {
      const bool is_in_doubt =
          std::ranges::any_of(marks, [&](const NumberMarks& table) { return table.doubts(cell); });
      numbers.push_back(is_in_doubt ? kNA : parse_decimal(cell).value_or(kNA));
      if (cell.empty()) continue;
      ++filled;
      levels.insert(cell);
      if (std::isnan(numbers.back())) texts.push_back(static_cast<Index>(numbers.size() - 1));
    }
    if (texts.empty()) return add(name, std::move(numbers));
    // Chromosomes are mostly numbers, but X is no mistake.
    const bool is_of_chromosomes = plain_form(name).starts_with("chr");
    if ((2 * texts.size() < filled && !is_of_chromosomes) || resembles_number(cells[texts[0]])) {
      context.warn(
          fmt::format("{} is not taken as numbers, since tree {} has {}; correct that, or write NA",
                      excerpt(name), apart_from_options(trees_->info(texts[0]).name),
                      excerpt(cells[texts[0]])));
    }
    if (levels.size() > 1 && levels.size() <= kMostGroups && levels.size() < filled)
      table_.add(unused(name), std::move(cells));
  }

  Table finish() && { return std::move(table_); }

 private:
  std::string unused(std::string name) const {
    while (std::ranges::count(table_.columns(), name, &Table::Column::name) > 0) name += "'";
    return name;
  }

  const Roster* trees_;
  Table table_;
};

void add_metadata(Columns& columns, const Roster& trees, const Metadata& metadata,
                  const Context& context) {
  const std::vector<std::string> names = trees.names();
  const bool names_repeat = std::set(names.begin(), names.end()).size() < names.size();
  std::set<std::string> seen{"iteration", "replicate id"};
  std::vector<NumberMarks> marks = metadata.marks();
  std::erase_if(marks, [](const NumberMarks& table) { return !table.doubts(table); });
  for (const std::string& name : metadata.columns()) {
    if (!seen.insert(plain_form(name)).second) continue;
    try {
      Table::Texts cells = *metadata.cells_of(name);
      if (cells != names || names_repeat) columns.add_typed(name, std::move(cells), marks, context);
    } catch (const InputError& error) {
      context.warn(std::string(error.what()) + "; until then it is not a covariate");
    }
  }
}

void add_files(Columns& columns, const Roster& trees, const CovariateSources& sources,
               const Metadata& metadata, const Context& context) {
  add_metadata(columns, trees, metadata, context);
  const Table logs = join_logs(trees, sources.logs, context);
  for (const Table::Column& column : logs.columns()) {
    if (plain_form(column.name) != "replicate id")
      columns.add(column.name, std::get<Table::Numbers>(column.cells));
  }
}

void add_annotations(Columns& columns, const Roster& trees, const Context& context) {
  std::map<std::string_view, Table::Texts> by_key;
  for (std::size_t tree = 0; tree < trees.size(); ++tree) {
    std::vector<Annotation> found;
    read_annotations(trees.info(tree).comments, found);
    for (const auto& [key, value] : found)
      by_key.try_emplace(key, trees.size()).first->second[tree] = is_missing(value) ? "" : value;
  }
  for (auto& [key, cells] : by_key)
    columns.add_typed(std::string(key), std::move(cells), {}, context);
}

}  // namespace

std::vector<std::string> CovariateSources::files() const {
  std::vector<std::string> all = meta;
  all.insert(all.end(), logs.begin(), logs.end());
  all.push_back(first_appearances);
  return all;
}

Table covariates_of(const Roster& rows, const CovariateSources& sources, const Context& context) {
  if (!sources.first_appearances.empty())
    throw InputError("--first-appearances needs trees, and a matrix has none; leave it out");
  Columns columns(rows);
  add_files(columns, rows, sources, Metadata(rows, sources.meta, {}, context), context);
  return std::move(columns).finish();
}

Table covariates_of(const TreeSet& trees, const CovariateSources& sources, const Context& context) {
  return covariates_of(trees, sources, Metadata(trees, sources.meta, {}, context), context);
}

Table covariates_of(const TreeSet& trees, const CovariateSources& sources, const Metadata& metadata,
                    const Context& context) {
  Columns columns(trees);
  add_files(columns, trees, sources, metadata, context);
  add_annotations(columns, trees, context);
  Table::Numbers states;
  for (std::size_t tree = 0; tree < trees.size(); ++tree)
    states.push_back(trees.info(tree).state ? static_cast<double>(*trees.info(tree).state) : kNA);
  columns.add("generation", std::move(states));
  columns.add_of_trees("taxa", trees, [](const Tree& tree) { return tree.leaf_count(); });

  const auto unrooted = std::ranges::find_if_not(trees.trees(), &Tree::is_rooted);
  if (unrooted == trees.trees().end()) {
    columns.add_of_trees("cophenetic_index", trees, cophenetic_index);
  } else {
    columns.add_of_trees("cherries", trees, cherries);
  }
  if (!sources.first_appearances.empty()) {
    if (unrooted != trees.trees().end()) {
      throw trees.error(static_cast<std::size_t>(unrooted - trees.trees().begin()),
                        "is unrooted, but the implied gap needs a root; add --outgroup");
    }
    const std::vector<double> ages =
        read_first_appearances(trees, sources.first_appearances, context);
    columns.add_of_trees("implied_gap", trees,
                         [&](const Tree& tree) { return minimum_implied_gap(tree, ages); });
  }
  return std::move(columns).finish();
}

}  // namespace treeatlas
