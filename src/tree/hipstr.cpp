#include "tree/hipstr.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_set.hpp>
#include <utility>

namespace treeatlas {
namespace {

/// Clades are numbered: the leaves, then the counted clades by their ids, then the top one.
class Forks {
 public:
  Forks(const CladeStream& stream, const CladeCounts& counts)
      : stream_(&stream),
        counts_(&counts),
        leaves_(static_cast<Index>(stream.taxa().size())),
        top_(leaves_ + static_cast<Index>(counts.clades.size())) {}

  /// Adds the tree's new forks, and says whether all of them fitted.
  bool add(const PrintedTree& tree, std::size_t most) {
    for (Index i = 0; i < tree.clades.clades.size(); ++i) {
      const Clade& clade = tree.clades.clades[i];
      const std::span<const Index> children = tree.clades.children_of(clade);
      Fingerprint print;
      for (const Index child : children) print += tree.prints[child].as_member();
      if (seen_.contains(print)) continue;
      const Index number = number_of(tree, leaves_ + i);
      const auto is_known = [&](Index child) { return number_of(tree, child) != kNone; };
      if (number == kNone || !std::ranges::all_of(children, is_known)) continue;
      if (forks_.size() >= most) return false;
      seen_.insert(print);
      forks_.push_back({number, clade.size(), static_cast<Index>(children_.size()),
                        static_cast<Index>(children.size())});
      for (const Index child : children) children_.push_back(number_of(tree, child));
    }
    return true;
  }

  /// Smallest first, each clade takes the first of its forks whose children score highest.
  Hipstr best_tree() {
    std::ranges::stable_sort(forks_, {}, &Fork::leaves);
    std::vector<Credibility> own(top_ + 1);
    for (const auto& [print, count] : counts_->clades)
      own[leaves_ + count.id] = credibility_of(count.weight / counts_->total);
    std::vector<Credibility> best(top_ + 1);
    std::vector<Index> chosen(top_ + 1, kNone);
    const auto is_built = [&](Index clade) { return clade < leaves_ || chosen[clade] != kNone; };
    for (Index i = 0; i < forks_.size(); ++i) {
      const Fork& fork = forks_[i];
      if (!std::ranges::all_of(children_of(fork), is_built)) continue;
      Credibility score = own[fork.clade];
      for (const Index child : children_of(fork)) score += best[child];
      if (is_built(fork.clade) && score <= best[fork.clade]) continue;
      best[fork.clade] = score;
      chosen[fork.clade] = i;
    }
    return {assemble(chosen), best[top_]};
  }

 private:
  struct Fork {
    Index clade;
    Index leaves;
    Index first_child;
    Index children;
  };

  std::span<const Index> children_of(const Fork& fork) const {
    return std::span(children_).subspan(fork.first_child, fork.children);
  }

  Index number_of(const PrintedTree& tree, Index node) const {
    if (node < leaves_) return node;
    if (node + 1 == tree.prints.size()) return top_;
    const auto found = counts_->clades.find(tree.prints[node]);
    return found == counts_->clades.end() ? kNone : leaves_ + found->second.id;
  }

  Tree assemble(std::span<const Index> chosen) const {
    std::vector<Index> clades{top_, leaves_ - 1};
    std::vector<Node> nodes{{}, {0, stream_->taxa().back()}};
    for (Index node = 0; node < nodes.size(); ++node) {
      if (clades[node] < leaves_) continue;
      for (const Index child : children_of(forks_[chosen[clades[node]]])) {
        clades.push_back(child);
        nodes.push_back({node, child < leaves_ ? stream_->taxa()[child] : kNone});
      }
    }
    return tree_from_parents(nodes, stream_->rooted());
  }

  const CladeStream* stream_;
  const CladeCounts* counts_;
  Index leaves_;
  Index top_;
  boost::unordered_flat_set<Fingerprint, Fingerprint::Hash> seen_;
  std::vector<Fork> forks_;
  std::vector<Index> children_;
};

}  // namespace

Hipstr hipstr(const CladeStream& stream, const CladeCounts& counts, std::size_t most_forks) {
  const Tree& best = (*counts.best)[0];
  if (stream.taxa().size() < 3) return {best.with_rooting(stream.rooted())};
  Forks forks(stream, counts);
  forks.add(stream.printed(best), SIZE_MAX);
  bool all_fit = true;
  stream.for_each([&](std::span<const PrintedTree> trees) {
    for (const PrintedTree& tree : trees) {
      if (all_fit && tree.weight > 0) all_fit = forks.add(tree, most_forks);
    }
  });
  Hipstr result = forks.best_tree();
  result.is_exact = all_fit && counts.floor == 0;
  return result;
}

}  // namespace treeatlas
