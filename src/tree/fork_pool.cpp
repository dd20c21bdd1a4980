#include "tree/fork_pool.hpp"

#include <algorithm>
#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <utility>

#include "tree/clade_prints.hpp"
#include "tree/hanging.hpp"
#include "tree/quartet_search.hpp"

namespace treeatlas {

void ForkPool::add(const Tree& tree) {
  // The root's children are then the top fork's two, and taxon 0.
  const Tree hung = with_root_as_taxon(rooted_at_taxon(tree, 0), 0);
  const std::vector<Index> sizes = clade_sizes(hung);
  std::vector<Fingerprint> prints = clade_prints(hung);
  prints.back() = prints.back() - Fingerprint::of_leaf(0);
  std::vector<QuartetGroups> groups;
  const std::size_t known = forks_.size();
  for (Index node = 0; node <= hung.root(); ++node) {
    if (sizes[node] == 1) continue;
    const Index right = node - (node == hung.root() ? 2 : 1);
    const Index left = right - (2 * sizes[right] - 1);
    Fingerprint fork = prints[left].as_member();
    fork += prints[right].as_member();
    if (!seen_.insert(fork).second) continue;
    forks_.push_back({prints[node], prints[left], sizes[node]});
    groups.push_back(node == hung.root() ? QuartetGroups{left, right, node - 1, kNone}
                                         : QuartetGroups{left, right, hung.root(), node});
  }
  const std::vector<QuartetCounts> counts =
      genes_->count(hung, std::move(groups), FourthTaxon::kFromSameGroup, *context_);
  for (std::size_t i = 0; i < counts.size(); ++i)
    forks_[known + i].score = (counts[i][0] + counts[i][1] + counts[i][2]) / 2;
  std::ranges::stable_sort(forks_, {}, &Fork::size);
}

ForkPool::Best ForkPool::best() const {
  struct Choice {
    double score = 0;
    const Fork* fork = nullptr;
    TaxonId taxon = kNone;
  };
  boost::unordered_flat_map<Fingerprint, Choice, Fingerprint::Hash> of_clade;
  for (TaxonId taxon = 1; taxon < forks_.back().size; ++taxon)
    of_clade[Fingerprint::of_leaf(taxon)] = {.taxon = taxon};
  for (const Fork& fork : forks_) {
    const double score =
        fork.score + of_clade.at(fork.left).score + of_clade.at(fork.clade - fork.left).score;
    Choice& choice = of_clade[fork.clade];
    if (choice.fork == nullptr || score > choice.score) choice = {score, &fork};
  }
  std::vector<Fingerprint> clades{forks_.back().clade};
  std::vector<Node> nodes(1);
  for (Index node = 0; node < nodes.size(); ++node) {
    const Choice& choice = of_clade.at(clades[node]);
    nodes[node].taxon = choice.taxon;
    if (choice.fork == nullptr) continue;
    clades.insert(clades.end(), {choice.fork->left, choice.fork->clade - choice.fork->left});
    nodes.insert(nodes.end(), 2, {node});
  }
  return {with_root_as_taxon(tree_from_parents(nodes, true), 0), of_clade.at(clades[0]).score};
}

}  // namespace treeatlas
