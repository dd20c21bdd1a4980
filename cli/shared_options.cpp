#include "shared_options.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "treeatlas/base/text.hpp"

namespace treeatlas::cli {

std::vector<Option> input_options(TreeInput& input) {
  const bool customary = input.read.burnin.unit == Burnin::Unit::kCustomary;
  const auto add_outgroup = [&input](const std::string& names) {
    for (std::size_t begin = 0; begin <= names.size();) {
      const std::string name = names.substr(begin, names.find(',', begin) - begin);
      begin += name.size() + 1;
      input.outgroup.emplace_back(trim(name));
    }
  };
  return {
      texts("FILES", "FILE", input.paths,
            "Newick, NEXUS, TNT or a table of trees, gzipped or not; - is standard input"),
      {"--burnin", "AMOUNT",
       fmt::format("Drop the start of each run: 10%, 500trees or 1000000states\n(default: {})",
                   customary ? "25% of MrBayes traces, 10% of BEAST and RevBayes ones" : "none"),
       [&input](const std::string& value) { input.read.burnin = Burnin::parse(value); }},
      {"--thin", "N", "Then keep every Nth tree of each run, starting with the first",
       [&input](const std::string& value) {
         input.read.thin = whole_number("--thin", value, 1, UINT32_MAX);
       }},
      {"--outgroup", "TAXON,...", "Root every tree on these taxa", add_outgroup, true},
      {"--collapse-support", "X", "Collapse the edges with support below X, such as 70 or 0.7",
       [&input](const std::string& value) {
         input.collapse_support = SupportThreshold::parse(value);
       }},
      text("--tree-column", "NAME", input.read.tree_column,
           "The column to read, in a table with several columns of trees"),
  };
}

std::vector<Option> metric_options(MetricChoice& metric) {
  return {
      {"-m,--metric", "NAME",
       fmt::format("The distance, from the list below (default: {})", metric.name),
       [&metric](const std::string& value) { metric.name = find_metric(value).name; }},
      flag("--rooted", metric.options.rooted,
           "Compare rooted trees, so that the root's place counts"),
      flag("--normalize", metric.options.normalize,
           "Divide each distance by the metric's own scale"),
      flag("--shared-taxa", metric.options.shared_taxa,
           "Compare each pair on the taxa that both trees have"),
      flag("--lengths", metric.options.lengths,
           "For path: sum branch lengths, and do not count edges"),
      {"--lambda", "L", "For kc: the weight of branch lengths, from 0 (the default) to 1",
       [&metric](const std::string& value) {
         metric.options.lambda = parse_number(value).value_or(-1);
       }},
  };
}

Option positions_option(std::optional<std::string>& positions) {
  return {"--trees", "LIST", "Only these, counting the trees kept from 1, as in 1,5-10,last",
          [&positions](const std::string& value) { positions = value; }};
}

Option output_option(std::string& path) {
  return text("-o,--output", "FILE", path,
              "Write here and not to standard output; gzipped if it ends in .gz");
}

std::string list_metrics() {
  std::string list = "Metrics:";
  for (const Metric& metric : metrics()) {
    list += fmt::format("\n  {:<12}{}, {}", metric.name, metric.title, metric.citation);
  }
  return list;
}

void protect_inputs(const std::string& output, const std::vector<std::string>& inputs) {
  std::error_code ignored;
  if (output == "-" || !std::filesystem::is_regular_file(output, ignored)) return;
  for (const std::string& input : inputs) {
    if (std::filesystem::equivalent(output, input == "-" ? "/dev/stdin" : input, ignored)) {
      throw InputError({output}, "this is an input file, and would be lost; write to another name");
    }
  }
}

}  // namespace treeatlas::cli
