#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <functional>
#include <map>
#include <ranges>
#include <tuple>

#include "treeatlas/base/random.hpp"
#include "treeatlas/base/text.hpp"
#include "treeatlas/ranked/genealogy.hpp"

namespace treeatlas::ranked {
namespace {

/// Shares of a tree's height: what arithmetic alone loses, and the least tolerance for samplings.
constexpr double kArithmetic = 1e-13;
constexpr double kLeastTolerance = 1e-9;

template <typename Edge>
std::vector<double> sums_from_root(const Tree& tree, const Edge& edge) {
  std::vector<double> sums(tree.nodes().size());
  for (Index i = tree.root(); i-- > 0;)
    sums[i] = sums[tree.nodes()[i].parent] + edge(tree.nodes()[i].length);
  return sums;
}

/// How finely a file's lengths are written: to so many decimals, or significant digits.
struct Rounding {
  int decimals = 0;
  int digits = 0;

  /// Some programs print 16 digits of a rounded number, so what arithmetic explains is ignored.
  void see(const Tree& tree) {
    constexpr int kMostDigits = 17;
    const double height = std::ranges::max(sums_from_root(tree, std::identity()));
    for (const Node& node : tree.nodes().first(tree.root())) {
      if (node.length <= kArithmetic * height) continue;
      const int before_point = static_cast<int>(std::floor(std::log10(node.length))) + 1;
      int own = 1;
      while (own < kMostDigits &&
             std::abs(std::remainder(node.length, std::pow(10, before_point - own))) >
                 kArithmetic * height)
        ++own;
      digits = std::max(digits, own);
      decimals = std::max(decimals, own - before_point);
    }
  }

  /// Lengths of three digits or fewer were typed, and are exact.
  double tolerance(const Tree& tree) const {
    constexpr int kFewestRounded = 4;
    constexpr int kFullPrecision = 13;
    if (digits < kFewestRounded || digits >= kFullPrecision) return 0;
    const auto unit = [&](double length) {
      return std::pow(
          10, std::max<double>(
                  -decimals, length > 0 ? std::floor(std::log10(length)) + 1 - digits : -decimals));
    };
    return std::ranges::max(sums_from_root(tree, unit));
  }
};

class Ranker {
 public:
  Ranker(const Tree& tree, double tolerance, bool is_default)
      : nodes_(tree.nodes()),
        sizes_(clade_sizes(tree)),
        times_(sums_from_root(tree, std::identity())),
        ranks_(nodes_.size()) {
    height_ = std::ranges::max(times_);
    for (double& time : times_) time = height_ - time;
    for (Index i = 0; i < nodes_.size(); ++i)
      (nodes_[i].is_leaf() ? leaves_ : branchings_).push_back(i);
    merge_samplings(std::max(tolerance, is_default ? kLeastTolerance * height_ : 0));
    // Merging may have moved a leaf back past its parent.
    for (Index i = 0; i < tree.root(); ++i)
      times_[nodes_[i].parent] = std::max(times_[nodes_[i].parent], times_[i]);
    rank_branchings();
  }

  bool has_ties() const { return has_ties_; }

  Genealogy genealogy() const {
    Genealogy tree;
    for (const Index node : branchings_) {
      tree.code.push_back(nodes_[node].parent == kNone ? 1 : ranks_[nodes_[node].parent] + 2);
      tree.times.push_back(
          std::min(times_[node], tree.times.empty() ? times_[node] : tree.times.back()));
    }
    Index after = 0;
    for (const Index leaf : std::views::reverse(leaves_)) {
      const double time = times_[leaf];
      // A branching at the time of a sampling, as a sampled ancestor's is, comes first.
      for (; after + 1 < tree.times.size() && tree.times[after + 1] >= time - kArithmetic * height_;
           ++after) {
        tree.times[after + 1] = std::max(tree.times[after + 1], time);
      }
      if (tree.samplings.empty() || tree.samplings.back().time != time)
        tree.samplings.push_back({time, after, {}});
      tree.samplings.back().parents.push_back(ranks_[nodes_[leaf].parent]);
    }
    for (Sampling& sampling : tree.samplings) std::ranges::sort(sampling.parents);
    return tree;
  }

 private:
  /// Leaves within the tolerance of the youngest of them all take its time, and so does a sampled
  /// ancestor's branching.
  void merge_samplings(double tolerance) {
    std::ranges::sort(leaves_, {}, [&](Index leaf) { return times_[leaf]; });
    double time = 0;
    for (const Index leaf : leaves_) {
      if (times_[leaf] > time + tolerance) time = times_[leaf];
      times_[leaf] = time;
      if (nodes_[leaf].length == 0) times_[nodes_[leaf].parent] = time;
    }
  }

  void rank_branchings() {
    std::ranges::sort(branchings_, std::greater(), [&](Index node) { return times_[node]; });
    for (auto first = branchings_.begin(); first != branchings_.end();) {
      auto end = first + 1;
      while (end != branchings_.end() && times_[*end] >= times_[end[-1]] - kArithmetic * height_)
        ++end;
      if (end - first > 1) break_tie({first, end});
      for (; first != end; ++first)
        ranks_[*first] = static_cast<Index>(first - branchings_.begin());
    }
  }

  /// A parent is larger than its child, so it is ranked first, and can then rank its children.
  void break_tie(std::span<Index> tied) {
    if (!std::exchange(has_ties_, true)) {
      shapes_.resize(nodes_.size());
      for (Index i = 0; i + 1 < nodes_.size(); ++i) {
        shapes_[nodes_[i].parent] +=
            mix_bits(shapes_[i] + std::bit_cast<std::uint32_t>(static_cast<float>(times_[i])));
      }
    }
    std::ranges::sort(tied, std::greater(), [&](Index node) { return sizes_[node]; });
    for (auto first = tied.begin(); first != tied.end();) {
      const auto end = std::find_if(first, tied.end(),
                                    [&](Index node) { return sizes_[node] != sizes_[*first]; });
      if (end - first > 1) {
        std::ranges::sort(first, end, {}, [&](Index node) {
          return std::pair(ranks_[nodes_[node].parent], shapes_[node]);
        });
      }
      for (; first != end; ++first)
        ranks_[*first] = static_cast<Index>(&*first - branchings_.data());
    }
  }

  std::span<const Node> nodes_;
  std::vector<Index> sizes_;
  std::vector<double> times_;
  std::vector<Index> ranks_;
  double height_;
  std::vector<Index> leaves_;
  std::vector<Index> branchings_;
  std::vector<std::uint64_t> shapes_;
  bool has_ties_ = false;
};

Tree subsampled(const Tree& tree, const Reading& reading) {
  if (reading.subsample_leaves == 0 || tree.leaf_count() <= reading.subsample_leaves) return tree;
  std::vector<TaxonId> taxa = tree.taxa();
  std::vector<TaxonId> kept(taxa.back() + 1, kNone);
  std::ranges::sort(taxa, {}, [&](TaxonId taxon) { return RandomStream(reading.seed, taxon)(); });
  for (const TaxonId taxon : std::span(taxa).first(reading.subsample_leaves)) kept[taxon] = taxon;
  return relabelled(tree, kept);
}

}  // namespace

Topologies distinct(std::span<const Genealogy> trees, bool with_times) {
  Topologies found;
  std::map<std::pair<std::vector<Index>, std::vector<double>>, Index> seen;
  for (const Genealogy& tree : trees) {
    std::vector<Index> shape = tree.code;
    std::vector<double> times = with_times ? tree.times : std::vector<double>();
    for (const Sampling& sampling : tree.samplings) {
      shape.insert(shape.end(), {kNone, sampling.after});
      shape.insert(shape.end(), sampling.parents.begin(), sampling.parents.end());
      if (with_times) times.push_back(sampling.time);
    }
    const auto [place, is_new] =
        seen.try_emplace({std::move(shape), std::move(times)}, static_cast<Index>(seen.size()));
    if (is_new) found.first_tree.push_back(static_cast<Index>(found.of_tree.size()));
    found.of_tree.push_back(place->second);
  }
  return found;
}

std::vector<Genealogy> from_trees(const TreeSet& trees, const Reading& reading,
                                  const Context& context) {
  const std::optional<double>& tolerance = reading.time_tolerance;
  constexpr std::size_t kLengthsSeen = 500;
  constexpr std::size_t kTreesPerTask = 32;
  std::vector<Rounding> roundings(trees.runs().size());
  std::vector<std::size_t> seen(roundings.size());
  for (std::size_t i = 0; i < trees.size() && !tolerance; ++i) {
    const Index run = trees.info(i).run;
    if (std::exchange(seen[run], seen[run] + trees[i].nodes().size()) < kLengthsSeen)
      roundings[run].see(trees[i]);
  }
  std::vector<Genealogy> ranked(trees.size());
  std::atomic<std::size_t> tied = 0;
  parallel_blocks(context, trees.size(), kTreesPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const Tree tree = subsampled(trees[i], reading);
      const Ranker ranker(tree,
                          tolerance ? *tolerance : roundings[trees.info(i).run].tolerance(trees[i]),
                          !tolerance);
      ranked[i] = ranker.genealogy();
      tied += ranker.has_ties() ? 1 : 0;
    }
  });
  if (tied > 0) {
    context.warn(
        fmt::format("{} branchings at tied heights, which leave the ranking undefined; the larger "
                    "clade is taken first",
                    counted(tied, "tree has", "trees have")));
  }
  return ranked;
}

}  // namespace treeatlas::ranked
