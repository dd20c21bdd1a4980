#include "genealogy/trial_trees.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>
#include <utility>

#include "genealogy/characters.hpp"
#include "genealogy/populations.hpp"
#include "genealogy/random_trees.hpp"
#include "tree/neighbour_joining.hpp"
#include "tree/rooting.hpp"

namespace treeatlas::trial {
namespace {

/// Brackets enclose clades, and each digit is a taxon.
Tree drawn(std::string_view brackets) {
  std::vector<Node> nodes;
  Index open = kNone;
  for (const char symbol : brackets) {
    if (symbol == '(') {
      nodes.push_back({.parent = std::exchange(open, static_cast<Index>(nodes.size()))});
    } else if (symbol == ')') {
      open = nodes[open].parent;
    } else {
      nodes.push_back({.parent = open, .taxon = static_cast<TaxonId>(symbol - '0')});
    }
  }
  return tree_from_parents(nodes, true);
}

Tree backbone() { return drawn("(0(1(2(3(((45)6)(7(89)))))))"); }

/// The nodes whose edges are those of the unrooted tree: all but the root and the first of its
/// children that is no leaf.
std::vector<Index> edges_of(const Tree& tree) {
  std::vector<Index> edges = all_indices(tree.root());
  edges.erase(std::ranges::find_if(edges, [&](Index node) {
    return tree.nodes()[node].parent == tree.root() && !tree.nodes()[node].is_leaf();
  }));
  return edges;
}

Index leaf_of(const Tree& tree, TaxonId taxon) {
  return static_cast<Index>(std::ranges::find(tree.nodes(), taxon, &Node::taxon) -
                            tree.nodes().begin());
}

Tree with_leaf(const Tree& tree, Index edge, TaxonId taxon) {
  std::vector<Node> nodes(tree.nodes().begin(), tree.nodes().end());
  // The joint takes the node's place, so that children keep their order.
  const Node below = nodes[edge];
  const auto moved = static_cast<Index>(nodes.size());
  for (Node& node : nodes) {
    if (node.parent == edge) node.parent = moved;
  }
  nodes[edge].taxon = kNone;
  nodes.push_back({.parent = edge, .taxon = below.taxon});
  nodes.push_back({.parent = edge, .taxon = taxon});
  return tree_from_parents(nodes, true);
}

Tree with_sister(const Tree& tree, TaxonId of, TaxonId taxon) {
  return with_leaf(tree, leaf_of(tree, of), taxon);
}

Tree rooted_on_first(const Tree& tree) { return root_above(tree, leaf_of(tree, 0)); }

/// The nodes of the unrooted tree on the way from the edge above `a` to that above `b`.
double nodes_between(const Tree& tree, Index a, Index b) {
  const Index upper = std::max(a, b);
  double steps = 0;
  for (; a != b; ++steps) {
    Index& lower = a < b ? a : b;
    lower = tree.nodes()[lower].parent;
  }
  return steps - (a == upper ? 0 : 1) - (a == tree.root() ? 1 : 0);
}

/// A topology of the Yule model.
Tree yule_tree(std::size_t leaves, RandomStream& random) {
  std::vector<Index> tops = all_indices(leaves);
  std::vector<Node> nodes;
  nodes.reserve(2 * leaves);
  for (const Index taxon : tops) nodes.push_back({.taxon = taxon});
  for (const Merge& merge : random_merges(leaves, random)) {
    const auto joint = static_cast<Index>(nodes.size());
    nodes.emplace_back();
    nodes[tops[merge.first]].parent = joint;
    nodes[std::exchange(tops[merge.second], joint)].parent = joint;
  }
  return tree_from_parents(nodes, true);
}

Tree with_swaps(const Tree& tree, std::size_t swaps, RandomStream& random) {
  std::vector<TaxonId> names = all_indices(tree.leaf_count());
  for (std::size_t swap = 0; swap < swaps; ++swap) {
    const std::vector<Index> pair = random.sample(names.size(), 2);
    std::swap(names[pair[0]], names[pair[1]]);
  }
  return relabelled(tree, names);
}

/// With this chance, each site takes a uniform choice of the `states`, which are two or four.
void redraw(std::string& sites, double chance, unsigned states, RandomStream& random) {
  // A site takes 16 random bits: 14 to decide, and 2 for the state.
  const auto below = static_cast<std::uint64_t>(std::lround(chance * 0x1p14)) << 2U;
  std::uint64_t bits = 0;
  for (std::size_t site = 0; site < sites.size(); ++site) {
    bits = site % 4 == 0 ? random() : bits >> 16U;
    const std::array choices{sites[site], static_cast<char>('0' + (bits & (states - 1)))};
    sites[site] = choices[(bits & 0xffffU) < below ? 1 : 0];
  }
}

/// Under the symmetric model, with from 0 to 1 expected changes a site on each edge, uniformly.
std::vector<std::string> evolve(const Tree& tree, std::size_t sites, unsigned states,
                                RandomStream& random) {
  std::vector<std::string> at_node(tree.nodes().size());
  std::vector<std::string> at_leaf(tree.leaf_count());
  at_node.back().resize(sites);
  redraw(at_node.back(), 1, states, random);
  for (Index i = tree.root(); i-- > 0;) {
    const Node& node = tree.nodes()[i];
    std::string& sequence = node.is_leaf() ? at_leaf[node.taxon] : at_node[i];
    sequence = at_node[node.parent];
    redraw(sequence, -std::expm1(-random.uniform() * states / (states - 1)), states, random);
  }
  return at_leaf;
}

Tree estimate(const std::vector<std::string>& sequences, const Context& context) {
  return rooted_on_first(
      neighbour_joining(Characters(sequences).distances(all_indices(sequences.size()),
                                                        Substitution::kProportion, context),
                        context));
}

}  // namespace

Tree caterpillar(std::size_t leaves) {
  Tree tree = drawn("(01)");
  for (TaxonId taxon = 2; taxon < leaves; ++taxon) tree = with_sister(tree, taxon - 1, taxon);
  return tree;
}

Tree random_tree(std::size_t leaves, RandomStream& random) {
  return uniform_tree(leaves, false, random).with_rooting(true);
}

Tree labelled_shape(std::size_t shape, RandomStream& random) {
  constexpr std::array<std::string_view, kShapes> kDrawings{
      "(01(2(3(4(5(67))))))", "(01(2(3((45)(67)))))", "(01(2((34)(5(67)))))",
      "(01((23)((45)(67))))"};
  std::vector<TaxonId> names = all_indices(8);
  random.shuffle(std::span(names));
  return relabelled(drawn(kDrawings.at(shape)), names);
}

Placements leaf_placements() {
  const Tree tree = backbone();
  const std::vector<Index> edges = edges_of(tree);
  Placements placements{.move_lengths = Matrix(edges.size(), edges.size())};
  for (std::size_t i = 0; i < edges.size(); ++i) {
    placements.trees.push_back(with_leaf(tree, edges[i], 10));
    for (std::size_t j = 0; j < edges.size(); ++j)
      placements.move_lengths(i, j) = nodes_between(tree, edges[i], edges[j]);
  }
  return placements;
}

std::vector<LeafOrCherry> leaf_or_cherry_moves() {
  constexpr TaxonId kLeaf = 10;
  constexpr TaxonId kCherry = 11;
  const auto completed = [](const Tree& tree) { return with_sister(tree, kCherry, kCherry + 1); };
  const Tree tree = backbone();
  std::vector<LeafOrCherry> moves;
  for (const Index from : edges_of(tree)) {
    const Tree leaf_stays = with_leaf(tree, from, kLeaf);
    const Tree cherry_stays = with_leaf(tree, from, kCherry);
    for (const Index to : edges_of(leaf_stays)) {
      moves.push_back({completed(with_sister(leaf_stays, kLeaf, kCherry)),
                       completed(with_leaf(cherry_stays, to, kLeaf)),
                       completed(with_leaf(leaf_stays, to, kCherry))});
    }
  }
  return moves;
}

std::vector<Tree> planted_group(Planting planting, std::size_t k, std::size_t leaves,
                                std::size_t count, RandomStream& random) {
  const Tree source = planting == Planting::kSkeleton
                          ? rooted_on_first(uniform_tree(k, false, random))
                          : yule_tree(leaves, random);
  std::vector<Tree> group;
  while (group.size() < count) {
    if (planting == Planting::kSkeleton)
      group.push_back(with_random_leaves(source, leaves, random));
    if (planting == Planting::kSwaps) group.push_back(with_swaps(source, k, random));
    if (planting == Planting::kSpr)
      group.push_back(random_spr(source, random, k, SprChoice::kCutFirst));
  }
  return group;
}

std::array<Tree, 3> truth_and_estimates(Damage damage, std::size_t leaves, RandomStream& random,
                                        const Context& context) {
  const Tree truth = yule_tree(leaves, random);
  const bool miscoding = damage == Damage::kMiscoding;
  std::vector<std::string> sequences =
      miscoding ? evolve(truth, 2000, 2, random) : evolve(truth, 1400, 4, random);
  // A redrawn binary state is wrong half the time.
  const auto miscode = [&](double first, double second) {
    for (std::string& sites : sequences)
      redraw(sites, 1 - (1 - 2 * first) * (1 - 2 * second), 2, random);
  };
  if (miscoding) miscode(0.02, 0.04);
  const Tree better = estimate(sequences, context);
  if (miscoding) {
    miscode(0.06, 0.08);
  } else {
    for (std::string& sites : sequences) sites.resize(1000);
  }
  return {rooted_on_first(truth), better, estimate(sequences, context)};
}

Tree with_unit_lengths(const Tree& tree) {
  std::vector<Node> nodes(tree.nodes().begin(), tree.nodes().end());
  for (Node& node : nodes)
    node.length = node.parent == tree.root() && tree.root_degree() == 2 ? 0.5 : 1;
  return {std::move(nodes), tree.is_rooted()};
}

}  // namespace treeatlas::trial
