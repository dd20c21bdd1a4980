#include "treeatlas/analysis/subtrees.hpp"

#include <fmt/core.h>

#include "commands/dating.hpp"
#include "commands/endings.hpp"
#include "commands/shared_options.hpp"
#include "commands/subtrees/lacking_leaves.hpp"
#include "commands/subtrees/parts.hpp"
#include "io/dates.hpp"
#include "present/tree_table.hpp"
#include "ranked/mean.hpp"

namespace treeatlas::commands {
namespace {

using Sets = CloudOptions::Sets;

constexpr Family kSubtrees{"subtrees", "What do their small subtrees show?", "cut"};

struct Arguments {
  TreeInput input = input_after_burnin();
  std::string alignment;
  CloudOptions cloud;
  std::size_t last_k = 0;
  bool by_position = false;
  bool as_table = false;
  bool distributions = false;
  std::size_t steps = 1;
  OutcomeSource outcomes;
  CloudClustering clustering;
  CloudVoting voting;
  std::vector<std::string> fresh;
};

using Job = JobWith<Arguments>;

bool uses_alignment(const Arguments& arguments) {
  if (arguments.alignment.empty() == arguments.input.paths.empty())
    throw InputError("give either files of trees or --alignment FILE");
  return !arguments.alignment.empty();
}

TreeSet trees_to_cut(const Job& job) {
  return trees_with_leaves(job.trees(), job.arguments.cloud.leaves, job.context);
}

SeasonClouds seasons_of(const Job& job) {
  return clouds_of(read_alignment(job.arguments.alignment, job.context), job.arguments.cloud,
                   job.context);
}

Document report(const Job& job, std::string main_table, CloudReport found) {
  const auto shared = share(std::move(found));
  return {.main = Document::Part::kTable,
          .main_table = std::move(main_table),
          .verdict = verdict(*shared),
          .tables = shared->tables,
          .json = lazy_json(shared, job.invocation)};
}

/// -n, --all and --windows each choose which sets of leaves are taken.
void choose_sets(CloudOptions& cloud, Sets sets) {
  if (cloud.sets != Sets::kAllIfFew) throw InputError("give only one of -n, --all and --windows");
  cloud.sets = sets;
}

Option sets_flag(std::string name, CloudOptions& cloud, Sets sets, std::string purpose) {
  return {std::move(name), Type::kFlag, "", std::move(purpose),
          [&cloud, sets](const std::string&) { choose_sets(cloud, sets); }};
}

Option draws_option(CloudOptions& cloud) {
  return {"-n",
          Type::kWholeNumber,
          "N",
          "Draw N at random",
          [&cloud](const std::string& value) {
            choose_sets(cloud, Sets::kSampled);
            cloud.count = parse_count("-n", value, 1, INT32_MAX);
          },
          fmt::format("take all, or draw {} if there are more", cloud.count)};
}

Option season_option(CloudOptions& cloud) {
  return {"--season-start",
          Type::kNumberOrText,
          "MONTH",
          "Seasons begin in this month, such as 10 or Oct",
          [&cloud](const std::string& value) {
            const auto named = month_named(value);
            cloud.season_start =
                named ? *named : static_cast<unsigned>(parse_count("--season-start", value, 1, 12));
          },
          std::to_string(cloud.season_start)};
}

Option range_option(Arguments& arguments) {
  return {"-k", Type::kRange, "K", "Leaves in a subtree, or a range such as 3-8",
          [&arguments](const std::string& value) {
            std::tie(arguments.cloud.k, arguments.last_k) = parse_range("-k", value, 2, INT32_MAX);
          }};
}

/// What a command takes besides its own options.
struct Takes {
  bool trees = true;
  bool alignment = false;
  bool metric = true;
  bool range = false;
  /// The default size of a cloud.
  std::size_t count = CloudOptions().count;
  /// If it draws figures, the one that it always draws.
  const char* figure = nullptr;
};

void add_sources(Command& command, Arguments& a, Takes takes) {
  CloudOptions& cloud = a.cloud;
  const Scope of_trees{"trees, and does not apply to --alignment",
                       [&a] { return a.alignment.empty(); }};
  if (!takes.trees) {
    command.add({input_file("ALIGNMENT", Reads::kData, a.alignment,
                            "An alignment, dated by its names unless --dates gives a table"),
                 count("-k", cloud.k, 2, INT32_MAX, "Seasons in a window").by_default("3")});
  } else {
    add_trees(command, a.input, {takes.alignment ? std::optional(of_trees) : std::nullopt});
    if (takes.alignment) {
      command.add({input_file(
          "--alignment", Reads::kData, a.alignment,
          "In place of trees: a dated alignment, for a cloud in each window of k seasons")});
    }
    command.add({takes.range ? range_option(a)
                             : count("-k", cloud.k, 2, INT32_MAX, "Leaves in a subtree")});
  }
  command.add(
      {draws_option(cloud), sets_flag("--all", cloud, Sets::kAll, "Take all, however many")});
  if (takes.trees) {
    command.add(only_for(
        of_trees,
        {sets_flag("--windows", cloud, Sets::kWindows, "Take each run of k consecutive leaves"),
         name_list("--leaves", "TAXON", cloud.leaves, "Use only these, in this order")
             .by_default("all, by name")
             .with(&Option::repeats, true)}));
  }
  command.add(date_options(cloud.dates, "Order"));
  if (takes.alignment)
    command.add(
        {season_option(cloud).only_for({"--alignment", [&a] { return !a.alignment.empty(); }})});
}

Command subtrees_command(const std::string& name, std::string question, Takes takes,
                         std::vector<Option> (*own_options)(Arguments&),
                         Document (*work)(const Job&)) {
  Command command{"subtrees " + name, std::move(question), kSubtrees};
  Arguments& a = set_job(command, work);
  a.cloud.count = takes.count;
  command.seeds = {&a.cloud.seed};
  if (takes.figure != nullptr) command.writes = {.figures = true, .first_figure = takes.figure};
  add_sources(command, a, takes);
  MetricChoice& metric = a.cloud.metric;
  if (takes.metric) command.add({metric_option(metric, "Between subtrees")});
  if (takes.trees) {
    command.add({flag("--rooted", metric.options.rooted,
                      takes.metric ? "Compare rooted subtrees"
                                   : "Root each subtree at its leaves' last common ancestor, and "
                                     "refuse a tree without a root")});
    command.reconcile = [&a] { require_same_rooting(a.cloud.metric, a.input); };
  }
  command.add(own_options(a));
  return command;
}

std::vector<Option> cut_options(Arguments& a) {
  return {flag("--by-position", a.by_position, "Name each subtree's leaves 1 to k, in their order"),
          flag("--table", a.as_table,
               "Write a table with each subtree's window and source, as -o does if it ends in .tsv")
              .changing_answer()};
}

Document cut(const Job& job) {
  const Arguments& a = job.arguments;
  if (a.as_table || is_named_like_table(job.invocation.output.path)) {
    return table_document(
        {"subtrees", uses_alignment(a)
                         ? tree_table(trees_of(seasons_of(job)))
                         : subtree_table(trees_to_cut(job), a.cloud, a.by_position, job.context)},
        a.cloud.metric, job.invocation);
  }
  return trees_document(uses_alignment(a)
                            ? trees_of(seasons_of(job))
                            : cut_subtrees(trees_to_cut(job), a.cloud, a.by_position, job.context),
                        job.invocation);
}

Document mean(const Job& job) {
  return report(
      job, "clouds",
      cloud_means(clouds_of(trees_to_cut(job), job.arguments.cloud, job.context), job.context));
}

std::vector<Option> outcome_options(Arguments& a) {
  return {input_file("--outcomes", Reads::kTable, a.outcomes.table,
                     "Regress this table's outcome for each season on the variance before it"),
          text("--outcome-column", "NAME", a.outcomes.column, "Its outcomes, if it has several")
              .only_for({"--outcomes", [&a] { return !a.outcomes.table.empty(); }})};
}

Document seasons(const Job& job) {
  const auto clouds = share(seasons_of(job));
  Document document = report(job, "clouds",
                             season_variances(*clouds, job.arguments.outcomes,
                                              job.invocation.provenance.seed, job.context));
  document.figures = [clouds, table = document.table("clouds")] {
    return season_figures(*clouds, table);
  };
  return document;
}

std::vector<Option> curve_options(Arguments& a) {
  return {count("--steps", a.steps, 1, 1000, "Trees along each geodesic, where 1 is its end")};
}

Document curve(const Job& job) {
  const Arguments& a = job.arguments;
  if (uses_alignment(a))
    return report(job, "curves", window_curve(seasons_of(job), a.steps, job.context));
  if (a.cloud.sets == Sets::kAll || a.cloud.sets == Sets::kSampled)
    throw InputError("a tree's curve runs through its windows; leave out -n and --all");
  return report(job, "curves", window_curve(trees_to_cut(job), a.cloud, a.steps, job.context));
}

std::vector<Option> match_options(Arguments& a) {
  return {flag("--unlabelled", a.clustering.unlabelled,
               "Also pair the subtrees in the best way, whatever their leaves"),
          flag("--distributions", a.distributions,
               "Write the histograms of the subtrees' distances, and not a row for each pair")};
}

Document match(const Job& job) {
  const Arguments& a = job.arguments;
  Document document = report(
      job, a.distributions ? "distributions" : "pairs",
      match_clouds(trees_to_cut(job), a.cloud, a.last_k, a.clustering.unlabelled, job.context));
  document.figures = [table = document.table("distributions")] {
    return std::vector{match_figure(table)};
  };
  return document;
}

std::vector<Option> cluster_options(Arguments& a) {
  return {count("--clusters", a.clustering.clusters, 1, INT32_MAX, "How many"),
          one_of("--linkage", a.clustering.linkage, {"average", "complete", "single", "ward"},
                 "Between clusters"),
          flag("--unlabelled", a.clustering.unlabelled,
               "Pair the subtrees in the best way, whatever their leaves")};
}

Document cluster(const Job& job) {
  Arguments& a = job.arguments;
  // Clouds are matched one to one, so those of seasons are all drawn at one size.
  if (uses_alignment(a) && a.cloud.sets == Sets::kAllIfFew) a.cloud.sets = Sets::kSampled;
  return report(
      job, "clusters",
      cluster_clouds(uses_alignment(a) ? Clouds(seasons_of(job))
                                       : clouds_of(trees_to_cut(job), a.cloud, job.context),
                     a.clustering, job.context));
}

std::vector<Option> vote_options(Arguments& a) {
  std::vector<Option> options = cohort_options(a.voting.cohort);
  options.insert(
      options.end(),
      {count("--neighbours", a.voting.voting.neighbours, 1, INT32_MAX,
             "Nearest neighbours that vote on each subtree"),
       flag("--weighted", a.voting.voting.weighted, "Weigh them by one over the distance"),
       count("--folds", a.voting.folds, 2, INT32_MAX, "To hold out")
           .by_default("each tree or unit"),
       input_files("--predict", Reads::kTrees, a.fresh, "Write the groups of these trees")});
  return options;
}

Document classify(const Job& job) {
  Arguments& a = job.arguments;
  const std::size_t files = a.input.paths.size();
  a.input.paths.insert(a.input.paths.end(), a.fresh.begin(), a.fresh.end());
  const TreeSet trees = trees_to_cut(job);
  return report(
      job, a.fresh.empty() ? "trees" : "predictions",
      classify_by_clouds(trees, trees.count_in_files(files), a.cloud, a.voting, job.context));
}

}  // namespace

std::vector<Command> subtrees_commands() {
  Command cutting = subtrees_command("cut", "Write the subtrees; the word 'cut' may be left out.",
                                     {.alignment = true, .metric = false}, cut_options, cut);
  cutting.bare = Document::Part::kTrees;
  return {cutting,
          subtrees_command(
              "mean", "What are the mean and variance of each tree's cloud?", {},
              [](Arguments&) { return std::vector<Option>(); }, mean),
          subtrees_command("seasons", "How varied is each window of seasons in a dated alignment?",
                           {.trees = false, .alignment = true, .figure = "variance"},
                           outcome_options, seasons),
          subtrees_command("curve", "Join successive windows by geodesics.", {.alignment = true},
                           curve_options, curve),
          subtrees_command("match", "How far apart are the trees' clouds, at each k?",
                           {.range = true, .figure = "distributions"}, match_options, match),
          subtrees_command("cluster", "Cluster the clouds hierarchically.",
                           {.alignment = true, .count = 200}, cluster_options, cluster),
          subtrees_command("classify", "Name each tree's group by the vote of its subtrees.",
                           {.count = 200}, vote_options, classify)};
}

}  // namespace treeatlas::commands
