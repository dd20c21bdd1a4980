#include "treeatlas/analysis/audit.hpp"

#include "commands/shared_options.hpp"

namespace treeatlas::commands {
namespace {

struct Arguments {
  AuditOptions options;
};

Document run(Arguments& arguments, const Invocation& invocation) {
  const auto result = share(audit(arguments.options, invocation.context));
  Document document{.main = Document::Part::kTable,
                    .main_table = "scores",
                    .verdict = result->caveats,
                    .tables = {{"scores", score_table(*result)}},
                    .json = lazy_json(result, invocation)};
  if (!result->ranking.empty()) document.verdict.push_back(verdict(*result));
  return document;
}

}  // namespace

std::vector<Command> audit_commands() {
  Command command{"audit", "How well does a metric behave on simulated trees?"};
  Arguments& arguments = set_run(command, run);
  AuditOptions& options = arguments.options;
  command.seeds = {&options.seed};
  command.add({name_list("-m,--metric", "NAME", options.metrics,
                         "Labelled metrics, as for dist, or all; several are ranked"),
               name_list("--tests", "NAME", options.tests, "Run only these tests"),
               number("--scale", options.scale, between(0, AuditOptions::kMostScale),
                      "Multiply the replicates by this")});
  command.notes = "Tests (Smith 2020, 2022):";
  for (const std::string& test : audit_test_names()) command.notes += "\n  " + test;
  return {command};
}

}  // namespace treeatlas::commands
