#pragma once

#include <concepts>
#include <memory>
#include <utility>

#include "treeatlas/commands/command.hpp"

namespace treeatlas::commands {

template <typename Result>
std::shared_ptr<const Result> share(Result result) {
  return std::make_shared<const Result>(std::move(result));
}

/// Whichever of a verdict, tables, a page and figures the result has, and its JSON.
template <typename Result>
Answer answer_with(const std::shared_ptr<const Result>& result, const Invocation& invocation,
                   Answer::Part main = Answer::Part::kVerdict) {
  const Provenance& provenance = invocation.provenance;
  Answer answer{.main = main};
  answer.json = [result, provenance] { return to_json(*result, provenance); };
  if constexpr (requires { answer.verdict = verdict(*result); }) answer.verdict = verdict(*result);
  if constexpr (requires { tables(*result); }) answer.tables = tables(*result);
  if constexpr (requires { to_html(*result, provenance); })
    answer.html = [result, provenance] { return to_html(*result, provenance); };
  if constexpr (requires { figures(*result); })
    answer.figures = [result] { return figures(*result); };
  return answer;
}

/// These are bare.
Answer trees_answer(TreeSet trees, const Invocation& invocation);
Answer table_answer(NamedTable table, const MetricChoice& metric, const Invocation& invocation);
/// Of a symmetric matrix.
Answer matrix_answer(Matrix distances, std::vector<std::string> names,
                     const Invocation& invocation);

}  // namespace treeatlas::commands
