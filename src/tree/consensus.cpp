#include "tree/consensus.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <utility>
#include <vector>

#include "tree/clade_counts.hpp"
#include "tree/partial_consensus.hpp"

namespace treeatlas {
namespace {

struct Candidate {
  Fingerprint print;
  double weight = 0;
  Index size = 0;
  /// Among those fetched together, in order of first appearance.
  Index place = kNone;
};

/// Commonest first. Ties go by the fingerprint of the split, whichever of its sides is the clade.
std::vector<Candidate> candidates_of(const CladeStream& stream, const CladeCounts& counts,
                                     double threshold) {
  std::vector<Candidate> candidates;
  for (const auto& [print, count] : counts.clades) {
    if (is_kept(count.weight, counts.total, {threshold}))
      candidates.push_back({print, count.weight, count.leaves});
  }
  std::ranges::sort(candidates, {}, [all = stream.print_of_all()](const Candidate& candidate) {
    return std::pair(-candidate.weight, std::min(candidate.print, all - candidate.print));
  });
  return candidates;
}

/// The leaves of the `candidates`, one after another, from the first trees that have them.
std::vector<Index> fetch_leaves(const CladeStream& stream, std::span<Candidate> candidates) {
  CladeMap<std::pair<Index, Index>> wanted;
  Index size = 0;
  for (Index i = 0; i < candidates.size(); size += candidates[i++].size)
    wanted.emplace(candidates[i].print, std::pair(i, size));
  std::vector<Index> leaves(size);
  Index place = 0;
  stream.for_each([&](std::span<const PrintedTree> trees) {
    for (const PrintedTree& tree : trees) {
      for (Index i = 0; i < tree.clades.split_count() && !wanted.empty(); ++i) {
        const auto found = wanted.find(tree.splits()[i]);
        if (found == wanted.end()) continue;
        const auto [candidate, start] = found->second;
        candidates[candidate].place = place++;
        std::ranges::copy(tree.clades.leaves_of(tree.clades.clades[i]), leaves.begin() + start);
        wanted.erase(found);
      }
    }
  });
  return leaves;
}

/// A star that takes each clade that fits, in time linear in the clade. Its nodes are the leaves,
/// the root, and the clades as they came.
class GrowingTree {
 public:
  explicit GrowingTree(std::span<const TaxonId> taxa) : root_(static_cast<Index>(taxa.size())) {
    for (const TaxonId taxon : taxa) nodes_.push_back({root_, taxon});
    nodes_.emplace_back();
    clades_.assign(nodes_.size(), {.size = 1});
    clades_.back().size = root_;
    inside_.resize(2 * nodes_.size());
  }

  bool is_resolved() const { return nodes_.size() + 2 >= 2 * std::size_t{root_}; }

  /// A clade fits if it is made of whole children of one node.
  void offer(const Candidate& clade, std::span<const Index> leaves) {
    whole_.assign(leaves.begin(), leaves.end());
    std::size_t in_part = 0;
    for (std::size_t i = 0; i < whole_.size(); ++i) {
      const Index parent = nodes_[whole_[i]].parent;
      if (inside_[parent] == 0) ++in_part;
      inside_[parent] += clades_[whole_[i]].size;
      if (inside_[parent] < clades_[parent].size) continue;
      --in_part;
      whole_.push_back(parent);
    }
    // Nothing is above the last whole node but the one that is not.
    const Index host = nodes_[whole_.back()].parent;
    for (const Index node : whole_) inside_[nodes_[node].parent] = 0;
    if (in_part != 1) return;
    for (const Index node : whole_) {
      if (nodes_[node].parent == host) nodes_[node].parent = static_cast<Index>(nodes_.size());
    }
    nodes_.push_back({host});
    clades_.push_back(clade);
  }

  /// A node's leaves come first, and then its clades from the largest.
  Tree finish(double total, bool rooted) const {
    std::vector<Index> order = all_indices(nodes_.size());
    std::ranges::stable_sort(std::span(order).subspan(root_ + 1), {}, [&](Index node) {
      return std::pair(root_ - clades_[node].size, clades_[node].place);
    });
    std::vector<Index> moved_to(order.size());
    for (Index i = 0; i < order.size(); ++i) moved_to[order[i]] = i;
    std::vector<Node> nodes = pick(nodes_, order);
    std::vector<NodeNote> notes(nodes.size());
    for (Index i = 0; i < nodes.size(); ++i) {
      if (i != root_) nodes[i].parent = moved_to[nodes[i].parent];
      if (i > root_) notes[i].label = support_label(clades_[order[i]].weight / total);
    }
    return tree_from_parents(nodes, rooted, notes);
  }

 private:
  Index root_;
  std::vector<Node> nodes_;
  std::vector<Candidate> clades_;
  /// Scratch: how many of a node's leaves the clade has, and the nodes of which it has all.
  std::vector<Index> inside_;
  std::vector<Index> whole_;
};

}  // namespace

bool is_kept(double weight, double total, const ConsensusOptions& options) {
  // Rounding in a sum of weights must not lift an exact half into a majority.
  constexpr double kRounding = 1e-12;
  return weight > 0 && (weight == total || weight > total * (options.threshold + kRounding));
}

std::string support_label(double share) { return fmt::format("{:.4g}", share); }

Tree consensus(const CladeStream& stream, const CladeCounts& counts, double threshold) {
  constexpr std::size_t kLeavesPerPass = std::size_t{1} << 24U;
  std::vector<Candidate> candidates = candidates_of(stream, counts, threshold);
  GrowingTree tree(stream.taxa());
  for (std::span<Candidate> rest = candidates; !rest.empty() && !tree.is_resolved();) {
    std::size_t count = 0;
    for (std::size_t size = 0; count < rest.size() && size < kLeavesPerPass;)
      size += rest[count++].size;
    const std::vector<Index> fetched = fetch_leaves(stream, rest.first(count));
    std::span<const Index> leaves = fetched;
    for (const Candidate& clade : rest.first(count)) {
      if (!tree.is_resolved()) tree.offer(clade, leaves.first(clade.size));
      leaves = leaves.subspan(clade.size);
    }
    rest = rest.subspan(count);
  }
  return tree.finish(counts.total, stream.rooted());
}

Tree consensus(const TreeSet& trees, const ConsensusOptions& options, const Context& context) {
  assert(trees.size() > 0);
  if (!trees.all_have_same_taxa()) return partial_consensus(trees, options, context);
  const CladeStream stream(trees, trees, options.rooted, context);
  return consensus(stream, count_clades(stream), options.threshold);
}

}  // namespace treeatlas
