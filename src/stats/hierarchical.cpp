#include "treeatlas/stats/hierarchical.hpp"

#include <algorithm>
#include <array>
#include <boost/pending/disjoint_sets.hpp>
#include <cmath>
#include <limits>
#include <utility>

namespace treeatlas {
namespace {

/// Distances that differ by less are tied.
constexpr double kTie = 1 + 1e-10;

/// Muellner's (2011) generic method. A cluster is named by its last point, and remembers a bound on
/// its distance to the later ones, which is made exact only when it is the lowest.
class Agglomeration {
 public:
  Agglomeration(Matrix distances, Linkage linkage)
      : distances_(std::move(distances)),
        linkage_(linkage),
        live_(all_indices(distances_.rows())),
        sizes_(live_.size(), 1),
        bounds_(live_.size()),
        ties_(live_.size()) {
    if (linkage == Linkage::kWard) {
      for (double& value : distances_.values()) value *= value;
    }
    for (std::size_t at = 0; at < live_.size(); ++at) refresh(at);
  }

  Merge merge_closest(RandomStream* random) {
    const auto [low, high] = closest_pair(random);
    const Index gone = live_[low];
    const Index kept = live_[high];
    const double height = distances_(gone, kept);
    live_.erase(live_.begin() + static_cast<std::ptrdiff_t>(low));
    for (std::size_t at = 0; at < live_.size(); ++at) {
      // Writing down a column misses the cache at every step.
      constexpr std::size_t kAhead = 16;
      if (at + kAhead < live_.size()) __builtin_prefetch(&distances_(live_[at + kAhead], kept), 1);
      const Index other = live_[at];
      if (other == kept) continue;
      const double to_gone = distances_(gone, other);
      const double to_kept = distances_(kept, other);
      const double joint = to_union(to_gone, to_kept, height, {gone, kept, other});
      distances_(kept, other) = distances_(other, kept) = joint;
      if (other > kept) continue;
      const double tied = bounds_[other] * kTie;
      if (other < gone && to_gone <= tied) --ties_[other];
      if (to_kept <= tied) --ties_[other];
      if (joint <= tied) ++ties_[other];
      if (joint * kTie >= bounds_[other]) continue;
      bounds_[other] = joint;
      ties_[other] = 1;
    }
    sizes_[kept] += sizes_[gone];
    refresh(high - 1);
    return {gone, kept, linkage_ == Linkage::kWard ? std::sqrt(height) : height};
  }

 private:
  /// The update of Lance and Williams (1967), for the union of the first two `clusters`.
  double to_union(double to_a, double to_b, double between, std::array<Index, 3> clusters) const {
    const double a = sizes_[clusters[0]];
    const double b = sizes_[clusters[1]];
    const double c = sizes_[clusters[2]];
    switch (linkage_) {
      case Linkage::kAverage:
        return (a * to_a + b * to_b) / (a + b);
      case Linkage::kComplete:
        return std::max(to_a, to_b);
      case Linkage::kSingle:
        return std::min(to_a, to_b);
      case Linkage::kWard:
        break;
    }
    return ((a + c) * to_a + (b + c) * to_b - c * between) / (a + b + c);
  }

  void refresh(std::size_t at) {
    const std::span<const double> row = distances_.row(live_[at]);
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
      double tied = std::numeric_limits<double>::infinity();
      for (const Index cluster : live_) tied = std::min(tied, bounds_[cluster]);
      tied *= kTie;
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
    const std::span<const double> row = distances_.row(live_[*low]);
    const double tied = bounds_[live_[*low]] * kTie;
    std::size_t high = *low + 1;
    for (std::size_t at = high; at < live_.size() && skip >= 0; ++at) {
      if (row[live_[at]] > tied) continue;
      high = at;
      --skip;
    }
    return {*low, high};
  }

  Matrix distances_;
  Linkage linkage_;
  std::vector<Index> live_;
  std::vector<double> sizes_;
  std::vector<double> bounds_;
  /// How many later clusters are at the bound; none if it is out of date.
  std::vector<std::ptrdiff_t> ties_;
  std::vector<std::size_t> lowest_;
};

}  // namespace

std::vector<Merge> agglomerate(Matrix distances, Linkage linkage, RandomStream* random,
                               const Context& context) {
  const std::size_t points = distances.rows();
  Agglomeration clusters(std::move(distances), linkage);
  std::vector<Merge> merges;
  while (merges.size() + 1 < points) {
    merges.push_back(clusters.merge_closest(random));
    context.stop_if_asked();
    context.progress("merging", merges.size(), points - 1);
  }
  return merges;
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
