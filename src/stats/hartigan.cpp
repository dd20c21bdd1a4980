#include "stats/hartigan.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "numeric/layout.hpp"

namespace treeatlas {
namespace {

/// Each point goes to the nearest of `k` points that are drawn far from one another.
Labels seed_in_layout(const Layout& layout, std::size_t k, RandomStream& random) {
  const std::size_t size = layout.points();
  Labels labels(size);
  std::vector<double> squares(size, std::numeric_limits<double>::infinity());
  AlignedVector<float> row(padded<float>(size));
  std::vector<float> place(layout.dimensions());
  for (Index cluster = 0; cluster < k; ++cluster) {
    std::size_t centre = 0;
    if (cluster == 0) {
      centre = random.below(size);
    } else if (std::ranges::max(squares) > 0) {
      centre = random.weighted(squares);
    } else {
      const std::vector<std::size_t> sizes = cluster_sizes(labels);
      while (sizes[labels[centre]] == 1) ++centre;
    }
    layout.get(centre, place.data());
    distances_from(layout, place.data(), size, row.data());
    for (std::size_t i = 0; i < size; ++i) {
      const double square = double{row[i]} * row[i];
      labels[i] = square < squares[i] ? cluster : labels[i];
      squares[i] = std::min(squares[i], square);
    }
    labels[centre] = cluster;
  }
  return labels;
}

/// The clusters' sums, exactly, and their means as the kernel takes them.
class Means {
 public:
  Means(const Matrix& axes, double scale, std::size_t k)
      : axes_(&axes),
        scale_(scale),
        sums_(k, axes.rows()),
        sizes_(k),
        joining_(k),
        means_(axes.rows(), k) {}

  const Layout& layout() const { return means_; }
  double size(Index cluster) const { return sizes_[cluster]; }
  /// A point at distance d from the mean adds so much times d^2 by joining.
  float joining(Index cluster) const { return joining_[cluster]; }

  void add(std::size_t point, Index cluster, double sign) {
    sizes_[cluster] += sign;
    joining_[cluster] = static_cast<float>(sizes_[cluster] / (sizes_[cluster] + 1));
    const double scale = scale_ / sizes_[cluster];
    for (std::size_t k = 0; k < axes_->rows(); ++k) {
      sums_(cluster, k) += sign * (*axes_)(k, point);
      means_.axis(k)[cluster] = static_cast<float>(sums_(cluster, k) * scale);
    }
  }

  double square_to(std::size_t point, Index cluster) const {
    double square = 0;
    for (std::size_t k = 0; k < axes_->rows(); ++k) {
      const double step = (*axes_)(k, point) - sums_(cluster, k) / sizes_[cluster];
      square += step * step;
    }
    return square;
  }

 private:
  const Matrix* axes_;
  double scale_;
  Matrix sums_;
  std::vector<double> sizes_;
  std::vector<float> joining_;
  Layout means_;
};

}  // namespace

Partition hartigan(const Matrix& axes, std::size_t k, RandomStream random) {
  constexpr std::size_t kMostPasses = 100;
  constexpr float kRounding = 1 - 1e-6F;
  const std::size_t size = axes.cols();
  const auto [least, most] = std::ranges::minmax(axes.values());
  const double scale = most > least ? 1 / (most - least) : 1;
  const Layout layout(axes, axes.rows(), scale);
  Partition result{seed_in_layout(layout, k, random)};
  Means means(axes, scale, k);
  for (std::size_t i = 0; i < size; ++i) means.add(i, result.labels[i], 1);

  AlignedVector<float> row(padded<float>(k));
  std::vector<float> place(axes.rows());
  for (std::size_t step = 0, idle = 0; idle < size && step < kMostPasses * size; ++step, ++idle) {
    const std::size_t point = step % size;
    const Index own = result.labels[point];
    if (means.size(own) == 1) continue;
    layout.get(point, place.data());
    distances_from(means.layout(), place.data(), k, row.data());
    Index best = own;
    float lowest = kRounding * row[own] * row[own] *
                   static_cast<float>(means.size(own) / (means.size(own) - 1));
    for (Index cluster = 0; cluster < k; ++cluster) {
      const float cost = row[cluster] * row[cluster] * means.joining(cluster);
      if (cost >= lowest || cluster == own) continue;
      lowest = cost;
      best = cluster;
    }
    if (best == own) continue;
    means.add(point, own, -1);
    means.add(point, result.labels[point] = best, 1);
    idle = 0;
  }
  for (std::size_t i = 0; i < size; ++i) result.cost += means.square_to(i, result.labels[i]);
  return result;
}

}  // namespace treeatlas
