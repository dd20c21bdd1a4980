#include "treeatlas/stats/maps.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "numeric/row_scans.hpp"
#include "stats/neighbours.hpp"

namespace treeatlas {
namespace {

constexpr std::size_t kNeighbours = 10;
constexpr float kFarthest = std::numeric_limits<float>::infinity();

/// Sums over some points, for one number of dimensions.
struct Totals {
  std::size_t intrusion = 0;
  std::size_t extrusion = 0;
  double intrusion_squares = 0;
  double extrusion_squares = 0;
  MappedSums mapped;
  double d = 0;
  double dd = 0;

  void operator+=(const Totals& other) {
    intrusion += other.intrusion;
    extrusion += other.extrusion;
    intrusion_squares += other.intrusion_squares;
    extrusion_squares += other.extrusion_squares;
    mapped = {mapped.e + other.mapped.e, mapped.ee + other.mapped.ee, mapped.ed + other.mapped.ed};
    d += other.d;
    dd += other.dd;
  }
};

/// By how much the ranks in `row` of `points` exceed those of its own nearest `neighbours`.
std::size_t excess_rank(std::span<const float> row, std::span<const Index> neighbours,
                        std::span<const Index> points) {
  std::size_t excess = 0;
  for (const Index point : points) {
    if (std::ranges::find(neighbours, point) != neighbours.end()) continue;
    const std::size_t rank =
        count_at_most(row.first(point + 1), row[point]) +
        count_at_most(row.subspan(point + 1), std::nextafter(row[point], -kFarthest));
    excess += rank - neighbours.size();
  }
  return excess;
}

class PointScorer {
 public:
  PointScorer(const Matrix& distances, const Matrix& axes, std::size_t fewest, std::size_t k)
      : distances_(&distances),
        axes_(&axes),
        fewest_(fewest),
        k_(k),
        original_(axes.cols()),
        mapped_(axes.cols()) {
    // Points that a map puts in one place are apart by rounding alone; this start hides that.
    constexpr double kNoise = 1e-9;
    const auto [least, most] = std::ranges::minmax(axes.row(0));
    noise_ = std::pow(kNoise * (most - least), 2);
  }

  void score(std::size_t point, std::span<Totals> totals) {
    const std::span<const double> row = distances_->row(point);
    Totals own;
    for (std::size_t i = 0; i < row.size(); ++i) {
      original_[i] = static_cast<float>(row[i]);
      own.d += row[i];
      own.dd += row[i] * row[i];
    }
    original_[point] = kFarthest;
    std::vector<Index> near = all_indices(k_);
    find_nearest<float>(original_, near);
    std::vector<Index> near_on_map = near;
    squares_.assign(row.size(), noise_);
    for (std::size_t axis = 0; axis < axes_->rows(); ++axis) {
      own.mapped = add_axis(axes_->row(axis), (*axes_)(axis, point), row.data(), squares_.data(),
                            mapped_.data());
      if (axis + 1 < fewest_) continue;
      mapped_[point] = kFarthest;
      find_nearest<float>(mapped_, near_on_map);
      own.intrusion = excess_rank(original_, near, near_on_map);
      own.extrusion = excess_rank(mapped_, near_on_map, near);
      own.intrusion_squares = std::pow(static_cast<double>(own.intrusion), 2);
      own.extrusion_squares = std::pow(static_cast<double>(own.extrusion), 2);
      totals[axis] += own;
    }
  }

 private:
  const Matrix* distances_;
  const Matrix* axes_;
  std::size_t fewest_;
  std::size_t k_;
  double noise_;
  std::vector<float> original_;
  std::vector<float> mapped_;
  std::vector<double> squares_;
};

MapQuality quality_of(const Totals& sum, double scored, double points, double k) {
  constexpr double kRounding = 1e-8;
  MapQuality quality;
  if (k == 0) return quality;
  const double worst = scored * k * (2 * points - 3 * k - 1) / 2;
  quality.trustworthiness = 1 - static_cast<double>(sum.intrusion) / worst;
  quality.continuity = 1 - static_cast<double>(sum.extrusion) / worst;
  const auto error_of = [&](std::size_t total, double squares) {
    const double spread = squares - std::pow(static_cast<double>(total), 2) / scored;
    return std::sqrt(std::max(0.0, spread) * scored / (scored - 1)) / worst;
  };
  quality.trustworthiness_error = error_of(sum.intrusion, sum.intrusion_squares);
  quality.continuity_error = error_of(sum.extrusion, sum.extrusion_squares);
  const double pairs = scored * (points - 1);
  const double spread_d = sum.dd - sum.d * sum.d / pairs;
  const double spread_e = sum.mapped.ee - sum.mapped.e * sum.mapped.e / pairs;
  if (spread_d > kRounding * sum.dd && spread_e > kRounding * sum.mapped.ee) {
    const double together = sum.mapped.ed - sum.mapped.e * sum.d / pairs;
    quality.correlation = std::clamp(together / std::sqrt(spread_d * spread_e), -1.0, 1.0);
  }
  return quality;
}

}  // namespace

std::vector<MapQuality> map_quality(const Matrix& distances, const Matrix& axes,
                                    const Context& context, std::size_t fewest, std::size_t step) {
  constexpr std::size_t kBlock = 32;
  const std::size_t size = distances.rows();
  const std::size_t scored = (size + step - 1) / step;
  const std::size_t k = std::min(kNeighbours, (size - 1) / 2);
  std::vector<std::vector<Totals>> blocks((scored + kBlock - 1) / kBlock,
                                          std::vector<Totals>(axes.rows()));
  const auto score_block = [&](std::size_t begin, std::size_t end) {
    PointScorer scorer(distances, axes, fewest, k);
    for (std::size_t point = begin; point < end; ++point)
      scorer.score(point * step, blocks[begin / kBlock]);
  };
  parallel_blocks(context, scored, kBlock, score_block, "map quality");

  std::vector<MapQuality> qualities;
  for (std::size_t axis = fewest - 1; axis < axes.rows(); ++axis) {
    Totals sum;
    for (const std::vector<Totals>& block : blocks) sum += block[axis];
    qualities.push_back(quality_of(sum, static_cast<double>(scored), static_cast<double>(size),
                                   static_cast<double>(k)));
  }
  return qualities;
}

}  // namespace treeatlas
