#include "support/trees.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <memory>

#include "space/drivers.hpp"

namespace treeatlas::test {
namespace {

/// Adds a leaf to a node, or to a new node on the edge above it.
void attach(std::vector<Node>& nodes, Index where, bool on_edge, TaxonId taxon) {
  if (on_edge) {
    nodes.push_back({.parent = nodes[where].parent});
    where = nodes[where].parent = static_cast<Index>(nodes.size() - 1);
  }
  nodes.push_back({.parent = where, .taxon = taxon});
}

Tree with_random_lengths(std::vector<Node> nodes, RandomStream& random) {
  for (Node& node : nodes) node.length = random.uniform();
  return tree_from_parents(nodes, true);
}

Tree without_some_leaves(const Tree& tree, double chance, RandomStream& random) {
  std::vector<Node> nodes(tree.nodes().begin(), tree.nodes().end());
  for (Node& node : std::span(nodes).subspan(1)) {
    if (random.uniform() < chance) node.taxon = kNone;
  }
  return {nodes, true};
}

}  // namespace

TreeSet fixture(const std::vector<std::string>& names, const ReadOptions& options,
                const Context& context) {
  std::vector<std::string> paths;
  paths.reserve(names.size());
  for (const std::string& name : names) paths.push_back(TREEATLAS_SOURCE_DIR "/tests/data/" + name);
  return read_trees(paths, options, context);
}

std::optional<std::string> public_data(std::string_view name) {
  const std::string path = fmt::format("{}/../shared/data/{}", TREEATLAS_SOURCE_DIR, name);
  return std::filesystem::exists(path) ? std::optional(path) : std::nullopt;
}

TreeSet empty_set(std::size_t taxa) {
  auto names = std::make_shared<Taxa>();
  for (std::size_t i = 0; i < taxa; ++i) names->intern(fmt::format("t{}", i));
  return TreeSet(names);
}

TreeSet all_rooted_trees(std::size_t leaves) {
  std::vector<std::vector<Node>> shapes{{{.taxon = 0}}};
  for (TaxonId taxon = 1; taxon < leaves; ++taxon) {
    std::vector<std::vector<Node>> grown;
    for (const std::vector<Node>& nodes : shapes) {
      for (Index where = 0; where < nodes.size(); ++where) {
        attach(grown.emplace_back(nodes), where, true, taxon);
        if (!nodes[where].is_leaf()) attach(grown.emplace_back(nodes), where, false, taxon);
      }
    }
    shapes = grown;
  }
  RandomStream random(leaves, 0);
  TreeSet trees = empty_set(leaves);
  for (const std::vector<Node>& nodes : shapes) trees.add(with_random_lengths(nodes, random));
  return trees;
}

Tree random_tree(std::size_t leaves, RandomStream& random, Shape shape) {
  std::vector<Node> nodes{{.taxon = 0}};
  for (TaxonId taxon = 1; taxon < leaves; ++taxon) {
    auto where = static_cast<Index>(random.below(nodes.size()));
    const bool joins_node = taxon > 1 && random.uniform() < shape.polytomy;
    if (joins_node && nodes[where].is_leaf()) where = nodes[where].parent;
    attach(nodes, where, !joins_node, taxon);
  }
  return without_some_leaves(with_random_lengths(nodes, random), shape.missing, random);
}

TreeSet random_trees(std::size_t count, std::size_t leaves, std::uint64_t seed, Shape shape) {
  RandomStream random(seed, 0);
  TreeSet trees = empty_set(leaves);
  while (trees.size() < count) trees.add(random_tree(leaves, random, shape));
  return trees;
}

TreeSet similar_trees(std::size_t count, std::size_t leaves, std::size_t swaps, std::uint64_t seed,
                      Shape shape) {
  RandomStream random(seed, 0);
  const Tree centre = random_tree(leaves, random, {.polytomy = shape.polytomy});
  TreeSet trees = empty_set(leaves);
  while (trees.size() < count) {
    std::vector<TaxonId> renamed = all_indices(leaves);
    for (std::size_t i = random.below(swaps + 1); i > 0; --i) {
      const std::size_t first = random.below(leaves);
      std::swap(renamed[first], renamed[random.below(leaves)]);
    }
    const Tree moved = relabelled(centre, renamed);
    const std::vector<Node> nodes(moved.nodes().begin(), moved.nodes().end());
    trees.add(without_some_leaves(with_random_lengths(nodes, random), shape.missing, random));
  }
  return trees;
}

TreeSet joined(const std::vector<TreeSet>& parts) {
  TreeSet trees = parts.front().empty_copy();
  for (const TreeSet& part : parts) {
    for (const Tree& tree : part.trees()) trees.add(tree);
  }
  return trees;
}

TreeSet transformed(const TreeSet& trees, const std::function<Tree(const Tree&)>& change) {
  TreeSet changed = trees.empty_copy();
  for (const Tree& tree : trees.trees()) changed.add(change(tree));
  return changed;
}

Tree with_children_shuffled(const Tree& tree, RandomStream& random) {
  std::vector<Index> place = all_indices(tree.nodes().size());
  random.shuffle(std::span(place));
  std::vector<Node> nodes(place.size());
  for (std::size_t i = 0; i < place.size(); ++i) {
    Node& node = nodes[place[i]] = tree.nodes()[i];
    if (node.parent != kNone) node.parent = place[node.parent];
  }
  return tree_from_parents(nodes, tree.is_rooted());
}

std::string ladders(std::size_t leaves) {
  std::string text;
  for (std::size_t shift = 0; shift < 2; ++shift) {
    text += std::string(leaves - 1, '(') + fmt::format("t{}:1", shift + 1);
    for (std::size_t i = 1; i < leaves; ++i)
      text += fmt::format(",t{}:1):1", (i + shift) % leaves + 1);
    text += ";\n";
  }
  return text;
}

std::vector<double> distances(const TreeSet& trees, std::string_view metric,
                              const MetricOptions& options, const Context& context) {
  const DistanceMatrix matrix = all_pairs(*measure(trees, metric, options, context), context);
  return {matrix.condensed().begin(), matrix.condensed().end()};
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace treeatlas::test
