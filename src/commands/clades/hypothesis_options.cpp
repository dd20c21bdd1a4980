#include "commands/clades/hypothesis_options.hpp"

#include <algorithm>
#include <array>

#include "commands/dating.hpp"
#include "commands/documents.hpp"

namespace treeatlas::commands {

void add_hypothesis_options(Command& command, Hypotheses& asked) {
  constexpr std::array<std::string_view, 6> kForContrast{"--clusters", "--taxa",  "--unit",
                                                         "--sample",   "--exact", "--metric"};
  for (Option& option : command.options) {
    if (std::ranges::contains(kForContrast, option.long_name())) {
      option = option.only_for({"contrasting groups, and not for --clade, --tree or --topologies",
                                [&asked] { return !asked.asks_anything(); }});
    } else if (option.long_name() == "--top") {
      option.purpose += " or topologies";
      option = option.only_for({"contrasting groups, or --topologies",
                                [&asked] { return !asked.asks_anything() || asked.topologies; }});
    }
  }
  command.add(
      {texts("--clade", "A,B,C", asked.clades,
             "Give the probability and the age of this clade, or of the one that a file lists"),
       text("--clade-column", "COLUMN", asked.clade_column,
            "The same for each group of taxa in this column"),
       input_file("--taxon-meta", Option::Reads::kTable, asked.taxon_meta,
                  "The table that has that column, with a row for each taxon")
           .only_for({"--clade-column", [&asked] { return !asked.clade_column.empty(); }}),
       input_file("--tree", Option::Reads::kTrees, asked.tree,
                  "Say whether this tree is in the 95% credible set, and which of its clades are "
                  "rejected"),
       flag("--topologies", asked.topologies,
            "List the commonest topologies, and the 95% credible set")});
  command.add(only_for({"--clade or --clade-column", [&asked] { return asked.asks_of_clades(); }},
                       dating_options(asked.dating)));
}

Document hypothesis_document(const TreeSet& trees, const Hypotheses& asked,
                             const CladesOptions& options, const Invocation& invocation) {
  const auto answers = share(answer(trees, asked, options, invocation.context));
  Document document{.main = Document::Part::kTable,
                    .verdict = verdict(*answers),
                    .tables = tables(*answers),
                    .json = lazy_json(answers, invocation)};
  document.main_table = document.tables.front().name;
  return document;
}

}  // namespace treeatlas::commands
