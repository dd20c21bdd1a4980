#include "tree/hipstr.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>
#include <utility>

#include "tree/clade_pairs.hpp"
#include "tree/partial_consensus.hpp"

namespace treeatlas {
namespace {

/// The places of some items, grouped by a small key and otherwise in their order.
class Buckets {
 public:
  template <typename Items, typename Key>
  Buckets(const Items& items, std::size_t keys, const Key& key)
      : starts_(keys + 2), places_(items.size()) {
    for (const auto& item : items) ++starts_[std::invoke(key, item) + 2];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (Index i = 0; i < items.size(); ++i) places_[starts_[std::invoke(key, items[i]) + 1]++] = i;
  }

  std::span<const Index> operator[](std::size_t key) const {
    return std::span(places_).subspan(starts_[key], starts_[key + 1] - starts_[key]);
  }

 private:
  std::vector<Index> starts_;
  std::vector<Index> places_;
};

/// For `CladePairs`, each leaf's place in an order that starts with those in the fewest distinct
/// clades, so that no leaf is the first of many. A leaf is in many if those above it in the `best`
/// tree are doubtful.
std::vector<Index> places_of_leaves(const PrintedTree& best, const CladeCounts& counts) {
  const Index leaves = best.clades.leaf_count();
  std::vector<double> doubt(best.prints.size());
  for (Index i = best.clades.split_count(); i + 1 > 0; --i) {
    if (i < best.clades.split_count())
      doubt[leaves + i] += 1 - (counts.clades.at(best.splits()[i]).weight / counts.total);
    for (const Index child : best.clades.children_of(best.clades.clades[i]))
      doubt[child] = doubt[leaves + i];
  }
  std::vector<Index> order = all_indices(leaves);
  std::ranges::sort(order, {},
                    [&](Index leaf) { return std::pair(doubt[leaf], best.prints[leaf]); });
  std::vector<Index> places(leaves);
  for (Index place = 0; place < leaves; ++place) places[order[place]] = place;
  return places;
}

/// The clades and the forks that the trees have. Clades are numbered: the leaves, then the counted
/// clades by their ids, then the top one.
class SampledForks {
 public:
  struct Fork {
    Index clade;
    Index first_child;
    Index children;
    double weight;
  };

  /// With `pairs_clades` only polytomies are kept, since `CladePairs` finds every other fork.
  SampledForks(const CladeStream& stream, const CladeCounts& counts, const HipstrOptions& options)
      : counts_(&counts),
        pairs_clades_(options.pairs_clades),
        leaves_(static_cast<Index>(stream.taxa().size())),
        clades_(leaves_ + counts.clades.size() + 1),
        frequencies_(clades_.size(), 1) {
    PrintedTree best = stream.printed((*counts.best)[0]);
    const std::vector<Index> places = places_of_leaves(best, counts);
    for (Index leaf = 0; leaf < leaves_; ++leaf)
      clades_[leaf] = {best.prints[leaf], 1, places[leaf]};
    for (const auto& [print, count] : counts.clades) {
      clades_[leaves_ + count.id] = {print, count.leaves};
      frequencies_[leaves_ + count.id] = count.weight / counts.total;
    }
    clades_.back() = {best.prints.back(), leaves_ - 1};
    // It comes again in the stream, and has its weight then.
    best.weight = 0;
    add(best, SIZE_MAX);
    stream.for_each([&](std::span<const PrintedTree> trees) {
      for (const PrintedTree& tree : trees) {
        if (tree.weight > 0) add(tree, options.most_forks);
      }
    });
  }

  Index leaves() const { return leaves_; }
  std::span<const CladePairs::Entry> clades() const { return clades_; }
  double frequency(Index clade) const { return frequencies_[clade]; }
  std::span<const Fork> forks() const { return forks_; }
  std::span<const Index> children_of(const Fork& fork) const {
    return std::span(children_).subspan(fork.first_child, fork.children);
  }
  bool all_fit() const { return all_fit_; }

 private:
  void add(const PrintedTree& tree, std::size_t most) {
    if (pairs_clades_) find_first_leaves(tree);
    for (Index i = 0; i < tree.clades.clades.size(); ++i) {
      const std::span<const Index> children = tree.clades.children_of(tree.clades.clades[i]);
      if (pairs_clades_ && children.size() == 2) continue;
      Fingerprint print;
      for (const Index child : children) print += tree.prints[child].as_member();
      if (const auto seen = seen_.find(print); seen != seen_.end()) {
        forks_[seen->second].weight += tree.weight;
        continue;
      }
      const Index number = number_of(tree, leaves_ + i);
      const auto is_known = [&](Index child) { return number_of(tree, child) != kNone; };
      if (number == kNone || !std::ranges::all_of(children, is_known)) continue;
      if (forks_.size() >= most) {
        all_fit_ = false;
        continue;
      }
      seen_.emplace(print, static_cast<Index>(forks_.size()));
      forks_.push_back({number, static_cast<Index>(children_.size()),
                        static_cast<Index>(children.size()), tree.weight});
      for (const Index child : children) children_.push_back(number_of(tree, child));
    }
  }

  void find_first_leaves(const PrintedTree& tree) {
    first_leaves_.assign(tree.prints.size(), kNone);
    for (Index node = 0; node < leaves_; ++node) first_leaves_[node] = clades_[node].first_leaf;
    for (Index node = leaves_; node < tree.prints.size(); ++node) {
      for (const Index child : tree.clades.children_of(tree.clades.clades[node - leaves_]))
        first_leaves_[node] = std::min(first_leaves_[node], first_leaves_[child]);
      if (const Index number = number_of(tree, node); number != kNone)
        clades_[number].first_leaf = first_leaves_[node];
    }
  }

  Index number_of(const PrintedTree& tree, Index node) const {
    if (node < leaves_) return node;
    if (node + 1 == tree.prints.size()) return static_cast<Index>(clades_.size() - 1);
    const auto found = counts_->clades.find(tree.prints[node]);
    return found == counts_->clades.end() ? kNone : leaves_ + found->second.id;
  }

  const CladeCounts* counts_;
  bool pairs_clades_;
  Index leaves_;
  std::vector<CladePairs::Entry> clades_;
  std::vector<double> frequencies_;
  CladeMap<Index> seen_;
  std::vector<Fork> forks_;
  std::vector<Index> children_;
  bool all_fit_ = true;
  std::vector<Index> first_leaves_;
};

/// The entropy of a choice among forks and of all the choices below it. The forks' weights come as
/// logarithms, and are summed relative to the largest, since in a large tree they would underflow.
class ForkChoice {
 public:
  void add(double log_weight, double entropy_below) {
    if (log_weight > largest_) {
      const double shrink = std::exp(largest_ - log_weight);
      weighted_ = sum_ == 0 ? 0 : (weighted_ + sum_ * (log_weight - largest_)) * shrink;
      sum_ *= shrink;
      largest_ = log_weight;
    }
    const double weight = std::exp(log_weight - largest_);
    sum_ += weight;
    weighted_ += weight * (entropy_below + (largest_ - log_weight));
  }

  double log_total() const { return largest_ + std::log(sum_); }
  double entropy() const { return (weighted_ / sum_) + std::log(sum_); }

 private:
  double largest_ = -std::numeric_limits<double>::infinity();
  double sum_ = 0;
  double weighted_ = 0;
};

/// From the smallest clades up, each takes the first of its forks whose children score highest.
class ForkSearch {
 public:
  ForkSearch(const SampledForks& sampled, const HipstrOptions& options, const Context& context)
      : sampled_(&sampled),
        keeps_majority_(options.keeps_majority),
        forks_of_(sampled.forks(), sampled.clades().size(), &SampledForks::Fork::clade),
        subtrees_(sampled.clades().size()) {
    constexpr std::size_t kCladesPerTask = 256;
    if (options.pairs_clades) pairs_.emplace(sampled.clades());
    const Buckets by_size(sampled.clades(), sampled.leaves(), &CladePairs::Entry::leaves);
    for (Index size = 2; size < sampled.leaves(); ++size) {
      const std::span<const Index> clades = by_size[size];
      const auto solve_block = [&](std::size_t begin, std::size_t end) {
        std::vector<std::pair<Index, Index>> pairs;
        for (std::size_t i = begin; i < end; ++i) solve(clades[i], pairs);
      };
      if (clades.size() > kCladesPerTask) {
        parallel_blocks(context, clades.size(), kCladesPerTask / 4, solve_block);
      } else {
        solve_block(0, clades.size());
      }
    }
  }

  Hipstr result(const CladeStream& stream) const {
    const Subtree& top = subtrees_.back();
    Hipstr found{.tree = assemble(stream), .credibility = top.credibility, .entropy = top.entropy};
    for (Index clade = sampled_->leaves(); clade < subtrees_.size(); ++clade) {
      found.forks += subtrees_[clade].forks;
      found.majority_lacked += is_majority(clade) ? 1 : 0;
    }
    found.majority_lacked -= top.majority;
    return found;
  }

 private:
  /// What is known of the trees on one clade.
  struct Subtree {
    /// Of the best, counting the clade itself.
    Credibility credibility = 0;
    Index majority = 0;
    /// Its fork: a sampled one, or else this pair.
    Index sampled = kNone;
    std::array<Index, 2> pair{kNone, kNone};
    /// How many forks can be built from the clades that were kept.
    Index forks = 0;
    /// The logarithm of the sum, over all the trees, of the product of their clades' frequencies.
    double log_total = 0;
    double entropy = 0;
  };

  bool is_majority(Index clade) const { return is_kept(sampled_->frequency(clade), 1, {}); }

  /// Says whether the fork of these `children` is the best so far.
  bool offer(std::span<const Index> children, double weight, Subtree& own,
             ForkChoice& choice) const {
    Subtree sum;
    for (const Index child : children) {
      const Subtree& below = subtrees_[child];
      if (child >= sampled_->leaves() && below.forks == 0) return false;
      sum.credibility += below.credibility;
      sum.majority += below.majority;
      sum.log_total += below.log_total;
      sum.entropy += below.entropy;
    }
    if (pairs_ || weight > 0) choice.add(pairs_ ? sum.log_total : std::log(weight), sum.entropy);
    const auto score = [&](const Subtree& tree) {
      return std::pair(keeps_majority_ ? tree.majority : 0, tree.credibility);
    };
    if (own.forks++ > 0 && score(sum) <= score(own)) return false;
    own.credibility = sum.credibility;
    own.majority = sum.majority;
    return true;
  }

  void solve(Index clade, std::vector<std::pair<Index, Index>>& pairs) {
    Subtree own;
    ForkChoice choice;
    if (pairs_) pairs_->find(clade, pairs);
    for (const auto& [one, other] : pairs) {
      if (offer(std::array{one, other}, 0, own, choice)) own.pair = {one, other};
    }
    for (const Index place : forks_of_[clade]) {
      const SampledForks::Fork& fork = sampled_->forks()[place];
      if (offer(sampled_->children_of(fork), fork.weight, own, choice)) own.sampled = place;
    }
    const double frequency = sampled_->frequency(clade);
    own.credibility += credibility_of(frequency);
    own.majority += is_majority(clade) ? 1 : 0;
    own.log_total = std::log(frequency) + choice.log_total();
    own.entropy = choice.entropy();
    subtrees_[clade] = own;
  }

  Tree assemble(const CladeStream& stream) const {
    const Index leaves = sampled_->leaves();
    std::vector<Index> clades{static_cast<Index>(subtrees_.size() - 1), leaves - 1};
    std::vector<Node> nodes{{}, {0, stream.taxa().back()}};
    for (Index node = 0; node < nodes.size(); ++node) {
      if (clades[node] < leaves) continue;
      const Subtree& best = subtrees_[clades[node]];
      for (const Index child : best.sampled == kNone
                                   ? std::span<const Index>(best.pair)
                                   : sampled_->children_of(sampled_->forks()[best.sampled])) {
        clades.push_back(child);
        nodes.push_back({node, child < leaves ? stream.taxa()[child] : kNone});
      }
    }
    return tree_from_parents(nodes, stream.rooted());
  }

  const SampledForks* sampled_;
  bool keeps_majority_;
  Buckets forks_of_;
  std::optional<CladePairs> pairs_;
  std::vector<Subtree> subtrees_;
};

Hipstr search_forks(const CladeStream& stream, const CladeCounts& counts,
                    const HipstrOptions& options) {
  const SampledForks sampled(stream, counts, options);
  Hipstr found = ForkSearch(sampled, options, stream.context()).result(stream);
  found.is_exact = sampled.all_fit() && counts.floor == 0;
  if (!found.is_exact) found.entropy = kNA;
  return found;
}

}  // namespace

Hipstr hipstr(const CladeStream& stream, const CladeCounts& counts, const HipstrOptions& options) {
  if (stream.taxa().size() < 3) return {(*counts.best)[0].with_rooting(stream.rooted())};
  Hipstr found = search_forks(stream, counts, options);
  if (!options.keeps_majority || options.pairs_clades || found.majority_lacked == 0) return found;
  // Any two clades of the majority are together in some tree, but three need not be. The sampled
  // forks may then lead to no tree that has them all, where pairs of clades do.
  Hipstr wider = search_forks(stream, counts, {true, true, options.most_forks});
  if (wider.majority_lacked == found.majority_lacked) return found;
  wider.entropy = found.entropy;
  wider.forks = found.forks;
  return wider;
}

}  // namespace treeatlas
