#include "treeatlas/analysis/ranked.hpp"

#include <memory>

#include "commands/shared_options.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas::commands {
namespace {

struct Arguments {
  /// Ranking takes any lengths for times, and an edge of length 0 for a tie.
  TreeInput input{.read = input_after_burnin().read, .keep_zero_edges = true};
  ranked::Reading reading;
  bool has_model = false;
  bool is_kingman = false;
  ShapeModel model;
  ranked::MeanOptions mean;
  RankedTestOptions test;
  std::optional<ranked::Code> reference;
  double level = 0.95;
  bool matrices = false;
  bool heterochronous = false;
  bool count_only = false;
  std::vector<std::string> texts;
};

using Job = JobWith<Arguments>;

bool uses_model(const Arguments& arguments) {
  if (arguments.has_model != arguments.input.paths.empty())
    throw InputError("give either files of trees, or --model NAME --leaves N");
  if (!arguments.has_model && arguments.model.leaves > 0)
    throw InputError("--leaves is for --model; --subsample-leaves cuts trees down");
  if (arguments.model.beta != 0 && (arguments.is_kingman || !arguments.has_model))
    throw InputError("--beta is for --model blum-francois");
  return arguments.has_model;
}

RankedSample sample_of(const Job& job) {
  return uses_model(job.arguments) ? ranked_sample(job.arguments.model, job.context)
                                   : ranked_sample(job.trees(), job.arguments.reading, job.context);
}

Answer table_only(const Job& job, NamedTable table) {
  return table_answer(std::move(table), {"ranked", {.rooted = true}}, job.invocation);
}

template <typename Result>
Answer report(const Job& job, std::string name, Result result) {
  const auto shared = share(std::move(result));
  Answer answer = answer_with(shared, job.invocation, Answer::Part::kTable);
  answer.tables = {{std::move(name), table_of(*shared)}};
  return answer;
}

enum class Source : std::uint8_t { kNone, kFiles, kFilesOrModel };

/// `own_options` lists the command's options, and `work` does its job.
Command ranked_command(const std::string& name, std::string question, Source source,
                       std::vector<Option> (*own_options)(Arguments&), Answer (*work)(const Job&),
                       std::optional<Answer::Part> bare = {}) {
  const auto shared = std::make_shared<Arguments>();
  Command command = make_command("ranked " + name, std::move(question), shared,
                                 [work](Arguments& arguments, const Invocation& invocation) {
                                   arguments.model.seed = arguments.mean.annealing.seed =
                                       arguments.test.seed = invocation.provenance.seed;
                                   return work({arguments, invocation, invocation.context});
                                 });
  Arguments& arguments = *shared;
  command.bare = bare;
  source == Source::kNone ? command.options.clear() : add_reading(command, arguments.reading);
  if (source == Source::kFilesOrModel) {
    command.options.front().required = false;
    command.add({{"--model", "NAME", "In place of files: kingman or blum-francois",
                  [&arguments](const std::string& value) {
                    arguments.is_kingman =
                        choice("--model", value, {"kingman", "blum-francois"}) == 0;
                    arguments.has_model = true;
                  }},
                 count("--draws", arguments.model.draws, 1, UINT32_MAX,
                       "Shapes that stand for a model too large to list (default: 10000)")});
    command.add(model_options(arguments.model));
  }
  // Here --chain names the annealer's moves. Of a sampler's chain, a mean needs only --burnin.
  std::erase_if(command.options, [](const Option& option) { return option.names == "--chain"; });
  command.add(own_options(arguments));
  return command;
}

Option times_option(Arguments& arguments) {
  return {"-m,--metric", "NAME", "ranked (shapes; the default) or genealogy (shapes and times)",
          [&arguments](const std::string& value) {
            arguments.mean.with_times = choice("metric", value, {"ranked", "genealogy"}) == 1;
          }};
}

Option code_option(std::string name, Arguments& arguments, std::string help) {
  return {std::move(name), "CODE", std::move(help), [&arguments](const std::string& value) {
            arguments.reference = ranked::parse_code(value);
          }};
}

Option level_option(Arguments& arguments) {
  return between("--level", arguments.level, 0, 1,
                 "The weight that the ball holds (default: 0.95)");
}

std::vector<Option> mean_options(Arguments& arguments) {
  ranked::MeanOptions& mean = arguments.mean;
  return {
      times_option(arguments),
      one_of("--method", mean.method, {"search", "anneal", "medoid"},
             "search (with a proof if it can; the default), anneal or medoid"),
      one_of("--times", mean.times, {"least-squares", "mean-times"},
             "Of an isochronous genealogy: least-squares (the default) or mean-times"),
      between("--effort", mean.effort, 0, 101, "Scales the search's time and memory (default: 1)"),
      one_of("--chain", mean.annealing.chain, {"both", "redraw", "swap"},
             "The moves of annealing: both (the default), redraw or swap"),
      one_of("--cooling", mean.annealing.cooling, {"exponential", "logarithmic"},
             "exponential (the default) or logarithmic"),
      count("--steps", mean.annealing.steps, 1, UINT32_MAX, "Of annealing (default: 200000)")};
}

Answer find_mean(const Job& job) {
  const Arguments& arguments = job.arguments;
  const auto result =
      share(uses_model(arguments) ? ranked_mean(arguments.model, arguments.mean, job.context)
                                  : ranked_mean(sample_of(job), arguments.mean, job.context));
  Answer answer = answer_with(result, job.invocation, Answer::Part::kTrees);
  answer.trees = ranked::to_tree_set(result->mean.trees);
  return answer;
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
              Answer::Part::kTable),
          ranked_command(
              "decode", "Check codes, F-matrices or strings, and write their trees.", Source::kNone,
              [](Arguments& a) {
                return std::vector{
                    texts("TEXTS", "TEXT", a.texts, "Such as 1,2,3,2 or '2;1,3' or 1,2,2/1,0,0")};
              },
              [](const Job& job) {
                return trees_answer(decode_ranked(job.arguments.texts), job.invocation);
              },
              Answer::Part::kTrees),
          ranked_command(
              "enumerate", "List or count every shape of one size.", Source::kNone,
              [](Arguments& a) {
                std::vector<Option> options = model_options(a.model);
                options.push_back(
                    flag("--heterochronous", a.heterochronous, "Each leaf has a time of its own"));
                options.push_back(flag("--count", a.count_only, "Only count them"));
                return options;
              },
              [](const Job& job) {
                const Arguments& a = job.arguments;
                return table_only(
                    job, {"shapes", enumerate_ranked(a.model, a.heterochronous, a.count_only)});
              },
              Answer::Part::kTable)};
}

}  // namespace

std::vector<Command> ranked_commands() {
  std::vector<Command> commands{
      ranked_command("mean", "Which unlabelled tree is nearest to them all?", Source::kFilesOrModel,
                     mean_options, find_mean),
      ranked_command(
          "order", "Sort shapes from unbalanced to balanced.", Source::kFilesOrModel,
          [](Arguments& a) {
            return std::vector{
                code_option("--reference", a, "The shape at distance 0 (default: Kingman's mean)")};
          },
          [](const Job& job) {
            return table_only(
                job, {"order", ranked_order(sample_of(job), job.arguments.reference, job.context)});
          },
          Answer::Part::kTable),
      ranked_command(
          "ball", "How far from their mean do the shapes reach?", Source::kFilesOrModel,
          [](Arguments& a) {
            return std::vector{level_option(a),
                               code_option("--centre", a, "The centre (default: their mean)")};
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
                count("--simulations", a.test.simulations, 1, 10'000'000,
                      "Simulate the p-value (default: 999 times, under 20 trees to a leaf)")};
          },
          [](const Job& job) {
            return report(job, "test",
                          ranked_test(sample_of(job), job.arguments.test, job.context));
          }),
      ranked_command(
          "plot", "Write a page of each file's mean, ball and place on a map.", Source::kFiles,
          [](Arguments& a) { return std::vector{times_option(a), level_option(a)}; },
          [](const Job& job) {
            const Arguments& a = job.arguments;
            return answer_with(share(ranked_picture(sample_of(job), a.mean, a.level, job.context)),
                               job.invocation, Answer::Part::kPage);
          })};
  std::ranges::move(text_commands(), std::back_inserter(commands));
  return commands;
}

}  // namespace treeatlas::commands
