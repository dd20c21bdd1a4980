#include "commands/shared_options.hpp"

#include <fmt/core.h>

namespace treeatlas::commands {

namespace {

std::vector<Option> within(const std::optional<Scope>& scope, const std::vector<Option>& options) {
  return scope ? only_for(*scope, options) : options;
}

std::vector<Option> run_options(ReadOptions& read, bool takes_chain) {
  std::vector<Option> options{
      {"--burnin", Type::kNumberOrText, "AMOUNT",
       "Drop the start of each run: 10%, 500trees or 1000000states",
       [&read](const std::string& value) { read.burnin = Burnin::parse(value); },
       read.burnin.unit == Burnin::Unit::kCustomary
           ? "what is customary for the sampler that wrote it"
           : "none"}};
  if (takes_chain)
    options.push_back(
        flag("--chain", read.chain, "Take each file as an MCMC chain, whatever wrote it"));
  options.push_back(count("--thin", read.thin, 1, UINT32_MAX,
                          "Then keep every Nth tree of each run, starting with the first"));
  return options;
}

/// Any item may be a file of names, and so counts among the `files_read`.
Option names_option(std::string name, std::string value_name, std::vector<std::string>& items,
                    std::vector<std::string>& files_read, std::string purpose) {
  Option option = texts(std::move(name), std::move(value_name), items, std::move(purpose));
  option.set = [&items, &files_read](const std::string& item) {
    items.push_back(item);
    files_read.push_back(item);
  };
  return option;
}

std::vector<Option> tree_options(TreeInput& input, std::vector<std::string>& files_read) {
  return {
      input_file(
          "--tip-map", Reads::kTable, input.tip_map,
          "Rename the tips by a table of tips and their species or roles, or by ASTRAL's map"),
      text("--tip-pattern", "PATTERN", input.tip_pattern,
           "Rename each tip to what this regular expression, or its first group, matches: '^[^_]+' "
           "takes Homo from Homo_12"),
      name_list("--outgroup", "TAXON", input.outgroup, "Root every tree on these taxa")
          .with(&Option::repeats, true),
      names_option("--drop-taxa", "TAXA", input.drop_taxa, files_read,
                   "Prune these taxa from every tree: names between commas, or a file of names"),
      names_option("--keep-taxa", "TAXA", input.keep_taxa, files_read,
                   "Prune all but these taxa: names between commas, or a file of names"),
      names_option("--drop-trees", "TREES", input.drop_trees, files_read,
                   "Leave out these trees: names between commas, or a file of names"),
      count("--min-taxa", input.min_taxa, 1, UINT32_MAX, "Leave out the trees with under N taxa"),
      flag("--unrooted", input.unrooted, "Ignore the roots, even of dated trees"),
      {"--collapse-support", Type::kNumberOrText, "X",
       "Collapse the edges with support below X, such as 70 or 0.7",
       [&input](const std::string& value) {
         input.collapse_support = SupportThreshold::parse(value);
       }},
      count("--support-field", input.support_field, 1, UINT32_MAX,
            "Use the Nth support of labels that hold several, such as 88.1/97"),
      number("--collapse-length", input.collapse_length, {0},
             "Collapse the inner edges of length X or less, such as 1e-5"),
      flag("--inner-taxa", input.read.inner_taxa,
           "Take every name on an inner node as a taxon, as in clone trees"),
      input_file("--taxa-from", Reads::kTable, input.read.taxa_from,
                 "The matrix file whose rows name the numbered leaves of TNT's trees"),
      text("--tree-column", "NAME", input.read.tree_column,
           "The column to read, in a table with several columns of trees"),
      input_files("--window-file", Reads::kTable, input.read.window_files,
                  "A table with the chromosome and position of each tree, joined by row"),
  };
}

std::vector<Option> metric_settings(MetricOptions& options) {
  return {
      flag("--normalize", options.normalize, "Divide each distance by the metric's own scale"),
      flag("--shared-taxa", options.shared_taxa,
           "Compare each pair on the taxa that both trees have"),
      flag("--lengths", options.lengths, "For path: sum branch lengths, and do not count edges"),
      flag("--no-pendants", options.pendants,
           "For bhv and bhv-angle: leave out the edges to the leaves"),
      number("--lambda", options.lambda, {0, 1},
             "For kc: the weight of branch lengths, from 0 to 1"),
      flag("--l1", options.l1, "For ranked and genealogy: sum absolute differences"),
      flag("--pairwise", options.pairwise,
           "For those: align each pair of tip-dated trees by itself"),
  };
}

/// Checks the metric's options, even if the trees turn out to need no distances, and tells the
/// reader of the `input` what the metric needs.
void reconcile_metric(const MetricChoice& metric, TreeInput& input) {
  require_same_rooting(metric, input);
  // Of the two metrics that may be the default, only bhv has an option of its own.
  const char* const usual = metric.options.pendants ? "cid" : "bhv";
  const Metric& chosen = find_metric(metric.name.empty() ? usual : metric.name);
  input.needs_roots = chosen.checked_options(metric.options).rooted;
  // Ranking takes any lengths for times, and an edge of length 0 for a tie.
  input.keep_zero_edges = input.keep_zero_edges || chosen.unlabelled;
}

}  // namespace

void add_trees(Command& command, TreeInput& input, const TreeSource& source) {
  Option files = input_files("FILES", Reads::kTrees, input.paths,
                             "Newick, NEXUS, TNT or a table of trees, compressed or not");
  files.renamed = "trees";
  files.shell_note = kTakesStandardInput;
  files.required = !source.scope;
  command.add({files});
  command.add(within(source.scope, run_options(input.read, source.takes_chain)));
  command.add(within(source.scope, tree_options(input, command.invocation->files_read)));
  command.reading = &input.read;
}

Option metric_option(MetricChoice& metric, std::string purpose) {
  Option option = text("-m,--metric", "NAME", metric.name, std::move(purpose));
  option.set = [&metric](const std::string& value) { metric.name = find_metric(value).name; };
  for (const Metric& known : metrics()) option.choices.emplace_back(known.name);
  return option;
}

void require_same_rooting(const MetricChoice& metric, const TreeInput& input) {
  if (!input.unrooted) return;
  if (metric.options.rooted) throw InputError("give --rooted or --unrooted, not both");
  if (!metric.name.empty() && find_metric(metric.name).always_rooted)
    throw InputError(fmt::format("'{}' compares rooted trees; leave out --unrooted", metric.name));
}

void add_metric(Command& command, MetricChoice& metric, TreeInput& input,
                const MetricScopes& scopes) {
  command.reconcile = [&metric, &input] { reconcile_metric(metric, input); };
  command.seeds.push_back(&metric.options.reading.seed);
  command.notes = "Metrics:";
  for (const Metric& known : metrics())
    command.notes += fmt::format("\n  {:<12}{}, {}", known.name, known.title, known.citation);
  Option name = metric_option(metric, "The distance");
  if (metric.name.empty())
    name.default_text = "cid, or bhv for trees of five leaves or fewer that have lengths";
  command.add(within(scopes.distances, {name}));
  command.add(
      within(scopes.roots,
             {flag("--rooted", metric.options.rooted,
                   "Compare rooted trees, so that the root's place counts; the analyses do so by "
                   "themselves for dated trees")}));
  command.add(within(scopes.distances, metric_settings(metric.options)));
  command.add(within(scopes.distances, ranking_options(metric.options.reading)));
}

std::vector<Option> ranking_options(ranked::Reading& reading) {
  return {number("--time-tolerance", reading.time_tolerance, {0},
                 "In ranking, leaves this close in time are sampled together")
              .by_default("what the rounding of the file's lengths explains"),
          count("--subsample-leaves", reading.subsample_leaves, 2, UINT32_MAX,
                "In ranking, cut each tree down to a random N of its leaves")};
}

Option leaves_option(ShapeModel& model) {
  return count("--leaves", model.leaves, 2, UINT32_MAX, "Of the model's trees");
}

Option beta_option(ShapeModel& model) {
  return number("--beta", model.beta, {-1}, "Balance, from -1 (ladders) up; 0 is Kingman's model");
}

std::vector<Option> cohort_options(CohortOptions& cohort) {
  return {
      text("--by", "COLUMN", cohort.by, "The column of groups").by_default("each file is a group"),
      text("--unit", "COLUMN", cohort.unit,
           "Trees with the same value here, such as one patient's, stay together"),
      input_files("--meta", Reads::kTable, cohort.meta,
                  "A table with more columns, joined by tree or file name")};
}

std::vector<Option> sample_options(SampleOptions& sample) {
  return {count("--sample", sample.size, SampleOptions::kSmallest, UINT32_MAX,
                "Analyse N trees in full and place the rest")
              .by_default("only if memory or time requires it"),
          flag("--exact", sample.exact, "Compare all pairs, however long that takes")};
}

std::vector<Option> covariate_options(CovariateSources& sources) {
  return {
      input_files("--meta", Reads::kTable, sources.meta,
                  "A table of covariates, joined by tree or file name"),
      input_files("--log", Reads::kTable, sources.logs,
                  "An MCMC log of covariates, such as run1.p or run1.log"),
      input_file("--first-appearances", Reads::kTable, sources.first_appearances,
                 "A table with the columns taxon and age, for each tree's minimum implied gap")};
}

void add_points(Command& command, PointInput& points, const std::vector<Option>& own) {
  const Scope of_trees{"trees, and does not apply to --matrix; give it to 'dist'",
                       [&points] { return points.matrix.empty(); }};
  add_trees(command, points.input, {of_trees});
  command.add(own);
  command.add(only_for({"trees; all the pairs of a --matrix are used", of_trees.holds},
                       sample_options(points.sample)));
  command.seeds.push_back(&points.seed);
  command.add({input_file("--matrix", Reads::kMatrix, points.matrix,
                          "Distances in place of trees: a table, PHYLIP or npy")
                   .with(&Option::shell_note, kTakesStandardInput)});
  add_metric(command, points.metric, points.input, {of_trees, of_trees});
}

Points load_points(const PointInput& points, const Context& context) {
  if (points.input.paths.empty() == points.matrix.empty())
    throw InputError("give either files of trees or --matrix FILE");
  if (!points.matrix.empty()) return points_of(read_matrix(points.matrix, context), context);
  return points_of(load_trees(points.input, context), points.metric, points.sample, points.seed,
                   context);
}

Command::Writes report_files(std::function<std::vector<std::string>()> endings) {
  return {.main = false, .figures = true, .endings = std::move(endings)};
}

Option positions_option(std::string names, std::optional<std::string>& positions,
                        std::string purpose) {
  Option option{std::move(names), Type::kPositions, "LIST", std::move(purpose),
                [&positions](const std::string& value) { positions = value; }};
  option.is_list = true;
  return option;
}

Option chosen_trees_option(std::optional<std::string>& positions) {
  return positions_option("--trees", positions,
                          "Only these, counting the trees kept from 1, as in 1,5-10,last")
      .with(&Option::renamed, "positions");
}

}  // namespace treeatlas::commands
