#include <utility>

#include "commands/support/support.hpp"
#include "present/json_parts.hpp"
#include "structure/short_names.hpp"

namespace treeatlas {
namespace {

Json json_of_scored_taxa(const BranchSupports& result, std::span<const TaxonId> taxa) {
  return pick(result.reference.tree.taxa().names(), taxa);
}

Json json_of_rivals(const BranchSupports& result, Index number,
                    const std::vector<std::string>& tree_names) {
  const ScoredBranch& branch = result.branches[number];
  Json rivals = Json::array();
  for (std::size_t i = 1; i < 3 && branch.around; ++i) {
    const Quadripartition& around = *branch.around;
    Json& rival = rivals.emplace_back();
    rival["name"] = arrangement_name(branch, i);
    rival["taxa"] = json_of_scored_taxa(result, taxa_joined(result, around, i));
    rival["concordance"] = around.concordance[i];
    rival["trees"] = pick(tree_names, result.tallies.trees_taking(around.stances[i], number));
  }
  return rivals;
}

Json json_of_scored_branch(const BranchSupports& result, Index number,
                           const std::vector<std::string>& tree_names) {
  const ScoredBranch& branch = result.branches[number];
  const Quadripartition around = branch.around.value_or(Quadripartition{});
  const std::vector<TaxonId>& conflict = result.tallies.branches[number].conflict;
  Json json;
  json["branch"] = number + 1;
  json["name"] = branch.name;
  json["taxa"] = json_of_scored_taxa(result, result.shape.taxa_of(branch.clade));
  json["standing"] = kStandingNames[std::to_underlying(branch.standing)];
  json["informative"] = branch.informative;
  json["frequency"] = branch.frequency;
  json["transfer"] = branch.transfer;
  json["internode_certainty"] = branch.internode_certainty;
  json["conflict"] =
      or_null(!conflict.empty(), Json{{"taxa", json_of_scored_taxa(result, conflict)},
                                      {"frequency", branch.conflict_frequency}});
  json["decisive"] = or_null(branch.around.has_value(), around.decisive);
  json["concordance"] = around.concordance[0];
  json["rivals"] = json_of_rivals(result, number, tree_names);
  json["other"] = around.other;
  json["unresolved"] = around.unresolved;
  json["quartets"] = around.quartets;
  json["local_posterior"] = branch.genes.local_posterior;
  json["coalescent_length"] = branch.genes.coalescent_length;
  json["p_polytomy"] = branch.genes.p_polytomy;
  json["p_unequal"] = branch.genes.p_unequal;
  json["p_unequal_quartets"] = branch.genes.p_unequal_quartets;
  json["unequal"] = branch.genes.is_unequal;
  json["linked_run"] = branch.genes.linked_run;
  return json;
}

Json json_of_gene_association(const ConflictAssociation& found) {
  return {{"branch", found.conflict + 1},
          {"arrangement", kArrangementNames[found.split]},
          {"column", or_null(!found.column.empty(), found.column)},
          {"level", or_null(!found.level.empty(), found.level)},
          {"low", found.low},
          {"high", found.high},
          {"trees", found.trees},
          {"inside", found.inside},
          {"outside", found.outside},
          {"p_value", found.p_value}};
}

}  // namespace

std::string to_json(const BranchSupports& result, const Provenance& provenance) {
  Json json = document(provenance);
  json["verdict"] = verdict(result);
  json["caveats"] = caveats_of(result);
  json["kind"] = kTreeKindNames[std::to_underlying(result.kind.kind)];
  json["tree_count"] = result.trees.size();
  json["linked"] = result.is_linked;
  json["reference"] =
      json_of_newicks(annotated_reference(result, leading_measures(result.kind.kind), false))
          .front();
  json["only_in_reference"] = result.reference.only_in_reference;
  json["only_in_trees"] = result.reference.only_in_trees;
  const std::vector<std::string> names = distinct_tree_names(result.trees.names(), result.genes);
  json["branches"] = array_of(all_indices(result.branches.size()), [&](Index number) {
    return json_of_scored_branch(result, number, names);
  });
  json["associations"] = array_of(result.associations, json_of_gene_association);
  json["genes"] = json_of_table(result.genes);
  return text_of(json);
}

}  // namespace treeatlas
