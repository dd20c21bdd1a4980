#pragma once

// How a command turns the result of its analysis into a `Document`.

#include <memory>
#include <utility>

#include "commands/command.hpp"

namespace treeatlas::commands {

/// The parts of a document that are made on demand keep their result alive through this.
template <typename Result>
std::shared_ptr<const Result> share(Result result) {
  return std::make_shared<const Result>(std::move(result));
}

template <typename Result>
auto lazy_json(const std::shared_ptr<const Result>& result, const Invocation& invocation) {
  return [result, provenance = invocation.provenance] { return to_json(*result, provenance); };
}

/// A page that takes work to make also takes a `context`.
template <typename Result, typename... MaybeContext>
auto lazy_page(const std::shared_ptr<const Result>& result, const Invocation& invocation,
               const MaybeContext&... context) {
  return [result, provenance = invocation.provenance, context...] {
    return to_html(*result, provenance, context...);
  };
}

/// Of a result that has a verdict, tables, JSON, figures and a page with an atlas.
template <typename Result>
Document report_document(const std::shared_ptr<const Result>& result,
                         const Invocation& invocation) {
  return {.verdict = verdict(*result),
          .tables = tables(*result),
          .json = lazy_json(result, invocation),
          .html = lazy_page(result, invocation, invocation.context),
          .figures = [result] { return figures(*result); }};
}

/// Each of these has one part, which Python and R return by itself.
Document trees_document(TreeSet trees, const Invocation& invocation);
Document table_document(const NamedTable& table, const MetricChoice& metric,
                        const Invocation& invocation);
/// Of a symmetric matrix.
Document matrix_document(Matrix distances, std::vector<std::string> names,
                         const Invocation& invocation);

}  // namespace treeatlas::commands
