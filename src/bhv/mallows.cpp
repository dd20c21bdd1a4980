#include "bhv/mallows.hpp"

#include <algorithm>
#include <array>
#include <boost/random/normal_distribution.hpp>
#include <cmath>
#include <optional>

#include "bhv/projective.hpp"
#include "treeatlas/base/random.hpp"

namespace treeatlas::bhv {
namespace {

/// A binary tree that hangs from its anchor, numbered as in `Clades`. The top's edge is the
/// anchor's.
struct State {
  std::vector<Node> nodes;
  Index top = 0;
};

/// Polytomies are resolved with edges of length 0.
State binary_state(const Clades& tree) {
  const Index leaves = tree.leaf_count();
  State state{std::vector<Node>(leaves + tree.clades.size()), leaves + tree.split_count()};
  for (Index node = 0; node < tree.lengths.size(); ++node) {
    state.nodes[node] = {state.top, node < leaves ? node : kNone, tree.lengths[node]};
  }
  for (Index i = 0; i < tree.clades.size(); ++i) {
    Index parent = leaves + i;
    for (auto rest = tree.children_of(tree.clades[i]); !rest.empty(); rest = rest.subspan(1)) {
      state.nodes[rest.front()].parent = parent;
      if (rest.size() <= 2) continue;
      state.nodes.push_back({parent, kNone, 0});
      parent = static_cast<Index>(state.nodes.size() - 1);
    }
  }
  return state;
}

class Chain {
 public:
  Chain(const Clades& centre, const Mallows& model, std::size_t number)
      : centre_(&centre),
        model_(model),
        leaves_(all_indices(centre.leaf_count())),
        random_(model.seed, number),
        path_(model.rooted),
        state_(binary_state(centre)),
        edges_(all_indices(state_.nodes.size())) {
    std::erase_if(edges_, [&](Index node) {
      return node == state_.top || (model.rooted && node == leaves_.back());
    });
    // About the spread of one edge, where the distance is Gamma with a shape of the edge count.
    const auto edges = static_cast<double>(edges_.size());
    step_ = 2 * std::sqrt(edges) / model.alpha;
    if (model.projective) step_ = std::min(step_, 1 / edges);
  }

  void advance(std::size_t sweeps) {
    for (std::size_t i = 0; i < sweeps * edges_.size(); ++i) {
      State proposal = state_;
      if (!perturb(proposal)) continue;
      const double distance = distance_of(proposal);
      if (random_.uniform() >= std::exp(model_.alpha * (distance_ - distance))) continue;
      state_ = std::move(proposal);
      distance_ = distance;
    }
  }

  std::size_t edge_count() const { return edges_.size(); }

  Tree tree(std::span<const TaxonId> taxa) const {
    std::vector<TaxonId> renamed(taxa.begin(), taxa.end());
    renamed.push_back(kNone);
    return relabelled(tree_from_parents(state_.nodes, model_.rooted), renamed);
  }

 private:
  double distance_of(const State& state) {
    builder_.build(tree_from_parents(state.nodes, false), leaves_, centre_->leaf_count(), clades_);
    if (model_.projective) return path_.distance(*centre_, clades_);
    geodesic_.solve(*centre_, clades_);
    return geodesic_.length();
  }

  /// Adds noise to an edge, which in projective space another edge pays for. An edge that passes
  /// through 0 comes out on the other side, in one of the two neighbouring topologies.
  bool perturb(State& state) {
    const Index edge = edges_[random_.below(edges_.size())];
    const Index payer = model_.projective ? edges_[random_.below(edges_.size())] : kNone;
    double& length = state.nodes[edge].length;
    const double moved = length + step_ * boost::random::normal_distribution<>()(random_);
    if (payer == edge) return false;
    if (payer != kNone) {
      double& other = state.nodes[payer].length;
      other += length - std::abs(moved);
      if (other < 0) return false;
    }
    length = std::abs(moved);
    if (moved < 0 && !state.nodes[edge].is_leaf()) interchange(state, edge);
    return true;
  }

  /// Swaps one of the node's children with its sibling.
  void interchange(State& state, Index node) {
    std::vector<Index> children;
    Index sibling = kNone;
    for (Index other = 0; other < state.nodes.size(); ++other) {
      const Index parent = state.nodes[other].parent;
      if (parent == node) children.push_back(other);
      if (parent == state.nodes[node].parent && other != node && other != leaves_.back())
        sibling = other;
    }
    std::swap(state.nodes[children[random_.below(2)]].parent, state.nodes[sibling].parent);
  }

  const Clades* centre_;
  Mallows model_;
  std::vector<Index> leaves_;
  RandomStream random_;
  ProjectivePath path_;
  Geodesic geodesic_;
  CladeBuilder builder_{{.with_lengths = true}};
  Clades clades_;
  State state_;
  std::vector<Index> edges_;
  double step_;
  double distance_ = 0;
};

}  // namespace

std::vector<Tree> sample_mallows(const Tree& centre, std::size_t count, const Mallows& model,
                                 const Context& context) {
  constexpr std::size_t kTreesPerChain = 50;
  constexpr std::size_t kBurninGaps = 10;
  constexpr std::size_t kFewestSweeps = 20;
  Clades start = clades_of(centre, {.rooted = model.rooted, .with_lengths = true});
  if (model.projective) scale_to_unit_total(start);
  const std::vector<TaxonId> taxa = centre.taxa();
  std::vector<Tree> trees(count, centre);
  const auto run_chain = [&](std::size_t begin, std::size_t end) {
    Chain chain(start, model, begin);
    const std::size_t gap = std::max(kFewestSweeps, chain.edge_count() / 2);
    chain.advance(kBurninGaps * gap);
    for (std::size_t i = begin; i < end; ++i) {
      chain.advance(gap);
      trees[i] = chain.tree(taxa);
    }
  };
  parallel_blocks(context, count, kTreesPerChain, run_chain, "sampling");
  return trees;
}

}  // namespace treeatlas::bhv
