#include "commands/answers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/write_matrix.hpp"
#include "treeatlas/base/memory.hpp"

namespace treeatlas::commands {

std::size_t LazyMatrix::size() const {
  const std::size_t count =
      cols.empty() ? rows.size() * (rows.size() - 1) / 2 : rows.size() * cols.size();
  require_memory(static_cast<double>(count) * sizeof(double),
                 fmt::format("a matrix of {} distances", count),
                 "write it to a file with --output, or keep fewer trees with --thin");
  return count;
}

Answer trees_answer(TreeSet trees, const Invocation& invocation) {
  const auto shared = share(std::move(trees));
  Answer answer = answer_with(shared, invocation, Answer::Part::kTrees);
  answer.is_bare = true;
  answer.trees = *shared;
  return answer;
}

Answer table_answer(NamedTable table, const MetricChoice& metric, const Invocation& invocation) {
  Answer answer{.main = Answer::Part::kTable, .is_bare = true};
  if (invocation.output.json)
    answer.json = [text = to_json(table, metric, invocation.provenance)] { return text; };
  answer.tables.push_back(std::move(table));
  return answer;
}

Answer matrix_answer(Matrix distances, std::vector<std::string> names,
                     const Invocation& invocation) {
  const auto matrix = share(std::move(distances));
  Answer answer{.main = Answer::Part::kMatrix, .is_bare = true};
  answer.write = [matrix, names, context = invocation.context](OutputFile& out) {
    write_matrix(*matrix, names, names, MatrixFormat::kSquare, out.sink(), context);
  };
  answer.matrix = {.rows = std::move(names), .fill = [matrix](std::span<double> out) {
                     auto next = out.begin();
                     for (std::size_t row = 0; row < matrix->rows(); ++row)
                       next = std::ranges::copy(matrix->row(row).subspan(row + 1), next).out;
                   }};
  return answer;
}

}  // namespace treeatlas::commands
