// The answers about named clades and trees, as tables and as JSON.

#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "commands/clades/hypotheses.hpp"
#include "present/json_parts.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas {
namespace {

std::string between_commas(const std::vector<std::string>& names) {
  return fmt::to_string(fmt::join(names, ","));
}

/// A row for each clade in all the trees, and then in each group.
Table asked_table(const HypothesisAnswers& answers) {
  struct Row {
    const AskedClade* clade;
    std::string group;
    const CladeEstimate* estimate;
  };
  std::vector<Row> rows;
  for (const AskedClade& clade : answers.clades) {
    rows.push_back({&clade, "all", &clade.pooled});
    for (std::size_t group = 0; group < answers.groups.size(); ++group)
      rows.push_back({&clade, answers.groups[group], &clade.by_group[group]});
  }
  Table table;
  const auto add = [&](std::string name, const std::function<double(const CladeEstimate&)>& cell) {
    table.add_each(std::move(name), rows, [&](const Row& row) { return cell(*row.estimate); });
  };
  if (std::ranges::any_of(answers.clades,
                          [](const AskedClade& clade) { return !clade.name.empty(); }))
    table.add_each("name", rows, [](const Row& row) { return row.clade->name; });
  table.add_each("taxa", rows, [](const Row& row) { return between_commas(row.clade->taxa); });
  table.add_each("group", rows, &Row::group);
  add("trees", [](const CladeEstimate& own) { return static_cast<double>(own.frequency.trees); });
  add("frequency", [](const CladeEstimate& own) { return own.frequency.mean; });
  add("frequency_error", [](const CladeEstimate& own) { return own.frequency.error; });
  add("frequency_ess", [](const CladeEstimate& own) { return own.frequency.ess; });
  if (!answers.scale) return table;
  const auto add_times = [&](const std::string& name,
                             const std::function<Spread(const Spread&)>& convert) {
    add(name + "_median", [&](const CladeEstimate& own) { return convert(own.age).median; });
    add(name + "_lower", [&](const CladeEstimate& own) { return convert(own.age).hpd[0]; });
    add(name + "_upper", [&](const CladeEstimate& own) { return convert(own.age).hpd[1]; });
    add(name + "_mean", [&](const CladeEstimate& own) { return convert(own.age).mean; });
  };
  add_times("age", [](const Spread& age) { return age; });
  add("age_error", [](const CladeEstimate& own) { return own.mean_age.error; });
  add("age_ess", [](const CladeEstimate& own) { return own.mean_age.ess; });
  if (answers.scale->has_dates())
    add_times("date", [&](const Spread& age) { return answers.scale->dates_of(age); });
  return table;
}

Table given_tree_table(const HypothesisAnswers& answers) {
  std::vector<std::string> trees;
  std::vector<const CladeStanding*> rows;
  for (const AskedTree& tree : answers.asked_trees) {
    for (const CladeStanding& clade : tree.standing.clades) rows.push_back(&clade);
    trees.resize(rows.size(), tree.name);
  }
  const std::vector<std::string>& names = answers.trees.taxa().names();
  Table table;
  table.add("tree", trees);
  table.add_each("taxa", rows, [&](const CladeStanding* clade) {
    return between_commas(pick(names, clade->taxa));
  });
  table.add_each("frequency", rows, &CladeStanding::frequency);
  table.add_each("rejected", rows,
                 [](const CladeStanding* clade) { return clade->is_rejected() ? 1 : 0; });
  table.add_each("rival", rows, [&](const CladeStanding* clade) {
    return between_commas(pick(names, clade->rival));
  });
  table.add_each("rival_frequency", rows, &CladeStanding::rival_frequency);
  return table;
}

std::string bare_newick(const Tree& tree, const Taxa& taxa, bool rooted) {
  std::vector<Node> nodes(tree.nodes().begin(), tree.nodes().end());
  for (Node& node : nodes) node.length = kNA;
  return to_newick(Tree(std::move(nodes), rooted), taxa);
}

Table topology_table(const HypothesisAnswers& answers, const RankedTopologies& ranked) {
  const TreeSet& trees = answers.trees;
  const std::size_t rows = answers.topologies_listed;
  std::vector<double> cumulative(ranked.shares.size());
  std::partial_sum(ranked.shares.begin(), ranked.shares.end(), cumulative.begin());
  Table table;
  table.add("rank", rows, [](std::size_t row) { return row + 1; });
  table.add("trees", rows, [&](std::size_t row) { return ranked.counts[row]; });
  table.add("frequency", rows, [&](std::size_t row) { return ranked.shares[row]; });
  table.add("cumulative", rows, [&](std::size_t row) { return std::min(cumulative[row], 1.0); });
  for (std::size_t group = 0; group < answers.groups.size(); ++group) {
    std::vector<double> weights(ranked.shares.size());
    for (const Index tree : answers.trees_of_group[group])
      weights[ranked.of_tree[tree]] += trees.info(tree).weight;
    const double total = std::reduce(weights.begin(), weights.end());
    table.add("frequency:" + answers.groups[group], rows,
              [&](std::size_t row) { return weights[row] / total; });
  }
  table.add("first_tree", rows,
            [&](std::size_t row) { return trees.info(ranked.first_tree[row]).name; });
  table.add("newick", rows, [&](std::size_t row) {
    return bare_newick(trees[ranked.first_tree[row]], trees.taxa(), answers.rooted);
  });
  return table;
}

Json json_of_times(const Spread& times) {
  return {{"median", times.median},
          {"mean", times.mean},
          {"lower", times.hpd[0]},
          {"upper", times.hpd[1]}};
}

Json json_of_estimate(const CladeEstimate& estimate, const HypothesisAnswers& answers) {
  Json json{{"trees", estimate.frequency.trees},
            {"frequency", estimate.frequency.mean},
            {"error", estimate.frequency.error},
            {"ess", estimate.frequency.ess},
            {"age", nullptr},
            {"date", nullptr}};
  if (!answers.scale) return json;
  json["age"] = json_of_times(estimate.age);
  json["age"].update(Json{{"error", estimate.mean_age.error}, {"ess", estimate.mean_age.ess}});
  if (answers.scale->has_dates())
    json["date"] = json_of_times(answers.scale->dates_of(estimate.age));
  return json;
}

Json json_of_asked_clade(const AskedClade& clade, const HypothesisAnswers& answers) {
  Json json{{"name", or_null(!clade.name.empty(), clade.name)}, {"taxa", clade.taxa}};
  json.update(json_of_estimate(clade.pooled, answers));
  json["groups"] = array_of(all_indices(answers.groups.size()), [&](Index group) {
    Json own = Json::object({{"name", answers.groups[group]}});
    own.update(json_of_estimate(clade.by_group[group], answers));
    return own;
  });
  json["intruders"] = array_of(clade.intruders, [](const auto& own) {
    return Json{{"taxon", own.first}, {"frequency", own.second}};
  });
  return json;
}

Json json_of_asked_tree(const AskedTree& tree, const std::vector<std::string>& names) {
  const TreeStanding& standing = tree.standing;
  return {{"name", tree.name},
          {"rooted", tree.rooted},
          {"frequency", standing.frequency},
          {"level", standing.level},
          {"level_error", tree.level_error},
          {"usually_rejected", standing.usually_rejected},
          {"ranked_by", standing.is_counted ? "counts" : "clades"},
          {"credible", standing.is_credible ? Json(*standing.is_credible) : Json()},
          {"clades", array_of(standing.clades, [&](const CladeStanding& clade) {
             return Json{{"taxa", pick(names, clade.taxa)},
                         {"frequency", clade.frequency},
                         {"rejected", clade.is_rejected()},
                         {"rival", or_null(!clade.rival.empty(), pick(names, clade.rival))},
                         {"rival_frequency", clade.rival_frequency}};
           })}};
}

}  // namespace

std::vector<NamedTable> tables(const HypothesisAnswers& answers) {
  std::vector<NamedTable> found;
  if (!answers.clades.empty()) found.push_back({"asked", asked_table(answers)});
  if (!answers.asked_trees.empty()) found.push_back({"tree_clades", given_tree_table(answers)});
  if (answers.topologies)
    found.push_back({"topologies", topology_table(answers, *answers.topologies)});
  return found;
}

std::string to_json(const HypothesisAnswers& answers, const Provenance& provenance) {
  Json json = measured_document(provenance, std::nullopt, answers.caveats);
  json["verdict"] = verdict(answers);
  json["trees"] = answers.trees.size();
  json["rooted"] = answers.rooted;
  json["groups"] = array_of(all_indices(answers.groups.size()), [&](Index group) {
    return Json{{"name", answers.groups[group]}, {"trees", answers.trees_of_group[group].size()}};
  });
  json["asked"] = array_of(
      answers.clades, [&](const AskedClade& clade) { return json_of_asked_clade(clade, answers); });
  json["asked_trees"] = array_of(answers.asked_trees, [&](const AskedTree& tree) {
    return json_of_asked_tree(tree, answers.trees.taxa().names());
  });
  if (!answers.topologies) return text_of(json);
  const RankedTopologies& ranked = *answers.topologies;
  json["distinct_topologies"] = ranked.shares.size();
  json["unrepeated"] = ranked.unrepeated;
  json["holding_95"] = ranked.holding_most;
  json["credible_set"] = or_null(ranked.credible > 0, ranked.credible);
  json["topologies"] = json_of_table(topology_table(answers, ranked));
  return text_of(json);
}

}  // namespace treeatlas
