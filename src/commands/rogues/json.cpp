#include "commands/rogues/rogues.hpp"
#include "present/json_rows.hpp"

namespace treeatlas {

std::string to_json(const RogueAnalysis& result, const Provenance& provenance) {
  const ConsensusWorth before = result.search.before;
  const ConsensusWorth after = result.search.after();
  Json json = document(provenance);
  json["verdict"] = verdict(result);
  json["score"] = name_of(result.options.score);
  json["rooted"] = result.options.rooted;
  const bool has_taxa = result.has_searched_taxa();
  json["searched"] = {{"trees", result.searched.size()},
                      {"taxa", has_taxa ? result.searched[0].leaf_count() : 0},
                      {"sequences", result.sequences ? result.sequences->judged : 0}};
  json["before"] = before.score;
  json["after"] = after.score;
  json["branches"] = {{"before", or_null(has_taxa, before.branches)},
                      {"after", or_null(has_taxa, after.branches)}};
  json["support"] = {{"before", before.support}, {"after", after.support}};
  for (const auto& [name, table] : tables(result)) json[name] = json_of_table_rows(table);
  json["consensus"] = has_taxa ? json_of_newicks(cleaned_consensus(result)).front() : Json();
  return text_of(json);
}

}  // namespace treeatlas
