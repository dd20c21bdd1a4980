// The verdict, tables, JSON, figure and page of `classify`.

#include <fmt/format.h>

#include "points/held_out.hpp"
#include "points/sample_plan.hpp"
#include "present/figure_parts.hpp"
#include "present/json_steps.hpp"
#include "present/page.hpp"
#include "present/verdict.hpp"
#include "treeatlas/analysis/classify.hpp"
#include "treeatlas/structure/contrast.hpp"

namespace treeatlas {
namespace {

std::string on_sample(const Classification& result) {
  if (!result.sampling) return {};
  const std::string why = why_sampled(*result.sampling);
  const std::size_t trees = result.cohort.trees.size();
  if (result.voters == trees && result.shortlist == 0)
    return why + " the distances were streamed. Every tree may be a neighbour, as without that.";
  return fmt::format(
      "{} each tree's neighbours are sought among {}{} trees. The accuracy is of that vote, on "
      "every tree (standard error {:.2g} points); --exact may raise it.",
      why,
      result.shortlist > 0
          ? fmt::format("its {} nearest under {}, of ", result.shortlist, result.guide)
          : "",
      result.voters == trees ? fmt::format("all {}", trees)
                             : fmt::format("{} of the {}", result.voters, trees),
      100 * result.accuracy_error);
}

Table confusion_table(const Classification& result) {
  const std::vector<std::string>& names = result.cohort.group_names;
  Table table;
  table.add("true\\predicted", names);
  for (std::size_t col = 0; col < names.size(); ++col)
    table.add(names[col], names.size(),
              [&](std::size_t row) { return result.confusion(row, col); });
  return table;
}

Table held_out_table(const Classification& result) {
  Table table;
  table.add("tree", result.cohort.trees.names());
  table.add("group", pick(result.cohort.group_names, result.cohort.groups));
  add_votes(table, result.cohort, result.held_out);
  if (result.options.draw) add_places(table, result.view.trees);
  return table;
}

Table prediction_table(const Classification& result) {
  Table table;
  table.add("tree", result.new_names);
  add_votes(table, result.cohort, result.predictions);
  if (!result.view.extras.empty()) add_places(table, result.view.extras);
  return table;
}

}  // namespace

std::vector<std::string> verdict(const Classification& result) {
  const std::string& unit = result.cohort.options.unit;
  std::vector<std::string> lines{
      fmt::format("{} in {} groups, each named by its {} under {}, in {} folds{}.",
                  counted(result.cohort.trees.size(), "tree"), result.cohort.group_names.size(),
                  counted(result.options.voting.neighbours, "nearest neighbour"),
                  result.options.metric.name, result.folds,
                  unit.empty() ? "" : " that never split a " + unit),
      fmt::format("Held-out trees are named rightly {} of the time ({} on average over the "
                  "groups); always naming the largest group gives {}.",
                  percent(result.accuracy), percent(result.balanced_accuracy),
                  percent(result.baseline))};
  lines.push_back(on_chance(result.accuracy, result.baseline, result.units, "trees"));
  if (const std::string chains = on_effective_sizes(result.chains, result.cohort.group_names);
      !chains.empty())
    lines.push_back(chains + " They are held out in blocks, and only a block's middle votes.");
  if (result.sampling)
    lines.insert(lines.end(), {on_sample(result), on_placing(*result.sampling, false)});
  return verdict_of(std::move(lines), result.caveats);
}

std::vector<NamedTable> tables(const Classification& result) {
  return {{"confusion", confusion_table(result)},
          {"trees", held_out_table(result)},
          {"predictions", prediction_table(result)}};
}

std::string to_json(const Classification& result, const Provenance& provenance) {
  Json json = measured_document(provenance, result.options.metric, result.caveats);
  json["verdict"] = verdict(result);
  add_cohort(json, result.cohort);
  json["k"] = result.options.voting.neighbours;
  json["weighted"] = result.options.voting.weighted;
  json["folds"] = result.folds;
  json["accuracy"] = result.accuracy;
  json["balanced_accuracy"] = result.balanced_accuracy;
  json["baseline"] = result.baseline;
  json["groups"] = result.cohort.group_names;
  json["confusion"] = json_of_rows(result.confusion);
  json["held_out"] = json_of_table(held_out_table(result));
  json["predictions"] = json_of_table(prediction_table(result));
  json["sample"] = json_of_sampling(result.sampling, result.view.map ? &*result.view.map : nullptr);
  if (result.sampling) {
    json["sample"]["voters"] = result.voters;
    json["sample"]["shortlist"] = or_null(result.shortlist > 0, result.shortlist);
    json["sample"]["shortlist_by"] = or_null(result.shortlist > 0, result.guide);
    json["sample"]["accuracy_error"] = result.accuracy_error;
  }
  if (result.options.draw) {
    json["view"] = json_of_view(result.view);
    json["view"]["regions"] = json_of_rows(result.regions);
  }
  return text_of(json);
}

std::vector<Figure> figures(const Classification& result) {
  const TreeSet& trees = result.cohort.trees;
  Figure figure = group_map(
      result.view, result.cohort,
      result.sampling ? trees_to_show(trees, result.sampling->points) : all_indices(trees.size()));
  if (!result.view.extras.empty()) {
    Series fresh{.name = "new trees", .kind = Kind::kCrosses, .labels = result.new_names};
    for (const auto& [x, y] : result.view.extras) fresh.add(x, y);
    fresh.sizes.assign(fresh.x.size(), 9);
    figure.series.push_back(std::move(fresh));
  }
  if (result.regions.rows() > 0) {
    figure.caption +=
        " Shading shows what the nearest trees in this picture would vote, which is the vote under "
        "the projective "
        "distance; with one neighbour it is the Voronoi diagram.";
  }
  return {std::move(figure)};
}

std::string to_html(const Classification& result, const Provenance& provenance) {
  return to_html({"Do the trees tell these groups apart?",
                  verdict(result),
                  to_json(result, provenance),
                  {},
                  packed(figures(result))},
                 embedded_file("src/commands/classify/page.html"),
                 embedded_file("src/commands/classify/page.js"));
}

}  // namespace treeatlas
