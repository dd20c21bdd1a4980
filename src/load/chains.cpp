#include "treeatlas/load/chains.hpp"

namespace treeatlas {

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
  // Early trees often lack the outgroup as a clade, which is no news.
  if (chains.burnin.size() > 0)
    chains.burnin = prepare_input(chains.burnin, input, context.quiet()).collect();
  chains.burnin.set_sample(*chains.kept.sample());
  return chains;
}

}  // namespace treeatlas
