#include "naive/quartets.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <vector>

namespace treeatlas::naive {
namespace {

/// The number of edges between the leaves of each two of the `taxa`.
Matrix edges_between_taxa(const Tree& tree, const std::vector<TaxonId>& taxa) {
  std::vector<Index> leaves;
  for (const TaxonId taxon : taxa) {
    leaves.push_back(static_cast<Index>(std::ranges::find(tree.nodes(), taxon, &Node::taxon) -
                                        tree.nodes().begin()));
  }
  Matrix edges(taxa.size(), taxa.size());
  for (std::size_t i = 0; i < taxa.size(); ++i) {
    for (std::size_t j = 0; j < taxa.size(); ++j) {
      for (Index a = leaves[i], b = leaves[j]; a != b; ++edges(i, j)) {
        Index& lower = a < b ? a : b;
        lower = tree.nodes()[lower].parent;
      }
    }
  }
  return edges;
}

/// By the four-point condition: 0 for ab|cd, 1 for ac|bd, 2 for ad|bc, or -1 for a star.
int pairing_of_four(const Matrix& edges, Index a, Index b, Index c, Index d) {
  const std::array sums{edges(a, b) + edges(c, d), edges(a, c) + edges(b, d),
                        edges(a, d) + edges(b, c)};
  const auto* const least = std::ranges::min_element(sums);
  return std::ranges::count(sums, *least) > 1 ? -1 : static_cast<int>(least - sums.begin());
}

void add_agreement(const Tree& tree, const Tree& gene, QuartetAgreement& sum) {
  const Matrix ours = edges_between_taxa(tree, gene.taxa());
  const Matrix theirs = edges_between_taxa(gene, gene.taxa());
  for (Index a = 0; a < ours.rows(); ++a) {
    for (Index b = 0; b < a; ++b) {
      for (Index c = 0; c < b; ++c) {
        for (Index d = 0; d < c; ++d) {
          const int pairing = pairing_of_four(theirs, a, b, c, d);
          sum.resolved += pairing >= 0 ? 1 : 0;
          sum.agreeing += pairing >= 0 && pairing == pairing_of_four(ours, a, b, c, d) ? 1 : 0;
        }
      }
    }
  }
}

}  // namespace

void for_each_choice_of_tips(const Tree& tree, const std::function<void(const Tree&)>& visit) {
  std::map<TaxonId, std::vector<Index>> tips;
  for (Index i = 0; i <= tree.root(); ++i) {
    if (tree.nodes()[i].is_leaf()) tips[tree.nodes()[i].taxon].push_back(i);
  }
  std::size_t ways = 1;
  for (const auto& [taxon, own] : tips) ways *= own.size();
  for (std::size_t way = 0; way < ways; ++way) {
    std::vector<Node> nodes(tree.nodes().begin(), tree.nodes().end());
    for (Node& node : nodes) node.taxon = kNone;
    std::size_t rest = way;
    for (const auto& [taxon, own] : tips) {
      nodes[own[rest % own.size()]].taxon = taxon;
      rest /= own.size();
    }
    visit(Tree(std::move(nodes), tree.is_rooted()));
  }
}

QuartetAgreement quartet_agreement(const Tree& tree, const TreeSet& genes) {
  QuartetAgreement total;
  for (std::size_t i = 0; i < genes.size(); ++i) {
    QuartetAgreement own;
    double ways = 0;
    for_each_choice_of_tips(genes[i], [&](const Tree& choice) {
      add_agreement(tree, choice, own);
      ++ways;
    });
    total.agreeing += genes.info(i).weight * own.agreeing / ways;
    total.resolved += genes.info(i).weight * own.resolved / ways;
  }
  return total;
}

}  // namespace treeatlas::naive
