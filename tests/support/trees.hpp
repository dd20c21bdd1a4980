#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "treeatlas/base/random.hpp"
#include "treeatlas/io/read_trees.hpp"
#include "treeatlas/metrics/registry.hpp"

namespace treeatlas::test {

/// Reads files of tests/data.
TreeSet fixture(const std::vector<std::string>& names, const ReadOptions& options = {},
                const Context& context = default_context());
/// The path of a public data file, if the folder that holds them is beside the checkout.
std::optional<std::string> public_data(std::string_view name);

/// No trees, on the taxa t0, t1...
TreeSet empty_set(std::size_t taxa);
/// Every rooted tree on so many leaves, polytomies included, with seeded lengths.
TreeSet all_rooted_trees(std::size_t leaves);

struct Shape {
  /// The chance that a leaf joins a node, and not an edge.
  double polytomy = 0;
  /// The chance that a tree lacks a taxon.
  double missing = 0;
};
/// Rooted, with lengths.
Tree random_tree(std::size_t leaves, RandomStream& random, Shape shape = {});
TreeSet random_trees(std::size_t count, std::size_t leaves, std::uint64_t seed, Shape shape = {});
/// Copies of one random tree, each with up to `swaps` pairs of leaves exchanged, so that they
/// share splits as those of a posterior do.
TreeSet similar_trees(std::size_t count, std::size_t leaves, std::size_t swaps, std::uint64_t seed,
                      Shape shape = {});

/// The trees of each part in turn, on the taxa of the first.
TreeSet joined(const std::vector<TreeSet>& parts);
/// The set with `change` applied to every tree.
TreeSet transformed(const TreeSet& trees, const std::function<Tree(const Tree&)>& change);
Tree with_children_shuffled(const Tree& tree, RandomStream& random);
/// Two ladders, with the first leaf at opposite ends.
std::string ladders(std::size_t leaves);

/// The condensed distances.
std::vector<double> distances(const TreeSet& trees, std::string_view metric,
                              const MetricOptions& options = {},
                              const Context& context = default_context());
/// The message of the `InputError` that `action` throws, or "no error".
std::string error_of(const std::function<void()>& action);

}  // namespace treeatlas::test
