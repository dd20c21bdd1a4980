#include "treeatlas/analysis/audit.hpp"

#include <memory>

#include "commands/shared_options.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas::commands {
namespace {

struct Arguments {
  AuditOptions options;
};

Option names(std::string option, std::vector<std::string>& target, std::string help) {
  return {std::move(option), "NAME,...", std::move(help), [&target](const std::string& value) {
            const std::vector<std::string_view> items = split(value, ",");
            target = {items.begin(), items.end()};
          }};
}

Answer run(Arguments& arguments, const Invocation& invocation) {
  arguments.options.seed = invocation.provenance.seed;
  const auto result = share(audit(arguments.options, invocation.context));
  Answer answer = answer_with(result, invocation, Answer::Part::kTable);
  answer.tables = {{"scores", score_table(*result)}};
  answer.verdict = result->caveats;
  if (result->ranking.rows() > 0) answer.verdict.push_back(verdict(*result));
  return answer;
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
      [arguments](const Invocation& invocation) { return run(*arguments, invocation); },
      "Tests (Smith 2020, 2022):"};
  for (const std::string& test : audit_test_names()) command.notes += "\n  " + test;
  return command;
}

}  // namespace treeatlas::commands
