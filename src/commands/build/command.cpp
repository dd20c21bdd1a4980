#include "treeatlas/analysis/build.hpp"

#include <algorithm>

#include "commands/build/roles.hpp"
#include "commands/endings.hpp"
#include "commands/shared_options.hpp"

namespace treeatlas::commands {
namespace {

constexpr std::size_t kMostReplicates = 1'000'000;
constexpr std::size_t kMostReads = 1'000'000'000;

struct Arguments {
  BuildInput input;
  /// From the first argument and --matrix together.
  std::vector<std::string> paths;
  BuildOptions options;
  std::size_t bootstrap = 0;
  std::size_t support = 0;
  bool distances = false;
  bool clouds = false;
};

Document roles_document(std::span<const Evidence> evidence, const Built& whole,
                        const Arguments& arguments, const Invocation& invocation) {
  const auto cohort =
      share(compare_roles(evidence, whole, arguments.input.mutations.roles, invocation.context));
  if (arguments.clouds) {
    invocation.context.notice(
        "a patient's subtrees are not independent, so give 'compare' --unit patient; without "
        "--clouds each patient has one tree, and all weigh the same");
  }
  return {.main = is_named_like_trees(invocation.output.path) ? Document::Part::kTrees
                                                              : Document::Part::kTable,
          .main_table = arguments.clouds ? "clouds" : "patients",
          .verdict = verdict(*cohort),
          .tables = tables(*cohort),
          .trees = arguments.clouds ? cohort->clouds : cohort->means,
          .json = lazy_json(cohort, invocation),
          .figures = [cohort] { return figures(*cohort); }};
}

Document run(Arguments& arguments, const Invocation& invocation) {
  const Context& context = invocation.context;
  const Destination& output = invocation.output;
  if (arguments.paths.size() != 1)
    throw InputError("give one file: an alignment, a matrix, a word list or a table of mutations");
  arguments.input.path = arguments.paths.front();
  if ((arguments.bootstrap > 0 && arguments.support > 0) ||
      (arguments.distances && (arguments.bootstrap + arguments.support > 0 || output.json)))
    throw InputError(
        "give only one of --bootstrap, --support and --distances, and the last without --json");
  const bool has_roles = !arguments.input.mutations.roles.empty();
  if (!output.figures.empty() && !has_roles) throw InputError("--figures is for --roles");
  arguments.options.replicates = arguments.bootstrap + arguments.support;
  std::vector<Evidence> evidence = load_evidence(arguments.input, context);
  if (arguments.distances) {
    if (evidence.size() > 1)
      throw InputError("--distances writes one matrix; give one patient's rows");
    NamedMatrix& matrix = evidence.front().matrix;
    return matrix_document(std::move(matrix.distances), matrix.names, invocation);
  }
  const auto result = share(build_trees(evidence, arguments.options, context));
  if (has_roles) return roles_document(evidence, *result, arguments, invocation);
  Document document{.main = Document::Part::kTrees,
                    .verdict = verdict(*result),
                    .json = lazy_json(result, invocation)};
  const bool are_rooted = arguments.options.method == BuildOptions::Method::kNeighbourJoining &&
                          !std::ranges::contains(evidence, kNone, &Evidence::normal);
  document.verdict.insert_range(document.verdict.begin(), on_patients(evidence, are_rooted));
  document.trees = arguments.bootstrap > 0 ? result->replicates : result->trees;
  if (std::optional<Table> table = patient_table(*document.trees)) {
    document.tables.push_back({"patients", std::move(*table)});
    document.main_table = "patients";
    if (!is_named_like_trees(output.path)) document.main = Document::Part::kTable;
  }
  return document;
}

std::vector<Option> table_options(BuildInput& input) {
  MutationColumns& mutations = input.mutations;
  return {
      one_of("--from", input.kind, {"auto", "words", "mutations"},
             "What a table with the usual headings holds"),
      text("--language", "COLUMN", input.words.language, "Of a word list: its languages"),
      text("--meaning", "COLUMN", input.words.meaning, "Its meanings"),
      text("--form", "COLUMN", input.words.form, "Its words"),
      flag("--keep-case", input.words.keep_case, "Capitals are other letters, as in ASJP"),
      text("--patient", "COLUMN", mutations.patient,
           "Of a table of mutations: one tree for each of these"),
      text("--sample", "COLUMN", mutations.sample, "Its samples, unless each has a column"),
      texts("--mutation", "COLUMN", mutations.mutation, "What names a mutation"),
      text("--value", "COLUMN", mutations.value, "Whether the sample has it, or at what frequency"),
      number("--min-value", mutations.least_value, {0}, "It is present above this").by_default("0"),
      text("--reads", "COLUMN", mutations.reads, "The number of reads with the variant"),
      count("--min-reads", mutations.least_reads, 1, kMostReads,
            "It is present on at least N such reads")
          .by_default("3"),
      flag("--no-normal", mutations.with_normal, "Do not add a leaf without mutations"),
      text("--normal", "NAME", mutations.normal, "The name or the role of the normal samples")
          .by_default("normal, germline, control or blood"),
      input_files("--meta", Reads::kTable, mutations.sheets,
                  "A sheet with each sample's patient and role, or with facts about each patient"),
      text("--role-column", "NAME", mutations.role, "Its column of roles")
          .by_default("role, sample type or the like"),
  };
}

}  // namespace

std::vector<Command> build_commands() {
  Command command{"build", "Make a tree from sequences, distances, words or mutations."};
  Arguments& arguments = set_run(command, run);
  BuildInput& input = arguments.input;
  command.seeds = {&arguments.options.seed};
  Option file = input_files("FILE", Reads::kData, arguments.paths,
                            "An alignment (FASTA, PHYLIP, NEXUS or Clustal), a matrix or a table");
  file.renamed = "data";
  file.required = false;
  file.repeats = false;
  file.shell_note = kTakesStandardInput;
  const Scope of_tree{"a tree, and not for --distances",
                      [&arguments] { return !arguments.distances; }};
  command.add({
      file,
      input_files("--matrix", Reads::kData, arguments.paths, "The same as the first argument")
          .with(&Option::repeats, false),
      one_of("--method", arguments.options.method, {"nj", "upgma"},
             "Neighbour joining or average linkage")
          .only_for(of_tree),
      one_of("--distance", input.model, {"hamming", "p", "jc"},
             "Between sequences, as a count, a share or by Jukes-Cantor")
          .by_default("jc"),
      one_of("--values", input.values, {"distances", "identities"},
             "What a matrix holds, where identities may be percentages or proportions"),
      count("--bootstrap", arguments.bootstrap, 1, kMostReplicates,
            "Write N bootstrap replicates, and not the tree"),
      count("--support", arguments.support, 1, kMostReplicates,
            "Label the tree with its support in N replicates"),
      flag("--distances", arguments.distances, "Write the matrix, and not the tree")
          .changing_answer(),
  });
  command.add(table_options(input));
  const Scope of_roles{"--roles", [&input] { return !input.mutations.roles.empty(); }};
  command.add({
      name_list("--roles", "ROLE", input.mutations.roles,
                "Compare these roles, such as primary,metastasis or P,late=BM+LN, and write each "
                "patient's tree on them")
          .only_for({"neighbour joining, without --bootstrap, --support or --distances",
                     [&arguments] {
                       return arguments.bootstrap + arguments.support == 0 &&
                              !arguments.distances &&
                              arguments.options.method == BuildOptions::Method::kNeighbourJoining;
                     }}),
      flag("--clouds", arguments.clouds,
           "Write a tree for each way to take one sample of each role, and not their mean")
          .only_for(of_roles),
  });
  command.writes = {.figures = true, .first_figure = "edges"};
  return {command};
}

}  // namespace treeatlas::commands
