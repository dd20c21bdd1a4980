#include "treeatlas/analysis/clades.hpp"

#include <memory>

#include "shared_options.hpp"
#include "treeatlas/io/write_table.hpp"

namespace treeatlas::cli {
namespace {

struct Arguments {
  TreeInput input = input_after_burnin();
  CladesOptions options;
  bool taxa = false;
  Destination output;
};

void run(Arguments& arguments, const Invocation& invocation) {
  const Context& context = invocation.context;
  arguments.options.seed = invocation.provenance.seed;
  write_output(arguments.output, files_read(arguments.input, arguments.options.cohort.meta),
               [&](OutputFile& out) {
                 const CladeContrast result =
                     find_clades(load_trees(arguments.input, context), arguments.options, context);
                 if (arguments.output.json)
                   return out.write(to_json(result, invocation.provenance));
                 out.write(to_tsv(arguments.taxa ? taxon_table(result) : clade_table(result)));
                 for (const std::string& line : verdict(result)) context.notice(line);
               });
}

}  // namespace

Command clades_command() {
  const auto arguments = std::make_shared<Arguments>();
  CladesOptions& options = arguments->options;
  Command command =
      make_command("clades", "Which clades and taxa make the groups differ?", arguments, run);
  command.add(cohort_options(options.cohort));
  std::erase_if(command.options, [](const Option& option) { return option.names == "--unit"; });
  command.add({flag("--clusters", options.clusters,
                    "The groups are the clusters of explore (the default for one run)"),
               flag("--taxa", arguments->taxa, "Write the unstable taxa, and not the clades"),
               count("--top", options.top, 1, UINT32_MAX, "Only the first N clades")});
  add_metric(command, options.metric);
  command.add(output_options(arguments->output));
  return command;
}

}  // namespace treeatlas::cli
