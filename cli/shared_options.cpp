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
  };
}

Option output_option(std::string& path) {
  return text("-o,--output", "FILE", path,
              "Write here and not to standard output; gzipped if it ends in .gz");
}

std::string list_metrics() {
  std::string list = "Metrics:";
  for (const Metric& metric : metrics()) {
    list += fmt::format("\n  {:<9}{}, {}", metric.name, metric.title, metric.citation);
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
