#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <vector>

#include "tree/clades.hpp"
#include "treeatlas/base/text.hpp"
#include "treeatlas/metrics/registry.hpp"

namespace treeatlas {
namespace {

constexpr std::size_t kNamesShown = 5;
/// Sums of squares of shorter lengths cannot overflow.
constexpr double kLongest = 1e100;

std::vector<std::string> names_only_in(const std::vector<TaxonId>& these,
                                       const std::vector<TaxonId>& others, const Taxa& taxa) {
  std::vector<TaxonId> only;
  std::ranges::set_difference(these, others, std::back_inserter(only));
  std::vector<std::string> names;
  names.reserve(only.size());
  for (const TaxonId taxon : only) names.push_back(excerpt(taxa.name(taxon)));
  return names;
}

std::string suggest_spelling(std::span<const std::string> extra,
                             std::span<const std::string> missing) {
  constexpr std::size_t kMostTried = 200;
  for (const std::string& one : extra.first(std::min(extra.size(), kMostTried))) {
    for (const std::string& other : missing) {
      if (spelled_alike(one, other))
        return fmt::format("if {} is {}, spell them alike; else ", one, other);
    }
  }
  return {};
}

void require_same_taxa(const TreeSet& trees) {
  if (trees.all_have_same_taxa()) return;
  const std::vector<TaxonId> first = trees[0].taxa();
  std::size_t odd = 1;
  while (trees[odd].taxa() == first) ++odd;
  const std::vector<TaxonId> taxa = trees[odd].taxa();
  const std::vector<std::string> extra = names_only_in(taxa, first, trees.taxa());
  const std::vector<std::string> missing = names_only_in(first, taxa, trees.taxa());
  std::vector<std::string> differences;
  if (!missing.empty()) differences.push_back("lacks " + listed(missing, kNamesShown));
  if (!extra.empty()) differences.push_back("adds " + listed(extra, kNamesShown));
  const std::string& file = trees.origin(0).file;
  throw trees.error(
      odd, fmt::format("differs in taxa from {}{}: it {}; {}add --shared-taxa to compare each pair "
                       "on the taxa that both have",
                       trees.describe(0), file == trees.origin(odd).file ? "" : " of " + file,
                       listed(differences, 2), suggest_spelling(extra, missing)));
}

/// Whether the edge above a node is a leaf's edge, or the part of one beyond an ignored root.
bool is_pendant(const Tree& tree, Index node, bool rooted) {
  const std::span<const Node> nodes = tree.nodes();
  if (nodes[node].is_leaf()) return true;
  if (rooted || tree.root_degree() != 2 || nodes[node].parent != tree.root()) return false;
  // In postorder, a leaf on the root comes first of all or just before the root.
  return nodes.front().parent == tree.root() || nodes[tree.root() - 1].is_leaf();
}

/// Only the lengths that the metric uses are required.
void require_lengths(const TreeSet& trees, std::size_t index, std::string_view metric,
                     const MetricOptions& options = {}) {
  const Tree& tree = trees[index];
  const std::span<const Node> edges = tree.nodes().first(tree.root());
  const auto bad = std::ranges::find_if(edges, [&](const Node& node) {
    if (node.length >= 0 && node.length < kLongest) return false;
    return options.pendants ||
           !is_pendant(tree, static_cast<Index>(&node - edges.data()), options.rooted);
  });
  if (bad == edges.end()) return;
  // The last leaf before a node is below it.
  const auto leaf =
      std::find_if(std::make_reverse_iterator(bad + 1), edges.rend(), std::mem_fn(&Node::is_leaf));
  const std::string edge = fmt::format("the edge to {}{}", bad->is_leaf() ? "" : "a clade with ",
                                       excerpt(trees.taxa().name(leaf->taxon)));
  const std::string fault =
      std::isnan(bad->length)
          ? "no length"
          : fmt::format("the {} length {}", bad->length < 0 ? "negative" : "enormous", bad->length);
  throw trees.error(index, fmt::format("has {} on {}, which '{}' cannot measure; mend it, or use a "
                                       "topological metric such as 'cid'",
                                       fault, edge, metric));
}

void require_some_length(const TreeSet& trees, std::size_t index, std::string_view metric,
                         const MetricOptions& options) {
  constexpr double kShortest = 1e-100;
  const Clades tree = clades_of(trees[index], {options.rooted, true});
  const auto lengths = std::span(tree.lengths).subspan(options.pendants ? 0 : tree.leaf_count());
  if (std::ranges::any_of(lengths, [](double length) { return length > kShortest; })) return;
  throw trees.error(
      index,
      fmt::format(
          "has length 0 on every {}edge, so '{}' cannot scale it; leave it out, or use 'bhv'",
          options.pendants ? "" : "internal ", metric));
}

void require_rankable(const TreeSet& trees, std::size_t index) {
  const Tree& tree = trees[index];
  if (tree.leaf_count() < 2) throw trees.error(index, "has one leaf, so it has no ranked shape");
  if (!tree.is_rooted() || tree.has_polytomy(true)) {
    throw trees.error(
        index,
        fmt::format("{}, so its branchings cannot be ranked; give dated, rooted, binary trees",
                    tree.is_rooted() ? "has a polytomy" : "is unrooted"));
  }
}

void require_one_size(const TreeSet& trees, std::size_t wanted) {
  if (trees.size() == 0) return;
  const auto [least, most] = std::ranges::minmax_element(trees.trees(), {}, &Tree::leaf_count);
  const std::size_t fewest = least->leaf_count();
  if (fewest >= (wanted > 0 ? wanted : most->leaf_count())) return;
  throw trees.error(
      static_cast<std::size_t>(least - trees.trees().begin()),
      fmt::format("has {0} leaves and not {1}, and ranked trees must be of one size; "
                  "--subsample-leaves {0} cuts each down to a random {0}, chosen by --seed",
                  fewest, wanted > 0 ? wanted : most->leaf_count()));
}

}  // namespace

void check_rankable(const TreeSet& trees) {
  for (std::size_t i = 0; i < trees.size(); ++i) {
    require_rankable(trees, i);
    require_lengths(trees, i, "ranked");
  }
}

void check_trees(const TreeSet& trees, const Metric& metric, const MetricOptions& options) {
  for (std::size_t i = 0; i < trees.size(); ++i) {
    if (metric.unlabelled) require_rankable(trees, i);
    if (options.rooted && !trees[i].is_rooted()) {
      throw trees.error(i, fmt::format("is unrooted, so '{}' cannot compare it as a rooted tree; "
                                       "root the trees with --outgroup TAXON",
                                       metric.name));
    }
    if (trees[i].leaf_count() > metric.most_leaves) {
      throw trees.error(i, fmt::format("has {} leaves, and '{}' takes at most {}; use 'rf'",
                                       trees[i].leaf_count(), metric.name, metric.most_leaves));
    }
    if (metric.uses_lengths(options)) require_lengths(trees, i, metric.name, options);
    if (metric.scales_trees) require_some_length(trees, i, metric.name, options);
  }
  if (metric.unlabelled) {
    require_one_size(trees, options.reading.subsample_leaves);
  } else if (!options.shared_taxa) {
    require_same_taxa(trees);
  }
}

}  // namespace treeatlas
