#include "commands/shared_options.hpp"

#include <fmt/core.h>

#include "treeatlas/base/text.hpp"

namespace treeatlas::commands {

std::vector<Option> input_options(TreeInput& input) {
  const bool customary = input.read.burnin.unit == Burnin::Unit::kCustomary;
  const auto add_outgroup = [&input](const std::string& names) {
    for (const std::string_view name : split(names, ",")) {
      input.outgroup.emplace_back(trim(name));
    }
  };
  return {
      with_key(
          input_files(
              "FILES", Reads::kTrees, input.paths,
              "Newick, NEXUS, TNT or a table of trees, compressed or not; - is standard input"),
          "trees"),
      {"--burnin", "AMOUNT",
       fmt::format("Drop the start of each run: 10%, 500trees or 1000000states\n(default: {})",
                   customary ? "what is customary for the sampler that wrote it" : "none"),
       [&input](const std::string& value) { input.read.burnin = Burnin::parse(value); }},
      flag("--chain", input.read.chain, "Take each file as an MCMC chain, whatever wrote it"),
      count("--thin", input.read.thin, 1, UINT32_MAX,
            "Then keep every Nth tree of each run, starting with the first"),
      input_file("--tip-map", Reads::kTable, input.tip_map,
                 "Rename the leaves by a table with the columns tip, role and perhaps tree"),
      {"--outgroup", "TAXON,...", "Root every tree on these taxa", add_outgroup, true},
      flag("--unrooted", input.unrooted, "Ignore the roots, even of dated trees"),
      {"--collapse-support", "X", "Collapse the edges with support below X, such as 70 or 0.7",
       [&input](const std::string& value) {
         input.collapse_support = SupportThreshold::parse(value);
       }},
      count("--support-field", input.support_field, 1, UINT32_MAX,
            "Use the Nth support of labels that hold several, such as 88.1/97"),
      flag("--inner-taxa", input.read.inner_taxa,
           "Take every name on an inner node as a taxon, as in clone trees"),
      input_file("--taxa-from", Reads::kTable, input.read.taxa_from,
                 "The matrix file whose rows name the numbered leaves of TNT's trees"),
      text("--tree-column", "NAME", input.read.tree_column,
           "The column to read, in a table with several columns of trees"),
  };
}

Option metric_option(MetricChoice& metric, std::string help) {
  Option option{"-m,--metric", "NAME", std::move(help),
                [&metric](const std::string& value) { metric.name = find_metric(value).name; }};
  for (const Metric& known : metrics()) option.choices.emplace_back(known.name);
  return option;
}

void add_metric(Command& command, MetricChoice& metric, TreeInput& input) {
  command.run = [&metric, &input, run = std::move(command.run)](const Invocation& invocation) {
    if (input.unrooted && metric.options.rooted)
      throw InputError("give --rooted or --unrooted, not both");
    input.needs_roots = metric.options.rooted;
    if (!metric.name.empty()) {
      const Metric& chosen = find_metric(metric.name);
      input.needs_roots = input.needs_roots || chosen.always_rooted;
      if (input.unrooted && chosen.always_rooted)
        throw InputError(
            fmt::format("'{}' compares rooted trees; leave out --unrooted", chosen.name));
      // Ranking takes any lengths for times, and an edge of length 0 for a tie.
      input.keep_zero_edges = input.keep_zero_edges || chosen.unlabelled;
    }
    return run(invocation);
  };
  command.notes = "Metrics:";
  for (const Metric& known : metrics())
    command.notes += fmt::format("\n  {:<12}{}, {}", known.name, known.title, known.citation);
  command.add({
      metric_option(
          metric,
          fmt::format("The distance, from the list below (default: {})",
                      metric.name.empty()
                          ? "cid, or bhv for trees\nof five leaves or fewer that have lengths"
                          : metric.name)),
      flag("--rooted", metric.options.rooted,
           "Compare rooted trees, so that the root's place counts; the\nanalyses do so by "
           "themselves for dated trees"),
      flag("--normalize", metric.options.normalize,
           "Divide each distance by the metric's own scale"),
      flag("--shared-taxa", metric.options.shared_taxa,
           "Compare each pair on the taxa that both trees have"),
      flag("--lengths", metric.options.lengths,
           "For path: sum branch lengths, and do not count edges"),
      {"--no-pendants", "", "For bhv and bhv-angle: leave out the edges to the leaves",
       [&metric](const std::string&) { metric.options.pendants = false; }},
      {"--lambda", "X", "For kc: the weight of branch lengths, from 0 (the default) to 1",
       [&metric](const std::string& value) {
         metric.options.lambda = parse_number(value).value_or(-1);
       }},
      flag("--l1", metric.options.l1, "For ranked and genealogy: sum absolute differences"),
      flag("--pairwise", metric.options.pairwise,
           "For those: align each pair of tip-dated trees by itself"),
  });
  add_reading(command, metric.options.reading);
}

void add_reading(Command& command, ranked::Reading& reading) {
  command.add({
      {"--time-tolerance", "X",
       "In ranking, leaves this close in time are sampled together\n(default: what the rounding of "
       "the file's lengths explains)",
       [&reading](const std::string& value) {
         reading.time_tolerance = parse_number(value);
         if (!(reading.time_tolerance >= 0.0))
           throw InputError("--time-tolerance takes a number from 0 up, not " + excerpt(value));
       }},
      count("--subsample-leaves", reading.subsample_leaves, 2, UINT32_MAX,
            "In ranking, cut each tree down to a random N of its leaves"),
  });
  command.run = [&reading, run = std::move(command.run)](const Invocation& invocation) {
    reading.seed = invocation.provenance.seed;
    return run(invocation);
  };
}

std::vector<Option> model_options(ShapeModel& model) {
  return {count("--leaves", model.leaves, 2, UINT32_MAX, "Of the model's trees"),
          {"--beta", "X", "Balance, from -1 (ladders) up (default: 0, which is Kingman's model)",
           [&model](const std::string& value) { model.beta = parse_number(value).value_or(kNA); }}};
}

std::vector<Option> cohort_options(CohortOptions& cohort) {
  return {text("--by", "COLUMN", cohort.by, "The column of groups (default: each file is a group)"),
          text("--unit", "COLUMN", cohort.unit,
               "Trees with the same value here, such as one patient's, stay together"),
          input_files("--meta", Reads::kTable, cohort.meta,
                      "A table with more columns, joined by tree or file name; may be repeated")};
}

std::vector<Option> sample_options(SampleOptions& sample) {
  return {count("--sample", sample.size, SampleOptions::kSmallest, UINT32_MAX,
                "Analyse N trees in full and place the rest\n(default: only if memory or time "
                "requires it)"),
          flag("--exact", sample.exact, "Compare all pairs, however long that takes")};
}

std::vector<Option> covariate_options(CovariateSources& sources) {
  return {
      input_files("--meta", Reads::kTable, sources.meta,
                  "A table of covariates, joined by tree or file name; may be repeated"),
      input_files("--log", Reads::kTable, sources.logs,
                  "An MCMC log of covariates, such as run1.p or run1.log; may be repeated"),
      input_file("--first-appearances", Reads::kTable, sources.first_appearances,
                 "A table with the columns taxon and age, for each tree's minimum implied gap")};
}

void add_point_input(Command& command, PointInput& points) {
  command.options.front().required = false;
  command.add(
      {input_file("--matrix", Reads::kMatrix, points.matrix,
                  "Distances in place of trees: a table, PHYLIP or npy; - is standard input")});
  add_metric(command, points.metric, points.input);
}

Points load_points(const PointInput& points, const Context& context) {
  const TreeInput& input = points.input;
  if (input.paths.empty() == points.matrix.empty())
    throw InputError("give either files of trees or --matrix FILE");
  if (points.matrix.empty()) return points_of(load_trees(input, context), points.metric, context);
  const MetricOptions& metric = points.metric.options;
  if (!points.metric.name.empty() || metric.rooted || metric.normalize || input.read.thin > 1 ||
      input.read.burnin.amount > 0 || !input.outgroup.empty() || input.collapse_support) {
    throw InputError(
        "the options that choose and compare trees do not apply to --matrix; give them to 'dist'");
  }
  return points_of(read_matrix(points.matrix, context), context);
}

Command::Writes report_files(std::function<std::vector<std::string>()> endings) {
  return {.main = false, .figures = true, .endings = std::move(endings)};
}

Option positions_option(std::optional<std::string>& positions) {
  return with_key(
      {"--trees", "LIST", "Only these, counting the trees kept from 1, as in 1,5-10,last",
       [&positions](const std::string& value) { positions = value; }},
      "positions");
}

}  // namespace treeatlas::commands
