#include "treeatlas/analysis/build.hpp"

#include <memory>

#include "endings.hpp"
#include "shared_options.hpp"
#include "treeatlas/base/text.hpp"
#include "treeatlas/io/write_matrix.hpp"
#include "treeatlas/io/write_table.hpp"

namespace treeatlas::cli {
namespace {

constexpr std::size_t kMostReplicates = 1'000'000;

struct Arguments {
  BuildInput input;
  BuildOptions options;
  std::size_t bootstrap = 0;
  std::size_t support = 0;
  bool distances = false;
  Destination output;
};

void run(Arguments& arguments, const Invocation& invocation) {
  const Context& context = invocation.context;
  const Destination& output = arguments.output;
  if (arguments.input.path.empty())
    throw InputError("give an alignment, a matrix, a word list or a table of mutations");
  if ((arguments.bootstrap > 0 && arguments.support > 0) ||
      (arguments.distances && (arguments.bootstrap + arguments.support > 0 || output.json)))
    throw InputError(
        "give only one of --bootstrap, --support and --distances, and the last without --json");
  arguments.options.replicates = arguments.bootstrap + arguments.support;
  arguments.options.seed = invocation.provenance.seed;
  write_output(output, {arguments.input.path}, [&](OutputFile& out) {
    std::vector<Evidence> evidence = load_evidence(arguments.input, context);
    if (arguments.distances) {
      if (evidence.size() > 1)
        throw InputError("--distances writes one matrix; give one patient's rows");
      const NamedMatrix& matrix = evidence.front().matrix;
      return write_matrix(matrix.distances, matrix.names, matrix.names, MatrixFormat::kSquare,
                          out.sink(), context);
    }
    const Built result = build_trees(std::move(evidence), arguments.options, context);
    if (output.json) return out.write(to_json(result, invocation.provenance));
    const TreeSet& trees = arguments.bootstrap > 0 ? result.replicates : result.trees;
    const std::optional<Table> table =
        is_named_like_trees(output.path) ? std::nullopt : patient_table(trees);
    table ? out.write(to_tsv(*table)) : write_trees_as_named(trees, output.path, out);
    for (const std::string& line : verdict(result)) context.notice(line);
  });
}

}  // namespace

Command build_command() {
  const auto arguments = std::make_shared<Arguments>();
  BuildInput& input = arguments->input;
  Command command{"build",
                  "Make a tree from sequences, distances, words or mutations.",
                  {},
                  [arguments](const Invocation& invocation) { run(*arguments, invocation); }};
  command.add({
      text("FILE", "FILE", input.path,
           "FASTA, a matrix of distances, or a table; - is standard input"),
      text("--matrix", "FILE", input.path, "The same as FILE"),
      one_of("--method", arguments->options.method, {"nj", "upgma"},
             "nj (neighbour joining; the default) or upgma"),
      {"--distance", "NAME",
       "Between sequences: jc (Jukes-Cantor; the default), hamming (a count) or p (a share)",
       [&input](const std::string& value) {
         input.model =
             static_cast<Substitution>(choice("--distance", value, {"hamming", "p", "jc"}));
       }},
      count("--bootstrap", arguments->bootstrap, 1, kMostReplicates,
            "Write N bootstrap replicates, and not the tree"),
      count("--support", arguments->support, 1, kMostReplicates,
            "Label the tree with its support in N replicates"),
      flag("--distances", arguments->distances, "Write the matrix, and not the tree"),
      one_of("--from", input.kind, {"auto", "words", "mutations"},
             "words or mutations, for a table with the usual headings"),
      text("--language", "COLUMN", input.words.language, "Of a word list: its languages"),
      text("--meaning", "COLUMN", input.words.meaning, "Its meanings"),
      text("--form", "COLUMN", input.words.form, "Its words"),
      flag("--keep-case", input.words.keep_case, "Capitals are other letters, as in ASJP"),
      text("--patient", "COLUMN", input.mutations.patient,
           "Of a table of mutations: one tree for each of these"),
      text("--sample", "COLUMN", input.mutations.sample, "Its samples, unless each has a column"),
      texts("--mutation", "COLUMN", input.mutations.mutation,
            "What names a mutation; may be repeated"),
      text("--value", "COLUMN", input.mutations.value,
           "Whether the sample has it, or at what frequency"),
      {"--min-value", "X", "It is present above this (default: 0)",
       [&input](const std::string& value) {
         input.mutations.least_value = parse_number(value).value_or(-1);
         if (input.mutations.least_value < 0)
           throw InputError("--min-value takes a number from 0 up, not " + excerpt(value));
       }},
      {"--no-normal", "", "Do not add a leaf without mutations",
       [&input](const std::string&) { input.mutations.with_normal = false; }},
  });
  command.options.front().required = false;
  command.add(output_options(arguments->output));
  return command;
}

}  // namespace treeatlas::cli
