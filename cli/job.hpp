#pragma once

#include <string>
#include <vector>

#include "endings.hpp"
#include "shared_options.hpp"
#include "terminal.hpp"
#include "treeatlas/io/write_table.hpp"

namespace treeatlas::cli {

/// What a command of a family, such as "ranked mean", works with, and how it writes its result.
template <typename Arguments>
struct JobWith {
  Arguments& arguments;
  const Context& context;
  const Provenance& provenance;
  OutputFile& out;

  TreeSet trees() const { return load_trees(arguments.input, context); }

  void write(const TreeSet& result) const {
    arguments.output.json ? out.write(to_json(result, provenance))
                          : write_trees_as_named(result, arguments.output.path, out);
  }

  /// Writes the `table` of the `result`, or its JSON, and prints its verdict.
  template <typename Result>
  void report(const Result& result, const Table& table) const {
    out.write(arguments.output.json ? to_json(result, provenance) : to_tsv(table));
    for (const std::string& line : verdict(result)) print_message(line);
  }
};

/// Opens the output, which may be neither a file of trees nor one of the `others` that are read,
/// and has `work` fill it.
template <typename Arguments>
void run_job(void (*work)(const JobWith<Arguments>&), Arguments& arguments,
             const Invocation& invocation, const std::vector<std::string>& others = {}) {
  refuse_npy_name(arguments.output.path);
  write_output(arguments.output, files_read(arguments.input, others), [&](OutputFile& out) {
    work({arguments, invocation.context, invocation.provenance, out});
  });
}

}  // namespace treeatlas::cli
