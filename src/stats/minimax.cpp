#include "stats/hierarchical.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace treeatlas {
namespace {

/// Clusters are named by one of their points.
class MinimaxClusters {
 public:
  explicit MinimaxClusters(const Matrix& distances)
      : distances_(&distances),
        live_(all_indices(distances.rows())),
        cluster_of_(live_),
        radius_(live_.size()),
        members_(live_.size()),
        reach_(live_.size()) {
    for (const Index point : live_) members_[point] = {point};
  }

  std::span<const Index> live() const { return live_; }

  /// The cluster that joins this one at the least height; among equals, `favourite` if it is one.
  Merge nearest(Index cluster, Index favourite) const {
    Merge best{cluster, kNone, std::numeric_limits<double>::infinity()};
    // With the favourite in first, ties need no look, and they can be most of the pairs.
    if (favourite != kNone) {
      best = {cluster, favourite,
              std::min(radius_about(cluster, favourite), radius_about(favourite, cluster))};
    }
    const auto offer = [&](Index other, double height) {
      if (height < best.height && other != cluster) best = {cluster, other, height};
    };
    // The union's centre is either in the other cluster...
    const std::span<const double> own_reach = reach(cluster);
    for (std::size_t centre = 0; centre < radius_.size(); ++centre) {
      offer(cluster_of_[centre], std::max(own_reach[centre], radius_[centre]));
    }
    // ... or in this one, where only the few members with a small enough radius can serve.
    for (const Index centre : members_[cluster]) {
      if (radius_[centre] >= best.height) break;
      const std::span<const double> row = distances_->row(centre);
      for (const Index other : live_) {
        // The distance to the point that names a cluster is a cheap bound on its reach.
        if (row[other] < best.height) offer(other, std::max(radius_[centre], reach(other)[centre]));
      }
    }
    return best;
  }

  void merge(Index kept, Index gone) {
    std::vector<double> joint(radius_.size());
    std::ranges::transform(reach(kept), reach(gone), joint.begin(),
                           [](double a, double b) { return std::max(a, b); });
    std::vector<Index>& members = members_[kept];
    for (const Index point : std::exchange(members_[gone], {})) members.push_back(point);
    for (const Index point : members) {
      cluster_of_[point] = kept;
      radius_[point] = joint[point];
    }
    std::ranges::sort(members, {}, [&](Index point) { return std::pair(radius_[point], point); });
    reach_[kept] = std::move(joint);
    reach_[gone] = std::vector<double>();
    std::erase(live_, gone);
  }

 private:
  /// For every point, its distance to the cluster's farthest member.
  std::span<const double> reach(Index cluster) const {
    return reach_[cluster].empty() ? distances_->row(cluster) : reach_[cluster];
  }

  /// Of the union of two clusters, about the best member of the first.
  double radius_about(Index home, Index guest) const {
    const std::span<const double> far = reach(guest);
    double least = std::numeric_limits<double>::infinity();
    for (const Index centre : members_[home])
      least = std::min(least, std::max(radius_[centre], far[centre]));
    return least;
  }

  const Matrix* distances_;
  std::vector<Index> live_;
  std::vector<Index> cluster_of_;
  /// For every point, the reach of its own cluster.
  std::vector<double> radius_;
  /// By increasing radius.
  std::vector<std::vector<Index>> members_;
  /// Empty for single points.
  std::vector<std::vector<double>> reach_;
};

}  // namespace

std::vector<Merge> minimax_linkage(const Matrix& distances, const Context& context) {
  // The linkage is reducible, so following nearest neighbours until two are each other's finds
  // the same merges as always taking the lowest.
  MinimaxClusters clusters(distances);
  std::vector<Merge> merges;
  std::vector<Index> chain;
  while (clusters.live().size() > 1) {
    if (chain.empty()) chain.push_back(clusters.live().front());
    const Index previous = chain.size() > 1 ? chain[chain.size() - 2] : kNone;
    const Merge merge = clusters.nearest(chain.back(), previous);
    if (merge.second != previous) {
      chain.push_back(merge.second);
      continue;
    }
    chain.resize(chain.size() - 2);
    clusters.merge(std::min(merge.first, merge.second), std::max(merge.first, merge.second));
    merges.push_back(merge);
    context.stop_if_asked();
    context.progress("minimax linkage", merges.size(), distances.rows() - 1);
  }
  std::ranges::stable_sort(merges, {}, &Merge::height);
  return merges;
}

}  // namespace treeatlas
