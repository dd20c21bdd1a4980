#include "treeatlas/analysis/audit.hpp"

#include <memory>

#include "shared_options.hpp"
#include "terminal.hpp"
#include "treeatlas/base/text.hpp"
#include "treeatlas/io/write_table.hpp"

namespace treeatlas::cli {
namespace {

struct Arguments {
  AuditOptions options;
  Destination output;
};

Option names(std::string option, std::vector<std::string>& target, std::string help) {
  return {std::move(option), "NAME,...", std::move(help), [&target](const std::string& value) {
            const std::vector<std::string_view> items = split(value, ",");
            target = {items.begin(), items.end()};
          }};
}

void run(Arguments& arguments, const Invocation& invocation) {
  arguments.options.seed = invocation.provenance.seed;
  write_output(arguments.output, {}, [&](OutputFile& out) {
    const Audit result = audit(arguments.options, invocation.context);
    if (arguments.output.json) return out.write(to_json(result, invocation.provenance));
    out.write(to_tsv(score_table(result)));
    for (const std::string& caveat : result.caveats) invocation.context.notice(caveat);
    if (result.ranking.rows() > 0) invocation.context.notice(verdict(result));
  });
}

}  // namespace

Command audit_command() {
  const auto arguments = std::make_shared<Arguments>();
  AuditOptions& options = arguments->options;
  Command command{
      "audit",
      "How well does a metric behave on simulated trees?",
      {names("-m,--metric", options.metrics,
             "Labelled metrics, as for dist, or all (default: cid); several are ranked"),
       names("--tests", options.tests, "Run only these tests"),
       between("--scale", options.scale, 0, AuditOptions::kMostScale,
               "Multiply the replicates by this (default: 1)")},
      [arguments](const Invocation& invocation) { run(*arguments, invocation); },
      "Tests (Smith 2020, 2022):"};
  for (const std::string& test : audit_test_names()) command.notes += "\n  " + test;
  command.add(output_options(arguments->output));
  return command;
}

}  // namespace treeatlas::cli
