#include "treeatlas/analysis/explore.hpp"

#include <fmt/core.h>

#include <array>
#include <filesystem>
#include <map>
#include <memory>

#include "shared_options.hpp"
#include "terminal.hpp"
#include "treeatlas/io/write_table.hpp"
#include "treeatlas/io/write_trees.hpp"
#include "treeatlas/report/explore_page.hpp"

namespace treeatlas::cli {
namespace {

constexpr std::array kEndings{
    "html", "json", "trees.tsv", "map.tsv", "quality.tsv", "clusterings.tsv", "consensus.nwk"};

struct Arguments {
  TreeInput input{.read = {.burnin = {Burnin::Unit::kCustomary}}};
  MetricChoice metric;
  std::string prefix = "treeatlas";
  bool redo = false;
};

void run(const Arguments& arguments, const Invocation& invocation) {
  if (!std::filesystem::path(arguments.prefix).has_filename()) {
    throw InputError(
        fmt::format("--prefix needs the start of a file name, as in {}trees", arguments.prefix));
  }
  const MetricChoice metric = settled(arguments.metric);
  Outputs outputs;
  std::map<std::string, OutputFile*> files;
  for (const char* const ending : kEndings) {
    const std::string path = fmt::format("{}.{}", arguments.prefix, ending);
    protect_inputs(path, arguments.input.paths);
    std::error_code ignored;
    if (!arguments.redo && std::filesystem::exists(path, ignored)) {
      throw InputError({path},
                       "exists already; add --redo to replace it, or choose another --prefix");
    }
    files[ending] = &outputs.open(path);
  }

  const Exploration result = explore(load_trees(arguments.input, invocation.context),
                                     {metric, invocation.provenance.seed}, invocation.context);
  files.at("html")->write(explore_page(result, invocation.provenance));
  files.at("json")->write(to_json(result, invocation.provenance));
  for (const auto& [name, table] : tables(result)) files.at(name + ".tsv")->write(to_tsv(table));
  write_newick(consensus_trees(result), files.at("consensus.nwk")->sink());
  outputs.commit();

  OutputFile terminal("-");
  terminal.write(for_terminal(verdict(result)));
  terminal.commit();
  print_message(
      fmt::format("wrote {0}.html, {0}.json, {0}.consensus.nwk and {0}.*.tsv", arguments.prefix));
}

}  // namespace

Command explore_command() {
  const auto arguments = std::make_shared<Arguments>();
  Command command{"explore", "What structure is in these trees?", input_options(arguments->input),
                  [arguments](const Invocation& invocation) { run(*arguments, invocation); },
                  list_metrics()};
  command.add(metric_options(arguments->metric));
  command.add({
      text("--prefix", "P", arguments->prefix,
           "Write P.html, P.json and the rest (default: treeatlas)"),
      flag("--redo", arguments->redo, "Replace those files if they exist"),
  });
  return command;
}

}  // namespace treeatlas::cli
