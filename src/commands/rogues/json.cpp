#include "commands/rogues/rogues.hpp"
#include "present/json_parts.hpp"

namespace treeatlas {
namespace {

/// An object for each row.
Json json_of_rogue_rows(const Table& table) {
  Json rows = Json::array();
  for (const Table::Column& column : table.columns()) {
    const Json cells = json_of_column(column);
    for (std::size_t row = 0; row < cells.size(); ++row) rows[row][column.name] = cells[row];
  }
  return rows;
}

}  // namespace

std::string to_json(const RogueAnalysis& result, const Provenance& provenance) {
  const ConsensusWorth before = result.search.before;
  const ConsensusWorth after = result.search.after();
  Json json = document(provenance);
  json["verdict"] = verdict(result);
  json["score"] = name_of(result.options.score);
  json["rooted"] = result.options.rooted;
  json["searched"] = {{"trees", result.searched.size()}, {"taxa", result.searched[0].leaf_count()}};
  json["before"] = before.score;
  json["after"] = after.score;
  json["branches"] = {{"before", before.branches}, {"after", after.branches}};
  json["support"] = {{"before", before.support}, {"after", after.support}};
  for (const auto& [name, table] : tables(result)) json[name] = json_of_rogue_rows(table);
  json["consensus"] = json_of_newicks(cleaned_consensus(result)).front();
  return text_of(json);
}

}  // namespace treeatlas
