// Sheets, and the tables that are read from them: metadata, roles of tips, MCMC logs, mutations,
// word lists, dates, ages, outcomes and population sizes.

#include <algorithm>

#include "commands/subtrees/parts.hpp"
#include "fuzz.hpp"
#include "load/covariates.hpp"
#include "load/mcmc_log.hpp"
#include "load/tip_map.hpp"
#include "treeatlas/analysis/build.hpp"
#include "treeatlas/analysis/ranked.hpp"
#include "treeatlas/io/read_trees.hpp"

namespace treeatlas::fuzz {
namespace {

void read_as_metadata(const TreeSet& trees, const Context& context) {
  const Metadata metadata(trees, std::vector<std::string>{kPath}, {}, context);
  for (const std::string& column : metadata.columns()) {
    const Factor factor = metadata.factor(column, Metadata::Values::kCategories, context);
    require(factor.of_tree.size() == trees.size(), "each tree has a level");
  }
  covariates_of(trees, {}, metadata, context);
}

void read_as_numbers(const TreeSet& trees, const Context& context) {
  if (const auto epochs = unless_refused([&] { return read_epochs(kPath, context); })) {
    require(epochs->front().start == 0, "sizes start at the present");
    require(std::ranges::is_sorted(*epochs, {}, &ranked::Epoch::start), "times rise");
  }
  const auto ages = unless_refused([&] { return read_first_appearances(trees, kPath, context); });
  for (const double age : ages.value_or(std::vector<double>()))
    require(age >= 0, "each has an age");
  unless_refused([&] { return read_outcomes({kPath}, context); });
  const std::vector<std::string> names{"a", "b", "c"};
  if (const auto dated = unless_refused([&] { return date_names(names, {}, {kPath}, context); }))
    require(dated->dates.size() == names.size(), "each name has a date");
}

void read_as_each_table(const Context& context) {
  static const TreeSet trees =
      parse_trees("gen.0 (a,b,c);\ngen.10 (a,c,b);\ngen.20 (b,a,c);", {}, {.threads = 1});
  const auto sheet = unless_refused([&] { return read_sheet(kPath, {}, context); });
  if (sheet) {
    for (const Sheet::Row& row : sheet->rows)
      require(row.cells.size() == sheet->columns.size(), "a row has a cell for each column");
    read_as_numbers(trees, context);
  }
  unless_refused([&] { return read_as_metadata(trees, context), true; });
  unless_refused([&] { return rename_tips(trees, {.map = kPath}, context).collect(); });
  unless_refused([&] { return join_logs(trees, std::vector<std::string>{kPath}, context); });
  for (const auto kind : {BuildInput::Kind::kMutations, BuildInput::Kind::kWords})
    unless_refused([&] { return load_evidence({.path = kPath, .kind = kind}, context); });
}

}  // namespace
}  // namespace treeatlas::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace treeatlas::fuzz;
  read_as_each_table(holding(text_of(data, size)));
  return 0;
}
