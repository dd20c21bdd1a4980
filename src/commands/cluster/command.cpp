#include "treeatlas/analysis/cluster.hpp"

#include <fmt/core.h>

#include <cmath>

#include <algorithm>
#include <memory>

#include "commands/shared_options.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas::commands {
namespace {

struct Arguments : PointInput {
  ClusterOptions options;
};

std::vector<ClusterMethod> parse_methods(const std::string& list) {
  std::vector<std::string> names = cluster_method_names();
  names.emplace_back("all");
  std::vector<ClusterMethod> methods;
  for (const std::string_view name : split(list, ",")) {
    const std::size_t chosen = choice("--method", std::string(trim(name)), names);
    for (std::size_t i = 0; i + 1 < names.size(); ++i) {
      const auto method = static_cast<ClusterMethod>(i);
      if ((i == chosen || names[chosen] == "all") && std::ranges::count(methods, method) == 0)
        methods.push_back(method);
    }
  }
  return methods;
}

std::vector<std::size_t> parse_ks(const std::string& value) {
  constexpr std::size_t kLongestRange = 1000;
  if (lower_case(value) == "best") return {};
  const std::size_t dash = value.find('-', 1);
  const std::size_t first = whole_number("-k", value.substr(0, dash), 1, UINT32_MAX);
  const std::size_t last = whole_number("-k", value.substr(dash + 1), first, first + kLongestRange);
  std::vector<std::size_t> ks;
  for (std::size_t k = first; k <= last; ++k) ks.push_back(k);
  return ks;
}

std::vector<std::string> describe_choice(const Clustering& result) {
  const ClusterTrial& best = result.structure.search.trials[result.best];
  if (std::isnan(best.silhouette))
    return {"all the trees are in one cluster, which has no silhouette"};
  std::vector<std::string> lines;
  if (result.structure.search.trials.size() > 1) {
    lines.push_back(fmt::format("the best is {} with k = {}: silhouette {:.3f}, structure {}",
                                name_of(best.method), best.k, best.silhouette,
                                name_of(result.strength())));
  }
  const std::vector<Table::Column>& columns = result.agreement.columns();
  const auto& firsts = std::get<Table::Texts>(columns[0].cells);
  // The rest of the pairs are in the JSON.
  for (std::size_t i = 0; i < firsts.size(); ++i) {
    const std::string& second = std::get<Table::Texts>(columns[1].cells)[i];
    if (firsts[i] != name_of(best.method) && second != name_of(best.method)) continue;
    lines.push_back(fmt::format("{} and {} differ by {:.3f} bits (variation of information)",
                                firsts[i], second, std::get<Table::Numbers>(columns[2].cells)[i]));
  }
  return lines;
}

Answer run(Arguments& arguments, const Invocation& invocation) {
  arguments.options.seed = invocation.provenance.seed;
  const auto result = share(
      cluster(load_points(arguments, invocation.context), arguments.options, invocation.context));
  Answer answer = answer_with(result, invocation, Answer::Part::kTable);
  answer.verdict = describe_choice(*result);
  answer.tables = {{"labels", result->labels},
                   {"trials", trial_table(result->structure.search.trials)},
                   {"agreement", result->agreement}};
  answer.trees = result->centres;
  return answer;
}

}  // namespace

Command cluster_command() {
  const auto arguments = std::make_shared<Arguments>();
  ClusterOptions& options = arguments->options;
  Command command = make_command("cluster", "Put the trees in k clusters.", arguments, run);
  command.add(
      {with_choices(
           {"--method", "NAME,...",
            "kmedoids (the default), kmeans, spectral, minimax, average, complete,\nsingle or "
            "ward; of several, or all, the best by silhouette wins",
            [&options](const std::string& value) { options.methods = parse_methods(value); }},
           cluster_method_names()),
       {"-k", "K", "Clusters (default: 2), a range such as 2-6, or best, which is 2-12",
        [&options](const std::string& value) { options.ks = parse_ks(value); }},
       one_of("--affinity", options.affinity, {"neighbours", "gaussian"},
              "For spectral: neighbours (the default) or gaussian"),
       input_file("--against", Reads::kTable, options.against,
                  "A table with another clustering to compare with"),
       text("--by", "COLUMN", options.by, "Its column of clusters (default: cluster)")});
  add_point_input(command, *arguments);
  return command;
}

}  // namespace treeatlas::commands
