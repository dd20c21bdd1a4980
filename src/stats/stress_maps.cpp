// Sammon's and Kruskal's maps are both systems of springs; they differ in the rest lengths.

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "numeric/layout.hpp"
#include "numeric/minimize.hpp"
#include "numeric/sort.hpp"
#include "stats/descriptive.hpp"
#include "stats/fitted_maps.hpp"
#include "treeatlas/base/error.hpp"
#include "treeatlas/base/matrix.hpp"

namespace treeatlas {
namespace {

/// Cuts the rows of a triangle into a fixed number of bands of equal area, each with its own sums.
class Bands {
 public:
  Bands(std::size_t dimensions, std::size_t points, const Context& context)
      : context_(&context),
        points_(points),
        gradients_(std::clamp<std::size_t>(points / 128, 1, 32), Layout(dimensions, points)) {}

  std::size_t size() const { return gradients_.size(); }

  /// Calls `visit(band, point, scratch)` for each point; `scratch` holds two padded rows.
  template <typename Visit>
  void for_each_row(const Visit& visit) const {
    parallel_for(*context_, size(), [&](std::size_t band) {
      AlignedVector<float> scratch(2 * padded<float>(points_));
      for (std::size_t point = edge(band); point < edge(band + 1); ++point)
        visit(band, point, scratch.data());
    });
  }

  /// The energy of springs whose rest lengths are `rest_of(point, buffer)`, and its gradient.
  template <typename RestOf>
  double springs(const Layout& layout, bool relative, const RestOf& rest_of,
                 std::span<double> gradient) {
    std::vector<double> energies(size());
    for_each_row([&](std::size_t band, std::size_t point, float* scratch) {
      energies[band] += add_springs(layout, point, rest_of(point, scratch), relative,
                                    scratch + padded<float>(points_), gradients_[band]);
    });
    std::ranges::fill(gradient, 0);
    for (Layout& part : gradients_) {
      for (std::size_t axis = 0; axis < layout.dimensions(); ++axis) {
        for (std::size_t i = 0; i < points_; ++i)
          gradient[axis * points_ + i] += 2.0 * std::exchange(part.axis(axis)[i], 0);
      }
    }
    return std::accumulate(energies.begin(), energies.end(), 0.0);
  }

 private:
  std::size_t edge(std::size_t band) const {
    return static_cast<std::size_t>(
        static_cast<double>(points_) *
        std::sqrt(static_cast<double>(band) / static_cast<double>(size())));
  }

  const Context* context_;
  std::size_t points_;
  std::vector<Layout> gradients_;
};

using LayoutObjective = std::function<double(const Layout&, std::span<double> gradient)>;

/// Minimises from `start` over `unit`. A point's coordinates are searched in units of its `ease`,
/// so that tightly held points do not shorten everyone's steps.
Matrix descend(Matrix start, double unit, std::span<const double> ease,
               const LayoutObjective& objective, const Context& context) {
  constexpr double kTolerance = 2e-4;
  constexpr int kMostSteps = 300;
  const auto scale = [&](std::span<double> values, bool up) {
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] *= up ? ease[i % ease.size()] : 1 / ease[i % ease.size()];
  };
  for (double& value : start.values()) value /= unit;
  scale(start.values(), false);
  Matrix at = start;
  std::size_t steps = 0;
  const auto evaluate = [&](std::span<const double> x, std::span<double> gradient) {
    ++steps;
    context.progress("fitting the map", steps, steps + kMostSteps / 10);
    std::ranges::copy(x, at.values().begin());
    scale(at.values(), true);
    const double value = objective(Layout(at, at.rows()), gradient);
    scale(gradient, true);
    return value;
  };
  minimize(evaluate, start.values(), kTolerance, kMostSteps);
  context.progress("fitting the map", steps, steps);
  scale(start.values(), true);
  return start;
}

/// Points with a weight, pooled by isotonic regression.
struct Pool {
  double sum = 0;
  double weight = 0;
  /// One past its last item.
  std::size_t end = 0;
};

/// Pools adjacent violators (Ayer et al. 1955).
void add_to_monotone(std::vector<Pool>& pools, Pool pool) {
  for (; !pools.empty() && pools.back().sum * pool.weight >= pool.sum * pools.back().weight;
       pools.pop_back()) {
    pool.sum += pools.back().sum;
    pool.weight += pools.back().weight;
  }
  pools.push_back(pool);
}

/// Every pair in order of distance. While fitting, neighbours in that order share a rest length,
/// in a few thousand levels: far more than the monotone fit has steps.
class OrderedPairs {
 public:
  OrderedPairs(const Matrix& distances, double unit) : levels_(distances.rows()) {
    constexpr std::size_t kLevels = 4096;
    keys_.reserve(distances.rows() * (distances.rows() - 1) / 2);
    for (std::uint32_t i = 0; i < distances.rows(); ++i) {
      for (std::uint32_t j = 0; j < i; ++j)
        keys_.push_back(sort_key(static_cast<float>(distances(i, j) / unit), i << kBits | j));
    }
    sort_keys(keys_);
    const std::size_t width = keys_.size() / kLevels + 1;
    for (std::size_t at = 0; at < keys_.size(); ++at) {
      if (at == 0 || (starts_tie(at) && counts_.back() >= static_cast<double>(width)))
        counts_.push_back(0);
      ++counts_.back();
      const auto [i, j] = pair_at(at);
      levels_.row(i)[j] = static_cast<std::uint16_t>(counts_.size() - 1);
    }
  }

  static constexpr unsigned kBits = 16;

  const std::uint16_t* levels_of(std::size_t point) const { return levels_.row(point); }
  std::span<const double> counts() const { return counts_; }

  /// Stress-1 exactly, with no levels.
  double stress_of(const Matrix& axes) const {
    std::vector<Pool> pools;
    Pool tie;
    double squares = 0;
    for (std::size_t at = 0; at < keys_.size(); ++at) {
      const auto [i, j] = pair_at(at);
      double square = 0;
      for (std::size_t k = 0; k < axes.rows(); ++k) square += std::pow(axes(k, i) - axes(k, j), 2);
      squares += square;
      tie = {tie.sum + std::sqrt(square), tie.weight + 1};
      if (at + 1 == keys_.size() || starts_tie(at + 1))
        add_to_monotone(pools, std::exchange(tie, {}));
    }
    double explained = 0;
    for (const Pool& pool : pools) explained += pool.sum * pool.sum / pool.weight;
    return std::sqrt(std::max(0.0, 1 - explained / squares));
  }

 private:
  bool starts_tie(std::size_t at) const { return key_bits(keys_[at]) != key_bits(keys_[at - 1]); }
  std::pair<std::size_t, std::size_t> pair_at(std::size_t at) const {
    return {value_bits(keys_[at]) >> kBits, value_bits(keys_[at]) & UINT16_MAX};
  }

  std::vector<std::uint64_t> keys_;
  Triangle<std::uint16_t> levels_;
  std::vector<double> counts_;
};

/// For each level, the monotone fit to the mapped distances.
std::vector<float> fit_levels(const Layout& layout, const OrderedPairs& pairs, const Bands& bands) {
  const std::span<const double> counts = pairs.counts();
  Matrix sums(bands.size(), counts.size());
  bands.for_each_row([&](std::size_t band, std::size_t point, float* mapped) {
    std::vector<float> place(layout.dimensions());
    layout.get(point, place.data());
    distances_from(layout, place.data(), point, mapped);
    const std::uint16_t* const levels = pairs.levels_of(point);
    double* const own = sums.row(band).data();
    for (std::size_t j = 0; j < point; ++j) own[levels[j]] += mapped[j];
  });
  std::vector<Pool> pools;
  for (std::size_t level = 0; level < counts.size(); ++level) {
    double sum = 0;
    for (std::size_t band = 0; band < sums.rows(); ++band) sum += sums(band, level);
    add_to_monotone(pools, {sum, counts[level], level + 1});
  }
  std::vector<float> fitted;
  for (const Pool& pool : pools)
    fitted.resize(pool.end, static_cast<float>(pool.sum / pool.weight));
  return fitted;
}

double root_mean_square(const Matrix& distances) {
  const std::span<const double> all = distances.values();
  return std::sqrt(std::transform_reduce(all.begin(), all.end(), all.begin(), 0.0)) /
         static_cast<double>(distances.rows());
}

}  // namespace

Embedding sammon_map(const Matrix& distances, const Matrix& start, const Context& context) {
  const std::size_t size = distances.rows();
  const double unit = typical_distance(start);
  Triangle<float> rest(size);
  std::vector<double> ease(size);
  std::vector<double> sums(size);
  parallel_for(context, size, [&](std::size_t i) {
    const std::span<const double> row = distances.row(i);
    double stiffness = 0;
    for (const double distance : row) stiffness += distance > 0 ? unit / distance : 0;
    ease[i] = stiffness > 0 ? std::sqrt(static_cast<double>(size) / stiffness) : 1;
    for (std::size_t j = 0; j < i; ++j) rest.row(i)[j] = static_cast<float>(row[j] / unit);
    sums[i] = std::reduce(row.begin(), row.end()) / (2 * unit);
  });
  Bands bands(start.rows(), size, context);
  const auto energy = [&](const Layout& layout, std::span<double> gradient) {
    return bands.springs(
        layout, true, [&](std::size_t i, float*) { return rest.row(i); }, gradient);
  };
  Matrix axes = descend(start, unit, ease, energy, context);
  std::vector<double> unused(axes.values().size());
  const double stress =
      energy(Layout(axes, axes.rows()), unused) / std::reduce(sums.begin(), sums.end());
  for (double& value : axes.values()) value *= unit;
  return {.axes = std::move(axes), .stress = stress};
}

Embedding kruskal_map(const Matrix& distances, const Matrix& start, const Context& context) {
  constexpr double kBytesPerCell = 13;
  constexpr double kCollapsed = 1e-3;
  const std::size_t size = distances.rows();
  if (size > (1U << OrderedPairs::kBits))
    throw InputError("Kruskal's map takes up to 65536 distinct trees; keep fewer with --thin");
  require_memory(kBytesPerCell * static_cast<double>(size * size), "Kruskal's map",
                 "keep fewer trees with --thin");
  const double unit = typical_distance(start);
  const OrderedPairs pairs(distances, unit);
  Bands bands(start.rows(), size, context);
  const auto squared_stress = [&](const Layout& layout, std::span<double> gradient) {
    const std::vector<float> fitted = fit_levels(layout, pairs, bands);
    const auto rest_of = [&](std::size_t point, float* rest) {
      const std::uint16_t* const levels = pairs.levels_of(point);
      for (std::size_t j = 0; j < point; ++j) rest[j] = fitted[levels[j]];
      return rest;
    };
    const double energy = bands.springs(layout, false, rest_of, gradient);
    Matrix centred = layout.to_matrix();
    for (std::size_t axis = 0; axis < centred.rows(); ++axis) subtract_mean(centred.row(axis));
    const auto points = static_cast<double>(size);
    const double squares = std::pow(typical_distance(centred) * points, 2) / 2;
    for (std::size_t i = 0; i < gradient.size(); ++i)
      gradient[i] = (gradient[i] - 2 * points * centred.values()[i] * energy / squares) / squares;
    return energy / squares;
  };
  Embedding map{descend(start, unit, std::vector(size, 1.0), squared_stress, context)};
  map.stress = pairs.stress_of(map.axes);
  // The fit leaves the scale free, so it is given that of the distances.
  for (std::size_t axis = 0; axis < start.rows(); ++axis) subtract_mean(map.axes.row(axis));
  const double scale = root_mean_square(distances) / typical_distance(map.axes);
  for (double& value : map.axes.values()) value *= scale;
  if (map.stress < kCollapsed && pairs.stress_of(start) > 10 * kCollapsed) {
    map.caveat =
        "a stress so near 0 can mean that Kruskal's map has shrunk groups to points; compare "
        "another method";
  }
  return map;
}

}  // namespace treeatlas
