#include "treeatlas/analysis/build.hpp"

#include <memory>

#include "commands/endings.hpp"
#include "commands/shared_options.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas::commands {
namespace {

constexpr std::size_t kMostReplicates = 1'000'000;
constexpr std::size_t kMostReads = 1'000'000'000;

struct Arguments {
  BuildInput input;
  BuildOptions options;
  std::size_t bootstrap = 0;
  std::size_t support = 0;
  bool distances = false;
};

Answer run(Arguments& arguments, const Invocation& invocation) {
  const Context& context = invocation.context;
  const Destination& output = invocation.output;
  if (arguments.input.path.empty())
    throw InputError("give an alignment, a matrix, a word list or a table of mutations");
  if ((arguments.bootstrap > 0 && arguments.support > 0) ||
      (arguments.distances && (arguments.bootstrap + arguments.support > 0 || output.json)))
    throw InputError(
        "give only one of --bootstrap, --support and --distances, and the last without --json");
  arguments.options.replicates = arguments.bootstrap + arguments.support;
  arguments.options.seed = invocation.provenance.seed;
  std::vector<Evidence> evidence = load_evidence(arguments.input, context);
  if (arguments.distances) {
    if (evidence.size() > 1)
      throw InputError("--distances writes one matrix; give one patient's rows");
    NamedMatrix& matrix = evidence.front().matrix;
    return matrix_answer(std::move(matrix.distances), matrix.names, invocation);
  }
  const auto result = share(build_trees(std::move(evidence), arguments.options, context));
  Answer answer = answer_with(result, invocation, Answer::Part::kTrees);
  answer.trees = arguments.bootstrap > 0 ? result->replicates : result->trees;
  if (std::optional<Table> table = patient_table(*answer.trees)) {
    answer.tables.push_back({"patients", std::move(*table)});
    if (!is_named_like_trees(output.path)) answer.main = Answer::Part::kTable;
  }
  return answer;
}

}  // namespace

Command build_command() {
  const auto arguments = std::make_shared<Arguments>();
  BuildInput& input = arguments->input;
  Command command{
      "build",
      "Make a tree from sequences, distances, words or mutations.",
      {},
      [arguments](const Invocation& invocation) { return run(*arguments, invocation); }};
  command.add({
      with_key(input_file("FILE", Reads::kData, input.path,
                          "An alignment (FASTA, PHYLIP, NEXUS or Clustal), a matrix or a table; - "
                          "is standard input"),
               "data"),
      input_file("--matrix", Reads::kData, input.path, "The same as FILE"),
      one_of("--method", arguments->options.method, {"nj", "upgma"},
             "nj (neighbour joining; the default) or upgma"),
      {"--distance", "NAME",
       "Between sequences: jc (Jukes-Cantor; the default), hamming (a count) or p (a share)",
       [&input](const std::string& value) {
         input.model =
             static_cast<Substitution>(choice("--distance", value, {"hamming", "p", "jc"}));
       }},
      one_of("--values", input.values, {"distances", "identities"},
             "Of a matrix: distances, or identities as percentages or proportions"),
      count("--bootstrap", arguments->bootstrap, 1, kMostReplicates,
            "Write N bootstrap replicates, and not the tree"),
      count("--support", arguments->support, 1, kMostReplicates,
            "Label the tree with its support in N replicates"),
      changing_answer(
          flag("--distances", arguments->distances, "Write the matrix, and not the tree")),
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
         if (input.mutations.least_value < 0.0)
           throw InputError("--min-value takes a number from 0 up, not " + excerpt(value));
       }},
      text("--reads", "COLUMN", input.mutations.reads, "The number of reads with the variant"),
      count("--min-reads", input.mutations.least_reads, 1, kMostReads,
            "It is present on at least N such reads (default: 3)"),
      {"--no-normal", "", "Do not add a leaf without mutations",
       [&input](const std::string&) { input.mutations.with_normal = false; }},
  });
  command.options.front().required = false;
  return command;
}

}  // namespace treeatlas::commands
