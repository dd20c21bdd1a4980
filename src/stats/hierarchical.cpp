#include "stats/hierarchical.hpp"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <limits>
#include <utility>

#include "numeric/row_scans.hpp"
#include "stats/average_linkage.hpp"
#include "stats/cluster_rows.hpp"
#include "stats/graph.hpp"

namespace treeatlas {
namespace {

/// Distances that differ by less are tied.
constexpr double kTie = 1 + 1e-10;

/// Muellner's (2011) generic method. A cluster is named by its last point, and remembers a bound on
/// its distance to the later ones, which is made exact only when it is the lowest.
class Agglomeration {
 public:
  Agglomeration(const Matrix& distances, Matrix* in_place, Linkage linkage)
      : rows_(distances, in_place, linkage),
        absent_(distances.rows()),
        bounds_(distances.rows()),
        tied_(distances.rows()),
        ties_(distances.rows(), kUncounted) {
    for (Index point = 0; point < distances.rows(); ++point) {
      set_bound(point, rows_.from_distance(least_difference(distances.row(point).subspan(point + 1),
                                                            absent_.data())));
    }
  }

  Merge merge_closest(RandomStream* random) {
    const auto [gone, kept] = closest_pair(random);
    return merge(gone, kept);
  }

  std::vector<Merge> merge_below(std::vector<double> sizes, double limit, RandomStream& random,
                                 const Context& context) {
    rows_.set_sizes(std::move(sizes));
    std::vector<Merge> merges;
    while (merges.size() + 1 < absent_.size()) {
      const auto [gone, kept] = closest_pair(&random);
      if (tied_[gone] * kTie >= limit) break;
      merges.push_back(merge(gone, kept));
      context.stop_if_asked();
    }
    // Reading a row brings it up to date.
    for (Index cluster = 0; cluster < absent_.size(); ++cluster) {
      if (absent_[cluster] == 0) rows_.row(cluster);
    }
    return merges;
  }

 private:
  /// No number of merges brings it above 0.
  static constexpr std::ptrdiff_t kUncounted = std::numeric_limits<std::ptrdiff_t>::min() / 2;

  Merge merge(Index gone, Index kept) {
    const double height = rows_.row(gone)[kept];
    absent_[gone] = tied_[gone] = -std::numeric_limits<double>::infinity();
    for (const Index cluster : {gone, kept}) {
      for (const Index other : earlier_and_tied_with(cluster)) --ties_[other];
    }
    rows_.merge(gone, kept);
    const std::span<const double> joint = rows_.row(kept);
    for (const Index other : earlier_and_tied_with(kept)) {
      ++ties_[other];
      if (joint[other] * kTie >= bounds_[other]) continue;
      set_bound(other, joint[other]);
      ties_[other] = 1;
    }
    refresh(kept);
    return {gone, kept, rows_.to_distance(height)};
  }

  void set_bound(Index cluster, double bound) {
    bounds_[cluster] = bound;
    tied_[cluster] = bound * kTie;
  }

  /// The earlier clusters from which this one is as far as their bounds.
  std::span<const Index> earlier_and_tied_with(Index cluster) {
    find_differences_at_most(rows_.row(cluster).first(cluster), tied_.data(), 0, found_);
    return found_;
  }

  /// The later clusters at this one's bound, counted from the point after it.
  std::span<const Index> later_at_bound(Index cluster) {
    find_differences_at_most(rows_.row(cluster).subspan(cluster + 1), absent_.data() + cluster + 1,
                             tied_[cluster], found_);
    return found_;
  }

  void refresh(Index cluster) {
    set_bound(cluster, least_difference(rows_.row(cluster).subspan(cluster + 1),
                                        absent_.data() + cluster + 1));
    ties_[cluster] = std::ssize(later_at_bound(cluster));
  }

  /// Sets `lowest_` to the clusters whose bounds are lowest and true, and counts their tied pairs.
  std::ptrdiff_t find_lowest() {
    const double tied = least_difference(bounds_, absent_.data()) * kTie;
    find_differences_at_most(bounds_, absent_.data(), tied, lowest_);
    for (const Index cluster : lowest_) {
      if (ties_[cluster] <= 0) refresh(cluster);
    }
    std::erase_if(lowest_, [&](Index cluster) { return bounds_[cluster] > tied; });
    std::ptrdiff_t pairs = 0;
    for (const Index cluster : lowest_) pairs += ties_[cluster];
    return pairs;
  }

  std::pair<Index, Index> closest_pair(RandomStream* random) {
    while (true) {
      const std::ptrdiff_t pairs = find_lowest();
      if (pairs == 0) continue;
      std::ptrdiff_t skip = 0;
      if (random != nullptr)
        skip = static_cast<std::ptrdiff_t>(random->below(static_cast<std::size_t>(pairs)));
      auto low = lowest_.begin();
      while (skip >= ties_[*low]) skip -= ties_[*low++];
      const std::span<const Index> partners = later_at_bound(*low);
      if (skip < std::ssize(partners)) return {*low, *low + 1 + partners.begin()[skip]};
      // The count can only be wrong if the matrix is not quite symmetric.
      refresh(*low);
    }
  }

  ClusterRows rows_;
  /// For each point, 0 while it names a cluster, and then minus infinity: subtracted from a row, it
  /// takes the others out of any search.
  std::vector<double> absent_;
  std::vector<double> bounds_;
  /// The most that ties with each bound, or minus infinity where there is no cluster.
  std::vector<double> tied_;
  /// How many later clusters are at the bound; none if it is out of date.
  std::vector<std::ptrdiff_t> ties_;
  std::vector<Index> lowest_;
  std::vector<Index> found_;
};

/// Single linkage joins the edges of the spanning tree, shortest first (Gower & Ross 1969).
std::vector<Merge> along_spanning_tree(const Matrix& distances) {
  const std::vector<Index> neighbour = minimum_spanning_tree(distances);
  boost::disjoint_sets_with_storage<> sets(neighbour.size());
  std::vector<Index> last = all_indices(neighbour.size());
  std::vector<Merge> merges;
  for (const Index point : shortest_first(neighbour, distances)) {
    const auto [gone, kept] =
        std::minmax({last[sets.find_set(point)], last[sets.find_set(neighbour[point])]});
    merges.push_back({gone, kept, distances(point, neighbour[point])});
    sets.union_set(point, neighbour[point]);
    last[sets.find_set(point)] = kept;
  }
  return merges;
}

std::vector<Merge> merge_all(const Matrix& distances, Matrix* in_place, Linkage linkage,
                             RandomStream* random, const Context& context) {
  if (linkage == Linkage::kSingle && random == nullptr) return along_spanning_tree(distances);
  const std::size_t points = distances.rows();
  Agglomeration clusters(distances, in_place, linkage);
  std::vector<Merge> merges;
  while (merges.size() + 1 < points) {
    merges.push_back(clusters.merge_closest(random));
    context.stop_if_asked();
    context.progress("merging", merges.size(), points - 1);
  }
  return merges;
}

}  // namespace

std::vector<Merge> agglomerate(const Matrix& distances, Linkage linkage, RandomStream* random,
                               const Context& context) {
  return merge_all(distances, nullptr, linkage, random, context);
}

std::vector<Merge> agglomerate(Matrix&& distances, Linkage linkage, RandomStream* random,
                               const Context& context) {
  Matrix own = std::move(distances);
  return merge_all(own, &own, linkage, random, context);
}

std::vector<Merge> average_linkage_below(Matrix& distances, std::vector<double> sizes, double limit,
                                         RandomStream& random, const Context& context) {
  return Agglomeration(distances, &distances, Linkage::kAverage)
      .merge_below(std::move(sizes), limit, random, context);
}

Labels cut_hierarchy(std::span<const Merge> merges, std::size_t k) {
  const std::size_t points = merges.size() + 1;
  boost::disjoint_sets_with_storage<> sets(points);
  for (const Merge& merge : merges.first(points - k)) sets.union_set(merge.first, merge.second);
  Labels labels(points);
  for (std::size_t i = 0; i < points; ++i) labels[i] = static_cast<Index>(sets.find_set(i));
  return in_order_of_appearance(labels);
}

}  // namespace treeatlas
