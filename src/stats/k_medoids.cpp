#include "stats/k_medoids.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>
#include <utility>

#include "numeric/row_scans.hpp"
#include "stats/descriptive.hpp"

namespace treeatlas {
namespace {

constexpr std::size_t kStarts = 3;

/// One start. It weighs all swaps with a block of candidates at once, and makes the best.
class SwapSearch {
 public:
  SwapSearch(const Matrix& distances, std::size_t k, RandomStream random)
      : distances_(&distances), size_(distances.rows()) {
    forget_medoids();
    for (Index cluster = 0; cluster < k; ++cluster) {
      result_.medoids.push_back(cluster == 0 ? static_cast<Index>(random.below(size_))
                                             : draw_far_point(random));
      claim_points(cluster);
    }
    list_members();
  }

  Medoids run() && {
    const std::size_t width = std::clamp<std::size_t>(size_ / 128 * 8, 16, 256);
    const std::size_t blocks = (size_ + width - 1) / width;
    for (std::size_t block = 0, idle = 0; idle < blocks; block = (block + 1) % blocks) {
      idle = improve(block * width, std::min(width, size_ - block * width)) ? 0 : idle + 1;
    }
    return std::move(result_);
  }

 private:
  /// As in k-means++, with a chance in proportion to the distance from the medoids so far.
  Index draw_far_point(RandomStream& random) const {
    if (std::ranges::any_of(nearest_, [](double distance) { return distance > 0; }))
      return static_cast<Index>(random.weighted(nearest_));
    Index point = 0;
    while (std::ranges::find(result_.medoids, point) != result_.medoids.end()) ++point;
    return point;
  }

  void forget_medoids() {
    nearest_.assign(size_, kInfinity);
    second_.assign(size_, kInfinity);
    result_.labels.resize(size_);
  }

  /// Gives the cluster the points that are nearer to its medoid than to those before it.
  void claim_points(Index cluster) {
    const std::span<const double> row = distances_->row(result_.medoids[cluster]);
    for (std::size_t i = 0; i < size_; ++i) {
      const double distance = row[i];
      const double nearest = nearest_[i];
      // A mask, since which is nearer cannot be predicted.
      const Index is_nearer = -static_cast<Index>(distance < nearest);
      result_.labels[i] = (cluster & is_nearer) | (result_.labels[i] & ~is_nearer);
      second_[i] = std::min(second_[i], std::max(nearest, distance));
      nearest_[i] = std::min(nearest, distance);
    }
    // A medoid that coincides with another still heads its own cluster.
    result_.labels[result_.medoids[cluster]] = cluster;
  }

  void list_members() {
    result_.cost = std::accumulate(nearest_.begin(), nearest_.end(), 0.0);
    members_.resize(result_.medoids.size());
    for (std::vector<CappedRow>& rows : members_) rows.clear();
    for (std::size_t i = 0; i < size_; ++i)
      members_[result_.labels[i]].push_back({distances_->row(i).data(), nearest_[i], second_[i]});
  }

  bool improve(std::size_t first, std::size_t count) {
    constexpr double kRounding = 1e-11;
    const std::size_t k = result_.medoids.size();
    // What each cluster's points would cost with a candidate added, with and without their medoid.
    Matrix with(k, count);
    Matrix without(k, count);
    for (std::size_t cluster = 0; cluster < k; ++cluster)
      add_capped(members_[cluster], first, count, &with(cluster, 0), &without(cluster, 0));
    double best = result_.cost * (1 - kRounding);
    std::pair swap{k, first};
    for (std::size_t j = 0; j < count; ++j) {
      double all = 0;
      for (std::size_t cluster = 0; cluster < k; ++cluster) all += with(cluster, j);
      for (std::size_t cluster = 0; cluster < k; ++cluster) {
        const double cost = all - with(cluster, j) + without(cluster, j);
        if (cost < best) {
          best = cost;
          swap = {cluster, first + j};
        }
      }
    }
    if (swap.first == k) return false;
    result_.medoids[swap.first] = static_cast<Index>(swap.second);
    forget_medoids();
    for (Index cluster = 0; cluster < k; ++cluster) claim_points(cluster);
    list_members();
    return true;
  }

  const Matrix* distances_;
  std::size_t size_;
  Medoids result_;
  /// Each point's distance to its medoid and to the next nearest.
  std::vector<double> nearest_;
  std::vector<double> second_;
  /// The same by cluster, with each point's row.
  std::vector<std::vector<CappedRow>> members_;
};

}  // namespace

std::vector<Medoids> k_medoids(const Matrix& distances, std::span<const std::size_t> ks,
                               std::uint64_t seed, const Context& context) {
  std::vector<Medoids> starts(ks.size() * kStarts);
  const auto search = [&](std::size_t i) {
    const std::size_t k = ks[i / kStarts];
    assert(k >= 1 && k <= distances.rows());
    starts[i] = SwapSearch(distances, k, RandomStream(seed, k * kStarts + i % kStarts)).run();
  };
  parallel_for(context, starts.size(), search, "k-medoids");
  std::vector<Medoids> best;
  for (std::size_t i = 0; i < starts.size(); i += kStarts) {
    best.push_back(std::ranges::min(std::span(starts).subspan(i, kStarts), {}, &Medoids::cost));
  }
  return best;
}

}  // namespace treeatlas
