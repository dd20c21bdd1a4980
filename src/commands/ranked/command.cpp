#include "treeatlas/analysis/ranked.hpp"

#include "commands/shared_options.hpp"

namespace treeatlas::commands {
namespace {

constexpr Family kRanked{"ranked", "What of their shapes and timing, whatever their taxa?"};

enum class ModelName : std::uint8_t { kKingman, kBlumFrancois };

struct Arguments {
  /// Ranking takes any lengths for times, and an edge of length 0 for a tie.
  TreeInput input{.read = input_after_burnin().read, .keep_zero_edges = true};
  ranked::Reading reading;
  std::optional<ModelName> model_name;
  ShapeModel model;
  ranked::MeanOptions mean;
  RankedTestOptions test;
  std::optional<ranked::Code> reference;
  double level = 0.95;
  CohortOptions cohort;
  bool matrices = false;
  bool heterochronous = false;
  bool count_only = false;
  std::vector<std::string> texts;
};

using Job = JobWith<Arguments>;

bool uses_model(const Arguments& arguments) {
  if (arguments.model_name.has_value() != arguments.input.paths.empty())
    throw InputError("give either files of trees, or --model NAME --leaves N");
  return arguments.model_name.has_value();
}

RankedSample sample_of(const Job& job) {
  return uses_model(job.arguments) ? ranked_sample(job.arguments.model, job.context)
                                   : ranked_sample(job.trees(), job.arguments.reading, job.context);
}

Document table_only(const Job& job, const NamedTable& table) {
  return table_document(table, {"ranked", {.rooted = true}}, job.invocation);
}

template <typename Result>
Document report(const Job& job, const std::string& name, Result result) {
  const auto shared = share(std::move(result));
  return {.main = Document::Part::kTable,
          .main_table = name,
          .verdict = verdict(*shared),
          .tables = {{name, table_of(*shared)}},
          .json = lazy_json(shared, job.invocation)};
}

enum class Source : std::uint8_t { kNone, kFiles, kFilesOrModel, kFilesAndModel };

void add_source(Command& command, Arguments& a, Source source) {
  if (source == Source::kNone) return;
  const bool takes_both = source == Source::kFilesAndModel;
  const Scope of_trees{"trees, and does not apply to --model", [&a, takes_both] {
                         return !a.model_name || (takes_both && !a.input.paths.empty());
                       }};
  // A map needs every pair of the draws.
  if (takes_both) a.model.draws = 1000;
  // Here --chain names the annealer's moves. Of a sampler's chain, a mean needs only --burnin.
  add_trees(command, a.input,
            {source == Source::kFiles ? std::nullopt : std::optional(of_trees), false});
  command.add(only_for(of_trees, ranking_options(a.reading)));
  if (source == Source::kFiles) return;
  const auto has_model = [&a] { return a.model_name.has_value(); };
  command.add(
      {one_of("--model", a.model_name, {"kingman", "blum-francois"},
              takes_both ? "Beside the files, or alone" : "In place of files"),
       count("--draws", a.model.draws, 1, UINT32_MAX,
             takes_both ? "Shapes that stand for the model"
                        : "Shapes that stand for a model too large to list")
           .only_for({"--model", has_model}),
       leaves_option(a.model).only_for({"--model; --subsample-leaves cuts trees down", has_model}),
       beta_option(a.model).only_for(
           {"--model blum-francois", [&a] { return a.model_name == ModelName::kBlumFrancois; }})});
}

/// `own_options` lists the command's options, and `work` does its job.
Command ranked_command(const std::string& name, std::string question, Source source,
                       std::vector<Option> (*own_options)(Arguments&), Document (*work)(const Job&),
                       std::optional<Document::Part> bare = {}) {
  Command command{"ranked " + name, std::move(question), kRanked};
  Arguments& a = set_job(command, work);
  command.seeds = {&a.reading.seed, &a.model.seed, &a.mean.annealing.seed, &a.test.seed};
  command.bare = bare;
  add_source(command, a, source);
  command.add(own_options(a));
  return command;
}

Option times_option(Arguments& arguments) {
  return one_of("-m,--metric", arguments.mean.with_times, {"ranked", "genealogy"},
                "Compare shapes alone, or shapes and times");
}

Option code_option(std::string name, Arguments& arguments, std::string purpose) {
  Option option{
      std::move(name), Type::kCode, "CODE", std::move(purpose),
      [&arguments](const std::string& value) { arguments.reference = ranked::parse_code(value); }};
  option.is_list = true;
  return option;
}

Option level_option(Arguments& arguments) {
  return number("--level", arguments.level, between(0, 1), "The weight that the ball holds");
}

std::vector<Option> mean_options(Arguments& arguments) {
  using Method = ranked::MeanOptions::Method;
  ranked::MeanOptions& mean = arguments.mean;
  const Scope of_annealing{"--method search or anneal",
                           [&mean] { return mean.method != Method::kMedoid; }};
  return {
      times_option(arguments),
      one_of("--method", mean.method, {"search", "anneal", "medoid"},
             "How to find it, where the search gives a proof if it can"),
      one_of("--times", mean.times, {"least-squares", "mean-times"}, "Of an isochronous genealogy")
          .only_for({"-m genealogy", [&mean] { return mean.with_times; }}),
      number("--effort", mean.effort, between(0, 101), "Scales the search's time and memory")
          .only_for(of_annealing),
      one_of("--chain", mean.annealing.chain, {"both", "redraw", "swap"}, "The moves of annealing")
          .only_for(of_annealing),
      one_of("--cooling", mean.annealing.cooling, {"exponential", "logarithmic"}, "Of annealing")
          .only_for(of_annealing),
      count("--steps", mean.annealing.steps, 1, UINT32_MAX, "Of annealing").only_for(of_annealing)};
}

Document find_mean(const Job& job) {
  const Arguments& arguments = job.arguments;
  const auto result =
      share(uses_model(arguments) ? ranked_mean(arguments.model, arguments.mean, job.context)
                                  : ranked_mean(sample_of(job), arguments.mean, job.context));
  return {.main = Document::Part::kTrees,
          .verdict = verdict(*result),
          .trees = ranked::to_tree_set(result->mean.trees),
          .json = lazy_json(result, job.invocation)};
}

Document plot(const Job& job) {
  const Arguments& a = job.arguments;
  const RankedPictureOptions options{a.mean, a.level, a.cohort,
                                     a.model_name ? std::optional(a.model) : std::nullopt};
  const auto trees = a.input.paths.empty() ? std::nullopt : std::optional(job.trees());
  const auto result = share(ranked_picture(trees, a.reading, options, job.context));
  return {.main = Document::Part::kPage,
          .verdict = result->verdict,
          .json = lazy_json(result, job.invocation),
          .html = lazy_page(result, job.invocation)};
}

std::vector<Command> text_commands() {
  return {ranked_command(
              "encode", "Write each tree's code, times and strings.", Source::kFiles,
              [](Arguments& a) {
                return std::vector{flag("--matrix", a.matrices, "And its F-matrix")};
              },
              [](const Job& job) {
                const Arguments& a = job.arguments;
                return table_only(
                    job, {"trees", encode_ranked(job.trees(), a.matrices, a.reading, job.context)});
              },
              Document::Part::kTable),
          ranked_command(
              "decode", "Check codes, F-matrices or strings, and write their trees.", Source::kNone,
              [](Arguments& a) {
                return std::vector{
                    texts("TEXTS", "TEXT", a.texts, "Such as 1,2,3,2 or '2;1,3' or 1,2,2/1,0,0")
                        .with(&Option::type, Type::kCode)};
              },
              [](const Job& job) {
                return trees_document(decode_ranked(job.arguments.texts), job.invocation);
              },
              Document::Part::kTrees),
          ranked_command(
              "enumerate", "List or count every shape of one size.", Source::kNone,
              [](Arguments& a) {
                return std::vector{
                    leaves_option(a.model), beta_option(a.model),
                    flag("--heterochronous", a.heterochronous, "Each leaf has a time of its own"),
                    flag("--count", a.count_only, "Only count them")};
              },
              [](const Job& job) {
                const Arguments& a = job.arguments;
                return table_only(
                    job, {"shapes", enumerate_ranked(a.model, a.heterochronous, a.count_only)});
              },
              Document::Part::kTable)};
}

}  // namespace

std::vector<Command> ranked_commands() {
  std::vector<Command> commands{
      ranked_command("mean", "Which unlabelled tree is nearest to them all?", Source::kFilesOrModel,
                     mean_options, find_mean),
      ranked_command(
          "order", "Sort shapes from unbalanced to balanced.", Source::kFilesOrModel,
          [](Arguments& a) {
            return std::vector{code_option("--reference", a, "The shape at distance 0")
                                   .by_default("Kingman's mean")};
          },
          [](const Job& job) {
            return table_only(
                job, {"order", ranked_order(sample_of(job), job.arguments.reference, job.context)});
          },
          Document::Part::kTable),
      ranked_command(
          "ball", "How far from their mean do the shapes reach?", Source::kFilesOrModel,
          [](Arguments& a) {
            return std::vector{level_option(a),
                               code_option("--centre", a, "The centre").by_default("their mean")};
          },
          [](const Job& job) {
            return report(job, "ball",
                          ranked_ball(sample_of(job), job.arguments.level, job.arguments.reference,
                                      job.context));
          }),
      ranked_command(
          "test", "Do the shapes fit Kingman's coalescent?", Source::kFiles,
          [](Arguments& a) {
            return std::vector{
                flag("--hotelling", a.test.hotelling, "Estimate the covariance from the trees"),
                count("--simulations", a.test.simulations, 1, 10'000'000, "Simulate the p-value")
                    .by_default("999 times, under 20 trees to a leaf")};
          },
          [](const Job& job) {
            return report(job, "test",
                          ranked_test(sample_of(job), job.arguments.test, job.context));
          }),
      ranked_command(
          "plot", "Do the samples agree? Write a page of their means, balls and map.",
          Source::kFilesAndModel,
          [](Arguments& a) {
            std::vector options{times_option(a), level_option(a)};
            options.append_range(
                only_for({"files of trees", [&a] { return !a.input.paths.empty(); }},
                         cohort_options(a.cohort)));
            return options;
          },
          plot)};
  std::ranges::move(text_commands(), std::back_inserter(commands));
  return commands;
}

}  // namespace treeatlas::commands
