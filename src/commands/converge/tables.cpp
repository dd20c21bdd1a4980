// The tables and the JSON of `converge`.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "commands/converge/words.hpp"
#include "present/json_parts.hpp"

namespace treeatlas {
namespace {

double state_of(const TreeInfo& info) {
  return info.state ? static_cast<double>(*info.state) : kNA;
}

std::string taxa_as_cell(std::span<const TaxonId> taxa, const Convergence& result) {
  return fmt::to_string(fmt::join(pick(result.trees.taxa().names(), taxa), ", "));
}

Table run_table(const Convergence& result) {
  Table table;
  const auto add = [&](std::string name, const auto& cell) {
    table.add_each(std::move(name), result.runs, cell);
  };
  add("run", &RunDiagnosis::name);
  table.add_each("burnin", result.trees.runs(), &Run::burnin);
  add("trees", [](const RunDiagnosis& run) { return run.trees.size(); });
  add("frechet_ess", &RunDiagnosis::frechet_ess);
  add("lag_stride", &RunDiagnosis::lag_stride);
  add("min_pseudo_ess", &RunDiagnosis::min_pseudo_ess);
  add("median_pseudo_ess", &RunDiagnosis::median_pseudo_ess);
  add("commonest_share", &RunDiagnosis::commonest_share);
  add("suggested_burnin_percent", &RunDiagnosis::suggested_burnin);
  return table;
}

Table split_table(const Convergence& result) {
  const std::vector<SplitAgreement>& splits = result.splits;
  Table table;
  table.add("split", splits.size(), [](std::size_t i) { return i + 1; });
  for (std::size_t group = 0; group < result.groups.size(); ++group) {
    table.add_each("frequency_" + result.group_names[group], splits,
                   [&](const SplitAgreement& split) { return split.frequencies[group]; });
  }
  table.add_each("sd", splits, &SplitAgreement::deviation);
  table.add_each("difference", splits, &SplitAgreement::difference);
  table.add_each("size", splits, [](const SplitAgreement& split) { return split.side.size(); });
  table.add_each("taxa", splits,
                 [&](const SplitAgreement& split) { return taxa_as_cell(split.side, result); });
  table.add_each("beyond_chance", splits, &SplitAgreement::is_beyond_chance);
  for (std::size_t run = 0; run < result.runs.size(); ++run) {
    table.add_each("ess_" + result.runs[run].name, splits,
                   [&](const SplitAgreement& split) { return split.ess[run]; });
  }
  return table;
}

Table criteria_table(const Convergence& result) {
  Table table;
  const auto add = [&](std::string name, const auto& cell) {
    table.add_each(std::move(name), result.criteria, cell);
  };
  add("criterion", [](const Judgement& own) { return key_of(own.criterion); });
  add("outcome", [](const Judgement& own) { return word_for(own.outcome); });
  add("value", [](const Judgement& own) { return std::isinf(own.value) ? kNA : own.value; });
  add("limit", &Judgement::limit);
  add("fixed", &Judgement::is_fixed);
  add("beyond_chance", &Judgement::shows_disagreement);
  return table;
}

/// `table` has the columns that name the `parameters`.
Table with_estimates(Table table, const std::vector<ParameterDiagnosis>& parameters,
                     const Convergence& result) {
  using Parameter = const ParameterDiagnosis&;
  const auto add = [&](std::string name, const auto& cell) {
    table.add_each(std::move(name), parameters, cell);
  };
  const auto add_estimate = [&](const std::string& ending, const auto& estimate_in) {
    add("mean" + ending, [&](Parameter own) { return estimate_in(own).mean; });
    add("median" + ending, [&](Parameter own) { return estimate_in(own).median; });
    add("lower" + ending, [&](Parameter own) { return estimate_in(own).lower; });
    add("upper" + ending, [&](Parameter own) { return estimate_in(own).upper; });
    add("ess" + ending, [&](Parameter own) { return estimate_in(own).ess; });
  };
  add_estimate("", [](Parameter own) { return own.pooled; });
  add("rhat", [](Parameter own) { return std::isinf(own.rhat) ? kNA : own.rhat; });
  add("fails_rhat", &ParameterDiagnosis::fails_rhat);
  add("fails_ess", &ParameterDiagnosis::fails_ess);
  for (std::size_t run = 0; run < result.runs.size(); ++run)
    add_estimate("_" + result.runs[run].name, [&](Parameter own) { return own.runs[run]; });
  return table;
}

Table parameter_table(const Convergence& result) {
  Table table;
  table.add_each("parameter", result.parameters, &ParameterDiagnosis::name);
  return with_estimates(std::move(table), result.parameters, result);
}

Table age_table(const Convergence& result) {
  Table table;
  table.add_each("taxa", result.ages,
                 [&](const ParameterDiagnosis& age) { return taxa_as_cell(age.clade, result); });
  return with_estimates(std::move(table), result.ages, result);
}

Table trace_table(const Convergence& result) {
  struct Row {
    const RunDiagnosis* run;
    Index sample;

    bool is_burnin() const { return sample < run->burnin.size(); }
  };
  std::vector<Row> rows;
  for (const RunDiagnosis& run : result.runs) {
    for (const Index sample : all_indices(run.trace.size())) rows.push_back({&run, sample});
  }
  const auto info = [&](const Row& row) -> const TreeInfo& {
    return row.is_burnin() ? result.burnin.info(row.run->burnin[row.sample])
                           : result.trees.info(row.run->trees[row.sample - row.run->burnin.size()]);
  };
  Table table;
  table.add_each("tree", rows, [&](const Row& row) { return info(row).name; });
  table.add_each("run", rows, [](const Row& row) { return row.run->name; });
  table.add_each("sample", rows, [](const Row& row) { return row.sample + 1; });
  table.add_each("state", rows, [&](const Row& row) { return state_of(info(row)); });
  table.add_each("burnin", rows, [](const Row& row) { return row.is_burnin() ? 1 : 0; });
  table.add_each("distance", rows, [](const Row& row) { return row.run->trace[row.sample]; });
  table.add_each("own_distance", rows,
                 [](const Row& row) { return row.run->own_trace[row.sample]; });
  return table;
}

Table map_table(const Convergence& result) {
  const TreeSet& trees = result.trees;
  Table table;
  const auto add = [&](std::string name, const auto& cell) {
    table.add_each(std::move(name), result.mapped, cell);
  };
  add("tree", [&](Index tree) { return trees.info(tree).name; });
  add("run", [&](Index tree) { return result.runs[trees.info(tree).run].name; });
  add("state", [&](Index tree) { return state_of(trees.info(tree)); });
  add("time", [&](Index tree) {
    const std::vector<Index>& own = result.runs[trees.info(tree).run].trees;
    return static_cast<double>(std::ranges::lower_bound(own, tree) - own.begin()) /
           static_cast<double>(own.size() - 1);
  });
  add("point", [&](Index tree) { return result.points.of_tree[tree] + 1; });
  const Matrix& axes = result.map.in(2).axes;
  for (std::size_t axis = 0; axis < axes.rows(); ++axis) {
    add(fmt::format("axis{}", axis + 1),
        [&](Index tree) { return axes(axis, result.points.of_tree[tree]); });
  }
  return table;
}

Json json_of_runs(const Convergence& result) {
  const Json columns = json_of_table(run_table(result));
  return array_of(all_indices(result.runs.size()), [&](Index i) {
    const RunDiagnosis& run = result.runs[i];
    Json json = json_of_run(result.trees.runs()[i]);
    for (const auto& [key, cells] : columns.items()) json[key == "run" ? "name" : key] = cells[i];
    json["label"] = run.label;
    json["logs"] = run.logs;
    json["travelling"] = run.is_travelling();
    json["decisive"] = run.is_decisive;
    json["copy_of"] = run.copy_of == kNone ? Json() : Json(result.runs[run.copy_of].name);
    return json;
  });
}

Json json_of_judgement(const Judgement& judgement) {
  return {{"name", key_of(judgement.criterion)},
          {"outcome", word_for(judgement.outcome)},
          {"value", judgement.value},
          {"limit", judgement.limit},
          {"fixed", judgement.is_fixed},
          {"beyond_chance", judgement.shows_disagreement}};
}

Json json_of_parameter(const ParameterDiagnosis& parameter, const Convergence& result) {
  Json json;
  if (parameter.clade.empty()) {
    json["name"] = parameter.name;
    json["source"] = parameter.is_from_log ? "log" : "trees";
  } else {
    json["taxa"] = pick(result.trees.taxa().names(), parameter.clade);
  }
  json["ess"] = array_of(parameter.runs, &ParameterEstimate::ess);
  json["rhat"] = parameter.rhat;
  json["mean"] = parameter.pooled.mean;
  json["median"] = parameter.pooled.median;
  json["lower"] = parameter.pooled.lower;
  json["upper"] = parameter.pooled.upper;
  json["means"] = array_of(parameter.runs, &ParameterEstimate::mean);
  json["fails_rhat"] = parameter.fails_rhat;
  json["fails_ess"] = parameter.fails_ess;
  return json;
}

}  // namespace

std::vector<NamedTable> tables(const Convergence& result) {
  return {{"runs", run_table(result)},
          {"splits", split_table(result)},
          {"clades", clade_table(result.clades)},
          {"trace", trace_table(result)},
          {"map", map_table(result)},
          {"criteria", criteria_table(result)},
          {"parameters", parameter_table(result)},
          {"ages", age_table(result)}};
}

std::string to_json(const Convergence& result, const Provenance& provenance) {
  Json json = document(provenance);
  json["verdict"] = verdict(result);
  json["converged"] = result.converged();
  json["disagree"] = result.disagree();
  json["too_short"] = result.too_short();
  json["failed"] = array_of(result.failed, key_of);
  json["criteria"] = array_of(result.criteria, json_of_judgement);
  json["limits"] = {{"asdsf", result.on(Criterion::kAsdsf).limit},
                    {"max_split_difference", result.on(Criterion::kSplitDifference).limit},
                    {"rhat", result.on(Criterion::kParameterRhat).limit},
                    {"ess", json_of_number(result.options.aimed_ess())}};
  add_metric(json, result.options.metric);
  json["trees"] = result.trees.size();
  json["compared"] = result.group_names;
  json["splits"] = result.splits.size();
  json["asdsf"] = result.asdsf;
  json["asdsf_by_chance"] = result.asdsf_by_chance;
  json["max_split_difference"] = result.max_split_difference;
  json["suggested_burnin_percent"] = result.suggested_burnin();
  json["runs"] = json_of_runs(result);
  const auto parameter = [&](const ParameterDiagnosis& own) {
    return json_of_parameter(own, result);
  };
  json["parameters"] = array_of(result.parameters, parameter);
  json["ages"] = array_of(result.ages, parameter);
  json["reference"] = result.trees.info(result.reference).name;
  json["map"] = {{"metric", result.map_metric},
                 {"trees", result.mapped.size()},
                 {"points", result.points.first_tree.size()},
                 {"trustworthiness", array_of(result.map.scores, &MapScore::trustworthiness)},
                 {"continuity", array_of(result.map.scores, &MapScore::continuity)}};
  return text_of(json);
}

}  // namespace treeatlas
