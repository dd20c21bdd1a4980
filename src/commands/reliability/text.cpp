// The verdict, tables and JSON of `reliability`.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "present/json_parts.hpp"
#include "present/short_number.hpp"
#include "stats/descriptive.hpp"
#include "treeatlas/analysis/reliability.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas {
namespace {

using Lines = std::vector<std::string>;

std::string members(const TreeReliability& data, const CladeReliability& clade, std::size_t most) {
  const std::vector<std::string> names = pick(data.taxa.names(), clade.taxa);
  return names.size() > most ? listed(names, most) : fmt::format("{}", fmt::join(names, ", "));
}

/// Without the root, and the likeliest to be wrong first.
std::vector<const CladeReliability*> by_doubt(const TreeReliability& data) {
  std::vector<const CladeReliability*> clades;
  for (std::size_t i = 0; i + 1 < data.clades.size(); ++i) clades.push_back(&data.clades[i]);
  std::ranges::stable_sort(clades, std::greater{}, &CladeReliability::chance_wrong);
  return clades;
}

Lines model_verdict(const ExpectedErrors& model) {
  Lines lines{
      fmt::format("UPGMA on {} leaves of the coalescent, with mu = {:g} mutations between two "
                  "typical leaves.",
                  model.leaves, model.mu),
      fmt::format("Three leaves get the wrong topology with probability {:.10f}.", model.p_wrong)};
  if (model.replicates == 0) {
    lines.push_back(
        fmt::format("The expected symmetric difference is {:.10f}, with no sampling error.",
                    model.symmetric_difference));
  } else {
    lines.insert(
        lines.begin() + 1,
        fmt::format("Expect {} of the {} clades to be wrong; {} of trees are wholly right.",
                    short_number(model.symmetric_difference / 2), model.leaves - 2,
                    percent(model.shares[0])));
    lines.push_back(
        fmt::format("The expected symmetric difference is {:.3f}, with a standard error of {:.2g} "
                    "from {} simulations.",
                    model.symmetric_difference, model.standard_error, model.replicates));
  }
  lines.push_back(
      fmt::format("The date t of two leaves' ancestor has a standard deviation of {:.3g} sqrt(t), "
                  "where the mean date is 1.",
                  1 / std::sqrt(model.mu)));
  return lines;
}

Lines rates_verdict(std::span<const ExpectedErrors> rates) {
  const ExpectedErrors& first = rates.front();
  Lines lines{fmt::format(
      "UPGMA on {} leaves of the coalescent, with mu mutations between two typical leaves{}.",
      first.leaves,
      first.replicates > 0
          ? fmt::format("; each count is the mean of {} simulations", first.replicates)
          : "")};
  for (const ExpectedErrors& rate : rates) {
    lines.push_back(fmt::format(
        "At mu = {:g}, expect {} of the {} to be wrong; three leaves get the wrong topology with "
        "probability {:.3g}.",
        rate.mu, short_number(rate.symmetric_difference / 2), counted(rate.leaves - 2, "clade"),
        rate.p_wrong));
  }
  return lines;
}

Table rate_table(std::span<const ExpectedErrors> rates) {
  Table table;
  table.add_each("mu", rates, &ExpectedErrors::mu);
  table.add_each("p_wrong", rates, &ExpectedErrors::p_wrong);
  table.add_each("expected_symmetric_difference", rates, &ExpectedErrors::symmetric_difference);
  table.add_each("standard_error", rates, &ExpectedErrors::standard_error);
  return table;
}

void add_clock(Lines& lines, const TreeReliability& data) {
  constexpr double kLevel = TreeReliability::kLevel;
  if (data.is_clock_like()) {
    lines.emplace_back(
        "No departure from a clock was found, though rates that vary a little everywhere only "
        "lower the estimate of mu.");
    return;
  }
  lines.emplace_back(
      "Warning: the data are not clock-like, so UPGMA may mislead and these figures are rough. "
      "Compare the tree from neighbour joining.");
  if (data.p_spread < kLevel) {
    lines.push_back(fmt::format(
        "Sister clades differ more in their distance to the rest than {} allows (p = {:.2g}), as "
        "when rates or sampling dates differ.",
        data.mu_is_given ? "the given mu" : "the smallest step in the distances", data.p_spread));
  }
  if (data.p_unevenness < kLevel) {
    lines.push_back(fmt::format(
        "One side of the clade {{{}}} has changed much more than the other (p = {:.2g}).",
        members(data, data.clades[data.fit.worst], 4), data.p_unevenness));
  }
  if (data.p_misfit < kLevel) {
    lines.push_back(
        fmt::format("The distances fit the tree worse than mutations on it would (p = {:.2g}), as "
                    "with borrowing, recombination or measurement error.",
                    data.p_misfit));
  }
}

std::string mu_sentence(const TreeReliability& data) {
  const std::string estimate =
      data.fit.can_estimate()
          ? fmt::format("estimated at {} (95% interval {} to {})", short_number(data.fit.mu()),
                        short_number(data.fit.mu_interval().low),
                        short_number(data.fit.mu_interval().high))
          : "not estimable";
  return fmt::format(
      "mu, the mutations to a unit of distance, is {}{}: about {} between two typical leaves.",
      estimate, data.mu_is_given ? fmt::format(" and given as {:g}", data.mu) : "",
      short_number(data.mu * data.fit.mean_distance));
}

std::string dates_sentence(const TreeReliability& data) {
  std::vector<double> margins;
  for (const CladeReliability& clade : data.clades) {
    if (clade.height > 0)
      margins.push_back((clade.height_interval.high - clade.height_interval.low) /
                        (2 * clade.height));
  }
  std::ranges::sort(margins);
  const CladeReliability& root = data.clades.back();
  return fmt::format(
      "The root's height is {} (95% interval {} to {}), and a typical date is uncertain by {}% "
      "either way.",
      short_number(root.height), short_number(root.height_interval.low),
      short_number(root.height_interval.high), short_number(100 * quantile(margins, 0.5)));
}

Lines data_verdict(const TreeReliability& data, const ExpectedErrors& model) {
  constexpr std::size_t kMostNamed = 5;
  const std::vector<const CladeReliability*> clades = by_doubt(data);
  const auto count_above = [&](double chance) {
    return static_cast<std::size_t>(
        std::ranges::count_if(clades, [&](const auto* c) { return c->chance_wrong > chance; }));
  };
  Lines lines{
      fmt::format("The UPGMA tree of {} leaves, judged by {} simulations of mutations along it.",
                  model.leaves, data.replicates),
      fmt::format("Expect about {:.1f} of its {} to be wrong. More likely wrong than right: {}. At "
                  "least 95% sure: {}.",
                  data.expected_wrong_clades(), counted(clades.size(), "clade"), count_above(0.5),
                  clades.size() - count_above(0.05))};
  add_clock(lines, data);
  lines.push_back(mu_sentence(data));
  lines.push_back(dates_sentence(data));
  lines.push_back(
      fmt::format("A typical genealogy of this size at mu = {} would have {:.1f} wrong clades.",
                  short_number(model.mu), model.symmetric_difference / 2));
  for (const CladeReliability* clade :
       std::span(clades).first(std::min(kMostNamed, count_above(0.05)))) {
    lines.push_back(fmt::format("The chance that {{{}}} is wrong is {}.", members(data, *clade, 4),
                                percent(clade->chance_wrong)));
  }
  return lines;
}

Table clade_table(const TreeReliability& data) {
  const std::vector<const CladeReliability*> clades = by_doubt(data);
  Table table;
  table.add_each("node", clades, [](const auto* c) { return c->node + 1; });
  table.add_each("chance_wrong", clades, &CladeReliability::chance_wrong);
  table.add_each("height", clades, &CladeReliability::height);
  table.add_each("height_low", clades, [](const auto* c) { return c->height_interval.low; });
  table.add_each("height_high", clades, [](const auto* c) { return c->height_interval.high; });
  table.add_each("size", clades, [](const auto* c) { return static_cast<double>(c->taxa.size()); });
  table.add_each("taxa", clades, [&](const auto* c) { return members(data, *c, c->taxa.size()); });
  return table;
}

/// A row for each node, in postorder.
Table tree_table(const TreeReliability& data) {
  const std::span<const Node> nodes = data.tree.nodes();
  std::vector<CladeReliability> rows(nodes.size(), {kNone, {}, 0, {}});
  for (const CladeReliability& clade : data.clades) rows[clade.node] = clade;
  Table table;
  table.add("node", nodes.size(), [](std::size_t i) { return static_cast<double>(i + 1); });
  table.add_each("parent", nodes,
                 [](const Node& n) { return n.parent == kNone ? kNA : n.parent + 1.0; });
  table.add_each("taxon", nodes,
                 [&](const Node& n) { return n.is_leaf() ? data.taxa.name(n.taxon) : ""; });
  table.add_each("chance_wrong", rows, &CladeReliability::chance_wrong);
  table.add_each("height", rows, &CladeReliability::height);
  table.add_each("height_low", rows, [](const auto& c) { return c.height_interval.low; });
  table.add_each("height_high", rows, [](const auto& c) { return c.height_interval.high; });
  return table;
}

void add_data(Json& json, const TreeReliability& data) {
  const auto pair = [](ConfidenceLimits interval) {
    return Json::array({interval.low, interval.high});
  };
  const bool is_estimated = data.fit.can_estimate();
  json["mu"] = data.mu;
  json["mu_estimate"] = is_estimated ? Json(data.fit.mu()) : Json();
  json["mu_interval"] = is_estimated ? pair(data.fit.mu_interval()) : Json();
  json["mean_distance"] = data.fit.mean_distance;
  json["clock_like"] = data.is_clock_like();
  json["clock_p_values"] = {
      {"spread", data.p_spread}, {"unevenness", data.p_unevenness}, {"misfit", data.p_misfit}};
  json["bootstrap_replicates"] = data.replicates;
  json["expected_wrong_clades"] = data.expected_wrong_clades();
  json["root_height"] = data.clades.back().height;
  json["root_height_interval"] = pair(data.clades.back().height_interval);
  json["newick"] = to_newick(data.tree, data.taxa);
  json["clades"] = array_of(by_doubt(data), [&](const CladeReliability* clade) {
    return Json{{"taxa", pick(data.taxa.names(), clade->taxa)},
                {"chance_wrong", clade->chance_wrong},
                {"height", clade->height},
                {"height_interval", pair(clade->height_interval)}};
  });
}

}  // namespace

std::vector<std::string> verdict(const Reliability& result) {
  if (!result.rates.empty()) return rates_verdict(result.rates);
  return result.data ? data_verdict(*result.data, result.model) : model_verdict(result.model);
}

std::vector<NamedTable> tables(const Reliability& result) {
  const std::vector<double>& shares = result.model.shares;
  Table differences;
  differences.add("symmetric_difference", shares.size(),
                  [](std::size_t i) { return static_cast<double>(2 * i); });
  differences.add("share", shares);
  std::vector<NamedTable> all{{"differences", differences}};
  all.insert(all.end(), result.plots.begin(), result.plots.end());
  if (result.data) {
    all.push_back({"clades", clade_table(*result.data)});
    all.push_back({"tree", tree_table(*result.data)});
  }
  if (!result.rates.empty()) all.push_back({"rates", rate_table(result.rates)});
  return all;
}

std::string to_json(const Reliability& result, const Provenance& provenance) {
  const ExpectedErrors& model = result.model;
  Json json = document(provenance);
  json["verdict"] = verdict(result);
  json["leaves"] = model.leaves;
  json["mu"] = model.mu;
  json["model_mu"] = model.mu;
  json["p_wrong"] = model.p_wrong;
  json["expected_symmetric_difference"] = model.symmetric_difference;
  json["standard_error"] = model.standard_error;
  json["replicates"] = model.replicates;
  if (!result.rates.empty()) json["rates"] = json_of_table(rate_table(result.rates));
  if (result.data) add_data(json, *result.data);
  return text_of(json);
}

}  // namespace treeatlas
