#include "treeatlas/analysis/input.hpp"

#include "load/taxon_choice.hpp"
#include "tree/sample.hpp"

namespace treeatlas {
namespace {

/// The `burnin`, on the same taxa and as the same kind of sample as the trees that are `kept`.
TreeSet prepared_like(const TreeSet& kept, const TreeSet& burnin, TreeInput input,
                      const Context& context) {
  TreeSet result = kept.empty_copy();
  if (burnin.size() > 0) {
    input.keep_taxa = without_files({input.drop_taxa, input.keep_taxa}, kept).keep;
    input.drop_taxa.clear();
    input.drop_trees.clear();
    // Early trees often lack the outgroup as a clade, which is no news.
    const TreeSet early = prepare_input(burnin, input, context.quiet()).collect();
    for (std::size_t i = 0; i < early.size(); ++i) result.add(early[i], early.info(i));
  }
  result.set_sample(sample_of(kept));
  return result;
}

}  // namespace

Chains load_chains(const TreeInput& input, const Context& context) {
  TreeInput whole = input;
  whole.read.keep_burnin = true;
  const TreeSet trees = read_input(whole, SIZE_MAX, context).collect();
  Chains chains{trees.empty_copy(), trees.empty_copy()};
  std::vector<std::size_t> seen(trees.runs().size());
  for (std::size_t tree = 0; tree < trees.size(); ++tree) {
    const Index run = trees.info(tree).run;
    const bool is_early = seen[run]++ < trees.runs()[run].burnin / input.read.thin;
    (is_early ? chains.burnin : chains.kept).add(trees[tree], trees.info(tree));
  }
  chains.kept = prepare_input(chains.kept, input, context).collect();
  chains.burnin = prepared_like(chains.kept, chains.burnin, input, context);
  return chains;
}

}  // namespace treeatlas
