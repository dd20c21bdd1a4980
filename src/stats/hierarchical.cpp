#include "stats/hierarchical.hpp"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <limits>
#include <utility>

#include "numeric/row_scans.hpp"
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
        live_(all_indices(distances.rows())),
        zeros_(live_.size()),
        bounds_(live_.size()),
        ties_(live_.size(), kUncounted) {
    for (const Index point : live_) {
      bounds_[point] = rows_.from_distance(
          least_difference(distances.row(point).subspan(point + 1), zeros_.data()));
    }
  }

  Merge merge_closest(RandomStream* random) {
    const auto [low, high] = closest_pair(random);
    const Index gone = live_[low];
    const Index kept = live_[high];
    const double height = rows_.row(gone)[kept];
    live_.erase(live_.begin() + static_cast<std::ptrdiff_t>(low));
    rows_.merge(gone, kept, live_, [&](Index other, double to_gone, double to_kept, double joint) {
      const double tied = bounds_[other] * kTie;
      if (other >= kept || std::min({to_gone, to_kept, joint}) > tied) return;
      if (other < gone && to_gone <= tied) --ties_[other];
      if (to_kept <= tied) --ties_[other];
      if (joint <= tied) ++ties_[other];
      if (joint * kTie >= bounds_[other]) return;
      bounds_[other] = joint;
      ties_[other] = 1;
    });
    bounds_[gone] = std::numeric_limits<double>::infinity();
    refresh(high - 1);
    return {gone, kept, rows_.to_distance(height)};
  }

 private:
  /// No number of merges brings it above 0.
  static constexpr std::ptrdiff_t kUncounted = std::numeric_limits<std::ptrdiff_t>::min() / 2;

  void refresh(std::size_t at) {
    const double* const row = rows_.row(live_[at]);
    const std::span<const Index> later = std::span(live_).subspan(at + 1);
    double least = std::numeric_limits<double>::infinity();
    double tied = least;
    std::ptrdiff_t count = 0;
    for (const Index other : later) {
      if (row[other] > tied) continue;
      if (row[other] * kTie < least) {
        least = row[other];
        tied = least * kTie;
        count = 0;
      }
      ++count;
    }
    bounds_[live_[at]] = least;
    ties_[live_[at]] = count;
  }

  /// Places in `live_`.
  std::pair<std::size_t, std::size_t> closest_pair(RandomStream* random) {
    std::ptrdiff_t pairs = 0;
    while (pairs == 0) {
      const double tied = least_difference(bounds_, zeros_.data()) * kTie;
      lowest_.clear();
      for (std::size_t at = 0; at < live_.size(); ++at) {
        if (bounds_[live_[at]] > tied) continue;
        if (ties_[live_[at]] <= 0) refresh(at);
        if (bounds_[live_[at]] > tied) continue;
        lowest_.push_back(at);
        pairs += ties_[live_[at]];
      }
    }
    std::ptrdiff_t skip = 0;
    if (random != nullptr)
      skip = static_cast<std::ptrdiff_t>(random->below(static_cast<std::size_t>(pairs)));
    auto low = lowest_.begin();
    while (skip >= ties_[live_[*low]]) skip -= ties_[live_[*low++]];
    const double* const row = rows_.row(live_[*low]);
    const double tied = bounds_[live_[*low]] * kTie;
    std::size_t high = *low + 1;
    for (std::size_t at = high; at < live_.size() && skip >= 0; ++at) {
      if (row[live_[at]] > tied) continue;
      high = at;
      --skip;
    }
    return {*low, high};
  }

  ClusterRows rows_;
  std::vector<Index> live_;
  std::vector<double> zeros_;
  std::vector<double> bounds_;
  /// How many later clusters are at the bound; none if it is out of date.
  std::vector<std::ptrdiff_t> ties_;
  std::vector<std::size_t> lowest_;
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

Labels cut_hierarchy(std::span<const Merge> merges, std::size_t k) {
  const std::size_t points = merges.size() + 1;
  boost::disjoint_sets_with_storage<> sets(points);
  for (const Merge& merge : merges.first(points - k)) sets.union_set(merge.first, merge.second);
  Labels labels(points);
  for (std::size_t i = 0; i < points; ++i) labels[i] = static_cast<Index>(sets.find_set(i));
  return in_order_of_appearance(labels);
}

}  // namespace treeatlas
