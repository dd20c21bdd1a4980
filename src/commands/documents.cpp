#include "commands/documents.hpp"

#include <algorithm>

#include "io/write_matrix.hpp"

namespace treeatlas::commands {

Document trees_document(TreeSet trees, const Invocation& invocation) {
  const auto shared = share(std::move(trees));
  return {.main = Document::Part::kTrees,
          .is_bare = true,
          .trees = *shared,
          .json = lazy_json(shared, invocation)};
}

Document table_document(const NamedTable& table, const MetricChoice& metric,
                        const Invocation& invocation) {
  return {.main = Document::Part::kTable,
          .main_table = table.name,
          .is_bare = true,
          .tables = {table},
          .json = [table, metric, provenance = invocation.provenance] {
            return to_json(table, metric, provenance);
          }};
}

Document matrix_document(Matrix distances, std::vector<std::string> names,
                         const Invocation& invocation) {
  const auto matrix = share(std::move(distances));
  Document document{.main = Document::Part::kMatrix, .is_bare = true};
  document.write = [matrix, names, context = invocation.context](OutputFile& out) {
    write_matrix(*matrix, names, names, MatrixFormat::kSquare, out.sink(), context);
  };
  document.matrix = {.rows = std::move(names), .fill = [matrix](std::span<double> out) {
                       auto next = out.begin();
                       for (std::size_t row = 0; row < matrix->rows(); ++row)
                         next = std::ranges::copy(matrix->row(row).subspan(row + 1), next).out;
                     }};
  return document;
}

}  // namespace treeatlas::commands
