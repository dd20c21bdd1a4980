#include "commands/rogues/rogues.hpp"

#include <fmt/core.h>

#include <utility>

#include "load/tree_kind.hpp"
#include "structure/rogue_scope.hpp"
#include "tree/rooting.hpp"
#include "tree/sample.hpp"
#include "treeatlas/analysis/input.hpp"

namespace treeatlas {
namespace {

InputError nothing_to_score(const TreeSet& trees, bool rooted) {
  const int least = rooted ? 3 : 4;
  return InputError(
      trees.all_have_same_taxa()
          ? fmt::format("the trees have no inner branch for a rogue to break; use trees of {} "
                        "taxa or more",
                        least)
          : fmt::format("too few of the trees share {} taxa for a consensus to be scored; choose "
                        "trees that overlap more",
                        least));
}

}  // namespace

RogueAnalysis analyse_rogues(const TreeSet& trees, const RogueOptions& options,
                             const Context& context) {
  using enum RogueOptions::Sought;
  for (std::size_t i = 0; i < trees.size() && options.rooted; ++i) {
    if (trees[i].is_rooted()) continue;
    throw trees.error(i,
                      "is unrooted, so it has no clades; root the trees with --outgroup TAXON, or "
                      "leave out --rooted");
  }
  const TreeSet analysed = as_analysed(trees);
  const RogueOptions::Sought sought =
      options.sought.value_or(kind_of_trees(trees).are_known_replicates() ? kTaxa : kBoth);
  RogueAnalysis result{
      .options = options,
      .trees = trees,
      .searched = sought == kSequences ? trees.empty_copy() : rogue_scope(analysed, options.rooted),
      .places = {.consensus = trees[0]}};
  if (sought != kTaxa) result.sequences = find_suspect_sequences(analysed, context);
  if (result.has_searched_taxa()) {
    result.search = search_rogues(
        result.searched,
        {.score = options.score, .rooted = options.rooted, .wants_consensus = true}, context);
  }
  if (result.search.consensus) {
    result.places =
        place_rogues(result.searched, result.search.dropped(), *result.search.consensus, context);
  } else if (!result.sequences || result.sequences->judged == 0) {
    if (sought != kSequences) throw nothing_to_score(trees, options.rooted);
    throw InputError(
        fmt::format("no sequence can be judged, since that takes a taxon in {} trees of six taxa, "
                    "or of four with lengths that are not times; give more trees",
                    kFewestTreesToJudge));
  }
  return result;
}

TreeSet cleaned_trees(const RogueAnalysis& result) {
  return without_taxa(without_sequences(result.trees, result.suspects()), result.search.dropped());
}

TreeSet cleaned_consensus(const RogueAnalysis& result) {
  TreeSet one = result.trees.empty_copy();
  one.add(result.places.consensus, {.name = "consensus"});
  const std::vector<std::string>& given = result.options.outgroup;
  return with_outgroup_at_base(one, given.empty() ? shared_outgroup(result.trees) : given);
}

std::string_view name_of(RogueScore score) { return score == RogueScore::kSpic ? "spic" : "rbic"; }

std::vector<std::string> consensus_clade_names(const RogueAnalysis& result) {
  const std::span<const Node> nodes = result.places.consensus.nodes();
  const std::vector<Index> sizes = clade_sizes(result.places.consensus);
  const Taxa& taxa = result.trees.taxa();
  std::vector<TaxonId> first(nodes.size(), kNone);
  std::vector<std::string> names;
  TaxonId last = kNone;
  for (Index node = 0; node < nodes.size(); ++node) {
    if (nodes[node].is_leaf()) {
      last = first[node] = nodes[node].taxon;
      names.push_back(taxa.name(last));
    } else if (sizes[node] == 2) {
      names.push_back(fmt::format("{} and {}", taxa.name(first[node]), taxa.name(last)));
    } else {
      names.push_back(
          fmt::format("{} to {} ({} taxa)", taxa.name(first[node]), taxa.name(last), sizes[node]));
    }
    const Index parent = nodes[node].parent;
    if (parent != kNone && first[parent] == kNone) first[parent] = first[node];
  }
  return names;
}

}  // namespace treeatlas
