#include "commands/explore/page_conflicts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "commands/explore/rivals.hpp"
#include "present/json_parts.hpp"
#include "structure/arrangement_trees.hpp"
#include "structure/association_words.hpp"
#include "structure/conflict_words.hpp"

namespace treeatlas {
namespace {

/// An axis is not named for a conflict that explains less of it, since it then shows other things.
constexpr double kLeastExplainedOfAxis = 0.2;

/// A digit for each tree, which is its `Rivals::of_tree`.
std::string rival_of_each_tree(const Conflict& conflict, const Rivals& rivals,
                               std::span<const Index> trees) {
  std::string digits;
  for (const Index tree : trees) digits += static_cast<char>('0' + rivals.of_tree(conflict, tree));
  return digits;
}

Json conflict_for_page(const Exploration& result, Index rank, std::span<const Index> shown) {
  const Conflicts& found = result.conflicts;
  const Conflict& conflict = found.conflicts[rank];
  const Rivals rivals = rivals_to_show(conflict);
  std::vector<std::string> numbers;
  numbers.reserve(conflict.parts.size());
  for (std::size_t i = 0; i < conflict.parts.size(); ++i) numbers.push_back(std::to_string(i));
  const auto json_of_rival = [&](const Arrangement& rival) {
    return Json{{"newick", newick_of_shape(arrangement_tree(conflict, rival), numbers)},
                {"frequency", rival.frequency}};
  };
  std::vector<std::string> associations;
  for (const ConflictAssociation& each : result.associations) {
    if (each.conflict == rank)
      associations.push_back(describe_association(result.trees, found, each));
  }
  return {{"title", conflict_title(found, rank)},
          {"finding", describe_conflict(found, rank)},
          {"associations", associations},
          {"share", conflict.share},
          {"node", conflict.node},
          {"parts", array_of(conflict.parts, &ConflictPart::name)},
          {"baseSize", conflict.parts.back().size},
          {"mover", or_null(conflict.mover != kNone, conflict.mover)},
          {"rivals", array_of(rivals.shown, json_of_rival)},
          {"areWhole", rivals.are_whole},
          {"rivalOf", rival_of_each_tree(conflict, rivals, shown)}};
}

/// The conflict that explains most of one of the two axes that are shown at first, or the largest.
Index conflict_of_opening_view(const Exploration& result) {
  AxisConflict best{0, 0};
  for (std::size_t axis = 0; axis < std::min<std::size_t>(2, result.axes.size()); ++axis) {
    if (result.axes[axis].r_squared > best.r_squared) best = result.axes[axis];
  }
  return best.conflict;
}

}  // namespace

std::vector<std::string> axis_meanings(const Exploration& result) {
  std::vector<std::string> meanings;
  meanings.reserve(result.axes.size());
  for (const auto& [conflict, r_squared] : result.axes) {
    meanings.push_back(
        r_squared >= kLeastExplainedOfAxis
            ? fmt::format("{} (R² {:.2f})", conflict_title(result.conflicts, conflict), r_squared)
            : "");
  }
  return meanings;
}

AtlasAddition conflicts_for_page(const Exploration& result, std::span<const Index> shown) {
  const Conflicts& found = result.conflicts;
  const auto json_of_node = [](const AgreedNode& node) {
    return Json{{"first", node.first},
                {"size", node.size},
                {"frequency", node.frequency},
                {"name", node.name}};
  };
  const Json json{
      {"nodes", array_of(found.nodes, json_of_node)},
      {"taxa", found.short_names},
      {"conflicts", array_of(all_indices(found.conflicts.size()),
                             [&](Index rank) { return conflict_for_page(result, rank, shown); })},
      {"hasClusters", result.structure.has_clusters()},
      {"opening", conflict_of_opening_view(result)},
      {"details", details(result)}};
  std::string script;
  for (const std::string_view name : {"agreed_tree", "page"})
    script += embedded_file(fmt::format("src/commands/explore/{}.js", name));
  return {embedded_file("src/commands/explore/page.html"), std::move(script), text_of(json)};
}

}  // namespace treeatlas
