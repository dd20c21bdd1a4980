#include "treeatlas/analysis/cluster.hpp"

#include <fmt/core.h>

#include <cmath>

#include <algorithm>

#include "commands/shared_options.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas::commands {
namespace {

struct Arguments : PointInput {
  ClusterOptions options;
};

Option methods_option(std::vector<ClusterMethod>& methods) {
  std::vector<std::string> names = cluster_method_names();
  names.emplace_back("all");
  const auto set = [&methods, names](const std::string& list) {
    methods.clear();
    for (const std::string& name : parse_list("--method", list)) {
      const std::size_t chosen = parse_choice("--method", name, names);
      for (std::size_t i = 0; i + 1 < names.size(); ++i) {
        const auto method = static_cast<ClusterMethod>(i);
        if ((i == chosen || names[chosen] == "all") && std::ranges::count(methods, method) == 0)
          methods.push_back(method);
      }
    }
  };
  Option option{"--method",
                Type::kText,
                "NAME,...",
                "One or several, of which the best by silhouette wins. Without it, the camps that "
                "the trees' splits show, or else kmedoids",
                set,
                "",
                names};
  option.is_list = true;
  return option;
}

Option ks_option(std::vector<std::size_t>& ks) {
  constexpr std::size_t kLongestRange = 1000;
  const auto set = [&ks](const std::string& value) {
    ks.clear();
    if (lower_case(value) == "best") return;
    const auto [first, last] = parse_range("-k", value, 1, kLongestRange);
    for (std::size_t k = first; k <= last; ++k) ks.push_back(k);
  };
  return {"-k", Type::kRange,
          "K",  "Clusters, a range such as 2-6, or best, which is 2-12",
          set,  std::to_string(ks.front())};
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
  const auto column = [&](std::string_view name) -> const auto& {
    return std::ranges::find(result.agreement.columns(), name, &Table::Column::name)->cells;
  };
  const auto& firsts = std::get<Table::Texts>(column("first"));
  const auto& seconds = std::get<Table::Texts>(column("second"));
  const auto& bits = std::get<Table::Numbers>(column("variation_of_information"));
  // The rest of the pairs are in the JSON.
  for (std::size_t i = 0; i < firsts.size(); ++i) {
    if (firsts[i] != name_of(best.method) && seconds[i] != name_of(best.method)) continue;
    lines.push_back(fmt::format("{} and {} differ by {:.3f} bits (variation of information)",
                                firsts[i], seconds[i], bits[i]));
  }
  return lines;
}

Document run(Arguments& arguments, const Invocation& invocation) {
  const auto result = share(
      cluster(load_points(arguments, invocation.context), arguments.options, invocation.context));
  return {.main = Document::Part::kTable,
          .main_table = "labels",
          .verdict = describe_choice(*result),
          .tables = {{"labels", result->labels},
                     {"trials", trial_table(result->structure.search.trials)},
                     {"agreement", result->agreement}},
          .trees = result->centres,
          .json = lazy_json(result, invocation)};
}

}  // namespace

std::vector<Command> cluster_commands() {
  Command command{"cluster", "Put the trees in k clusters."};
  Arguments& arguments = set_run(command, run);
  ClusterOptions& options = arguments.options;
  command.seeds = {&options.seed};
  add_points(command, arguments,
             {methods_option(options.methods), ks_option(options.ks),
              one_of("--affinity", options.affinity, {"neighbours", "gaussian"}, "For spectral")
                  .only_for({"--method spectral",
                             [&options] {
                               return std::ranges::count(options.methods,
                                                         ClusterMethod::kSpectral) > 0;
                             }}),
              input_file("--against", Reads::kTable, options.against,
                         "A table with another clustering to compare with"),
              text("--by", "COLUMN", options.by, "Its column of clusters")
                  .only_for({"--against", [&options] { return !options.against.empty(); }})});
  return {command};
}

}  // namespace treeatlas::commands
