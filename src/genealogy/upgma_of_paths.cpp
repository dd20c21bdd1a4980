// Two clusters in a subtree that are closer than any of its clusters is to a leaf outside will be
// merged whatever happens elsewhere. So the tree is climbed from its leaves, and each subtree keeps
// distances only among the few clusters that it cannot yet merge.

#include "genealogy/upgma_of_paths.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "stats/average_linkage.hpp"

namespace treeatlas {
namespace {

/// Fewer clusters than this are not worth the cost of starting to merge them.
constexpr std::size_t kFewestToMerge = 32;

/// For each merge, the length of the path from its node to the nearest leaf that is not below it.
std::vector<double> nearest_outside(const History& tree) {
  // Going up, this is each cluster's nearest leaf inside; coming down, its nearest outside.
  std::vector<double> nearest(tree.merges.size() + 1);
  std::vector<double> through(tree.lengths.size());
  for (std::size_t i = 0; i < tree.merges.size(); ++i) {
    through[2 * i] = nearest[tree.merges[i].first] + tree.lengths[2 * i];
    through[2 * i + 1] = nearest[tree.merges[i].second] + tree.lengths[2 * i + 1];
    nearest[tree.merges[i].second] = std::min(through[2 * i], through[2 * i + 1]);
  }
  std::vector<double> outside(tree.merges.size());
  nearest[tree.merges.back().second] = std::numeric_limits<double>::infinity();
  for (std::size_t i = outside.size(); i-- > 0;) {
    outside[i] = nearest[tree.merges[i].second];
    nearest[tree.merges[i].first] = tree.lengths[2 * i] + std::min(outside[i], through[2 * i + 1]);
    nearest[tree.merges[i].second] = tree.lengths[2 * i + 1] + std::min(outside[i], through[2 * i]);
  }
  return outside;
}

/// The clusters of a subtree that are still apart.
class OpenClusters {
 public:
  explicit OpenClusters(Index leaf) : at_top_{leaf} {}

  /// Merges the leaves that are at the top, which are at 0 from each other, into one cluster.
  void merge_identical(RandomStream& random, std::vector<Merge>& merges) {
    if (at_top_.empty()) return;
    const auto size = static_cast<double>(at_top_.size());
    while (at_top_.size() > 1) {
      const Index gone = std::exchange(at_top_[random.below(at_top_.size())], at_top_.back());
      at_top_.pop_back();
      merges.push_back({gone, at_top_[random.below(at_top_.size())], 0});
    }
    for (const Cluster& other : clusters_) distances_.push_back(other.depth);
    clusters_.push_back({at_top_.front(), size, 0});
    at_top_.clear();
  }

  void climb(double length, RandomStream& random, std::vector<Merge>& merges) {
    if (length == 0) return;
    merge_identical(random, merges);
    for (Cluster& cluster : clusters_) cluster.depth += length;
  }

  void join(OpenClusters other) {
    if (other.at_top_.size() > at_top_.size()) std::swap(at_top_, other.at_top_);
    at_top_.insert(at_top_.end(), other.at_top_.begin(), other.at_top_.end());
    if (other.clusters_.size() > clusters_.size()) {
      std::swap(clusters_, other.clusters_);
      std::swap(distances_, other.distances_);
    }
    auto row = other.distances_.begin();
    for (std::ptrdiff_t before = 0; const Cluster& added : other.clusters_) {
      for (const Cluster& own : clusters_) distances_.push_back(own.depth + added.depth);
      distances_.insert(distances_.end(), row, row + before);
      row += before++;
    }
    clusters_.insert(clusters_.end(), other.clusters_.begin(), other.clusters_.end());
    left_last_time_ += other.left_last_time_;
  }

  /// Waiting until the clusters have doubled keeps the time quadratic if none can be merged.
  bool is_worth_merging() const {
    return clusters_.size() >= std::max(kFewestToMerge, 2 * left_last_time_);
  }

  /// Makes the merges that a leaf as far as `outside` from the top cannot come before.
  void merge_within(double outside, RandomStream& random, std::vector<Merge>& merges,
                    const Context& context) {
    Matrix square(clusters_.size(), clusters_.size());
    std::vector<double> sizes;
    auto distance = distances_.begin();
    for (std::size_t i = 0; i < clusters_.size(); ++i) {
      sizes.push_back(clusters_[i].size);
      for (std::size_t j = 0; j < i; ++j) square(i, j) = square(j, i) = *distance++;
    }
    const double limit =
        std::ranges::min(clusters_, {}, &Cluster::depth).depth + (at_top_.empty() ? outside : 0);
    for (const Merge& merge :
         average_linkage_below(square, std::move(sizes), limit, random, context)) {
      Cluster& gone = clusters_[merge.first];
      Cluster& kept = clusters_[merge.second];
      merges.push_back({gone.name, kept.name, merge.height});
      kept.depth = (gone.size * gone.depth + kept.size * kept.depth) / (gone.size + kept.size);
      kept.size += std::exchange(gone.size, 0);
    }
    std::vector<Index> left = all_indices(clusters_.size());
    std::erase_if(left, [&](Index i) { return clusters_[i].size == 0; });
    clusters_ = pick(clusters_, left);
    distances_.clear();
    for (std::size_t i = 0; i < left.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) distances_.push_back(square(left[i], left[j]));
    }
    left_last_time_ = left.size();
  }

 private:
  struct Cluster {
    Index name;
    double size;
    /// The mean distance from its leaves to the top of the subtree.
    double depth;
  };

  /// The leaves at 0 from the top, which are in no cluster yet, since more like them may follow.
  std::vector<Index> at_top_;
  std::vector<Cluster> clusters_;
  /// From each cluster to those before it.
  std::vector<double> distances_;
  std::size_t left_last_time_ = 0;
};

}  // namespace

std::vector<Merge> upgma_of_paths(const History& tree, RandomStream& random,
                                  const Context& context) {
  if (tree.merges.size() < 2 * kFewestToMerge)
    return agglomerate(path_lengths(tree), Linkage::kAverage, &random, context);
  const std::vector<double> outside = nearest_outside(tree);
  std::vector<OpenClusters> subtrees;
  for (Index leaf = 0; leaf <= tree.merges.size(); ++leaf) subtrees.emplace_back(leaf);
  std::vector<Merge> merges;
  for (std::size_t i = 0; i < tree.merges.size(); ++i) {
    OpenClusters& first = subtrees[tree.merges[i].first];
    OpenClusters& joint = subtrees[tree.merges[i].second];
    first.climb(tree.lengths[2 * i], random, merges);
    joint.climb(tree.lengths[2 * i + 1], random, merges);
    joint.join(std::move(first));
    const bool is_root = i + 1 == tree.merges.size();
    if (is_root) joint.merge_identical(random, merges);
    if (is_root || joint.is_worth_merging())
      joint.merge_within(outside[i], random, merges, context);
  }
  return merges;
}

}  // namespace treeatlas
