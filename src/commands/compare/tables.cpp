// The tables and the JSON of `compare`.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "commands/compare/parts.hpp"
#include "present/json_steps.hpp"
#include "treeatlas/analysis/compare.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas {
namespace {

Table group_table(const Comparison& result) {
  Table table;
  const auto add = [&](std::string name, const auto& cell) {
    table.add_each(std::move(name), result.groups, cell);
  };
  table.add("group", result.cohort.group_names);
  add("trees", &GroupSummary::trees);
  add("units", &GroupSummary::units);
  add("variance", &GroupSummary::variance);
  add("sd", [](const GroupSummary& group) { return std::sqrt(group.variance); });
  add("within_low", [](const GroupSummary& group) { return group.within[0]; });
  add("within_high", [](const GroupSummary& group) { return group.within[1]; });
  add_places(table, result.view.extras);
  add("centre", [&](const GroupSummary& group) {
    return to_newick(group.centre, result.cohort.trees.taxa());
  });
  if (result.sampling) {
    add("sampled", &GroupSummary::sampled);
    add("variance_error", &GroupSummary::variance_error);
  }
  return table;
}

Table pair_table(const Comparison& result) {
  Table table;
  const auto add = [&](std::string name, const auto& cell) {
    table.add_each(std::move(name), result.pairs, cell);
  };
  add("group1", [&](const GroupPair& pair) { return result.cohort.group_names[pair.first]; });
  add("group2", [&](const GroupPair& pair) { return result.cohort.group_names[pair.second]; });
  add("distance", &GroupPair::distance);
  add("low", [](const GroupPair& pair) { return pair.interval[0]; });
  add("high", [](const GroupPair& pair) { return pair.interval[1]; });
  return table;
}

Table test_table(const Comparison& result) {
  const std::vector<std::pair<std::string, TestResult>> tests = named_tests(result);
  Table table;
  table.add_each("test", tests, [](const auto& test) { return test.first; });
  table.add_each("statistic", tests, [](const auto& test) { return test.second.statistic; });
  table.add_each("p_value", tests, [](const auto& test) { return test.second.p_value; });
  return table;
}

/// A row for each replicate of each pair, and of each group with itself.
Table bootstrap_table(const Comparison& result) {
  Table::Texts first;
  Table::Texts second;
  Table::Numbers distances;
  const auto append = [&](Index a, Index b, std::span<const double> values) {
    distances.insert(distances.end(), values.begin(), values.end());
    first.resize(distances.size(), result.cohort.group_names[a]);
    second.resize(distances.size(), result.cohort.group_names[b]);
  };
  for (std::size_t i = 0; i < result.pairs.size(); ++i)
    append(result.pairs[i].first, result.pairs[i].second, result.bootstrap.between.row(i));
  for (Index group = 0; group < result.groups.size(); ++group)
    append(group, group, result.bootstrap.within.row(group));
  Table table;
  table.add("group1", std::move(first));
  table.add("group2", std::move(second));
  table.add("distance", std::move(distances));
  return table;
}

Table tree_table(const Comparison& result) {
  Table table;
  table.add("tree", result.cohort.trees.names());
  table.add("group", pick(result.cohort.group_names, result.cohort.groups));
  table.add_each("unit", result.dependence.units, [](Index unit) { return unit + 1; });
  add_places(table, result.view.trees);
  if (result.sampling) table.add("sampled", result.sampling->membership(table.rows()));
  return table;
}

Table distribution_table(const Comparison& result) {
  const DistanceDistributions none;
  const DistanceDistributions& found = result.distributions ? *result.distributions : none;
  const std::size_t bins = found.histograms.cols();
  const std::size_t rows = found.histograms.values().size();
  Table table;
  table.add("group", rows, [&](std::size_t i) { return result.cohort.group_names[i / bins]; });
  table.add("from", rows, [&](std::size_t i) { return found.edges[i % bins]; });
  table.add("to", rows, [&](std::size_t i) { return found.edges[i % bins + 1]; });
  table.add_each("share", found.histograms.values(), std::identity());
  return table;
}

std::span<const LengthDifference> measures_of(const Comparison& result) {
  return result.lengths ? result.lengths->measures : std::span<const LengthDifference>();
}

std::string kind_of_measure(const Comparison& result, const LengthDifference& measure) {
  if (result.lengths->dated) return measure.side.empty() ? "root_height" : "height";
  return measure.side.empty() ? "tree_length" : "length";
}

Table length_table(const Comparison& result) {
  Table table;
  const auto add = [&](std::string name, const auto& cell) {
    table.add_each(std::move(name), measures_of(result), cell);
  };
  using Measure = const LengthDifference&;
  add("measure", [&](Measure measure) { return kind_of_measure(result, measure); });
  add("taxa", [&](Measure measure) {
    return fmt::format("{}",
                       fmt::join(pick(result.cohort.trees.taxa().names(), measure.side), ","));
  });
  add("z", [](Measure measure) { return measure.test.statistic; });
  add("p_value", [](Measure measure) { return measure.test.p_value; });
  for (std::size_t group = 0; group < result.groups.size(); ++group) {
    const std::string& name = result.cohort.group_names[group];
    add("median:" + name, [&](Measure measure) { return measure.medians[group]; });
    add("trees:" + name, [&](Measure measure) { return measure.trees[group]; });
  }
  return table;
}

Json json_of_lone_tree(const LoneTree& lone, const std::vector<std::string>& names) {
  return {{"group", names[lone.group]},
          {"against", names[lone.against]},
          {"distance", lone.distance},
          {"usual_distance", lone.usual_distance},
          {"p_value", lone.p_value},
          {"same_topology", lone.same_topology},
          {"clades", lone.clades},
          {"supported", lone.supported},
          {"lacked", lone.lacked},
          {"extent", lone.extent},
          {"usual_extents", lone.usual_extents},
          {"extent_p_value", lone.extent_p_value}};
}

/// What differs, and how.
void add_findings(Json& json, const Comparison& result) {
  const TreeSet& trees = result.cohort.trees;
  const std::vector<std::string>& names = result.cohort.group_names;
  json["compared"] = array_of(findings_of(result),
                              [](const AspectFinding& finding) { return name_of(finding.aspect); });
  json["differ_in"] = array_of(differ_in(result), [](Aspect aspect) { return name_of(aspect); });
  json["named_clades"] = taxa_of_named_clades(result.clades);
  json["lengths"] = array_of(measures_of(result), [&](const LengthDifference& measure) {
    return Json{{"measure", kind_of_measure(result, measure)},
                {"taxa", pick(trees.taxa().names(), measure.side)},
                {"medians", measure.medians},
                {"p_value", measure.test.p_value}};
  });
  json["lone_trees"] = array_of(
      result.lone_trees, [&](const LoneTree& lone) { return json_of_lone_tree(lone, names); });
  json["large_trees"] = result.large_trees ? pick(trees.names(), result.large_trees->trees)
                                           : std::vector<std::string>();
  json["chains"] = array_of(result.dependence.chains, [&](const TreeChain& chain) {
    return Json{{"run", chain.run},
                {"group", names[chain.group]},
                {"trees", chain.trees.size()},
                {"lag", chain.lag},
                {"drift", chain.drift},
                {"effective_size", chain.effective_size()}};
  });
}

/// PERMANOVA's or, if single trees leave nothing for that, the least of theirs.
double main_p_value(const Comparison& result) {
  if (result.tested_trees > 0 || result.lone_trees.empty()) return result.tests.location.p_value;
  return std::ranges::min(result.lone_trees, {}, &LoneTree::p_value).p_value;
}

}  // namespace

std::vector<std::pair<std::string, TestResult>> named_tests(const Comparison& result) {
  std::vector<std::pair<std::string, TestResult>> tests{{"permanova", result.tests.location},
                                                        {"spread", result.tests.spread},
                                                        {"energy", result.tests.energy}};
  if (result.topology) tests.emplace_back("topology", *result.topology);
  if (!measures_of(result).empty())
    tests.emplace_back(result.lengths->dated ? "heights" : "lengths", result.lengths->test);
  if (result.trend) tests.emplace_back("trend", *result.trend);
  if (const auto& large = result.large_trees) {
    tests.emplace_back("without_large_trees", large->without);
    tests.emplace_back("proportions", large->proportions);
  }
  if (const auto& found = result.distributions) {
    tests.insert(tests.end(), {{"kolmogorov_smirnov", found->kolmogorov_smirnov},
                               {"chi_square", found->chi_square},
                               {"matrix_chi_square", found->matrix_chi_square}});
  }
  return tests;
}

std::vector<NamedTable> tables(const Comparison& result) {
  std::vector<NamedTable> all{
      {"groups", group_table(result)},  {"pairs", pair_table(result)},
      {"tests", test_table(result)},    {"bootstrap", bootstrap_table(result)},
      {"trees", tree_table(result)},    {"clades", clade_table(result.clades)},
      {"lengths", length_table(result)}};
  if (result.options.distributions) all.push_back({"distributions", distribution_table(result)});
  return all;
}

std::string to_json(const Comparison& result, const Provenance& provenance) {
  const std::vector<std::string>& names = result.cohort.group_names;
  Json json = measured_document(provenance, result.options.metric, result.caveats);
  json["verdict"] = verdict(result);
  add_cohort(json, result.cohort);
  json["centres"] = result.has_means ? "means" : "medoids";
  json["centroid_distance"] = result.farthest_pair().distance;
  json["interval"] = result.farthest_pair().interval;
  json["level"] = result.options.level;
  json["replicates"] = result.options.bootstrap.replicates;
  json["subsample"] =
      or_null(result.options.bootstrap.subsample > 0, result.options.bootstrap.subsample);
  json["permutations"] = result.options.permutations;
  json["p_value"] = main_p_value(result);
  json["r_squared"] = result.tests.r_squared;
  for (const auto& [name, test] : named_tests(result))
    json["tests"][name] = {{"statistic", test.statistic}, {"p_value", test.p_value}};
  json["groups"] = array_of(all_indices(names.size()), [&](Index i) {
    const GroupSummary& group = result.groups[i];
    return Json{{"name", names[i]},
                {"trees", group.trees},
                {"units", group.units},
                {"variance", group.variance},
                {"variance_error", group.variance_error},
                {"mean_distance", group.mean_distance},
                {"within_interval", group.within},
                {"newick", to_newick(group.centre, result.cohort.trees.taxa())}};
  });
  json["pairs"] = array_of(result.pairs, [&](const GroupPair& pair) {
    return Json{{"groups", Json::array({names[pair.first], names[pair.second]})},
                {"centroid_distance", pair.distance},
                {"interval", pair.interval}};
  });
  add_findings(json, result);
  json["view"] = json_of_view(result.view);
  json["sample"] = json_of_sampling(result.sampling, result.view.map ? &*result.view.map : nullptr);
  return text_of(json);
}

}  // namespace treeatlas
