#include "treeatlas/analysis/chains.hpp"

#include "treeatlas/tree/rooting.hpp"

namespace treeatlas {

Chains load_chains(const TreeInput& input, const Context& context) {
  TreeInput whole = input;
  whole.read.keep_burnin = true;
  // Early trees need not have the outgroup as a clade, so the two parts are rooted apart.
  const bool roots_later = !input.outgroup.empty() && !input.collapse_support;
  if (roots_later) whole.outgroup.clear();
  const TreeSet trees = load_trees(whole, context);
  Chains chains{trees.empty_copy(), trees.empty_copy()};
  std::vector<std::size_t> seen(trees.runs().size());
  for (std::size_t tree = 0; tree < trees.size(); ++tree) {
    const Index run = trees.info(tree).run;
    const bool is_early = seen[run]++ < trees.runs()[run].burnin / input.read.thin;
    (is_early ? chains.burnin : chains.kept)
        .add(roots_later && is_early ? trees[tree].with_rooting(false) : trees[tree],
             trees.info(tree));
  }
  if (!roots_later) return chains;
  return {root_on_outgroup(chains.kept, input.outgroup),
          with_outgroup_at_base(chains.burnin, input.outgroup)};
}

}  // namespace treeatlas
