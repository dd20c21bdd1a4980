// Along the BHV geodesic's topologies, the edges that are there all the way (the steady ones) take
// up alike whatever the changing ones leave of the total. A path is then a straight line in the
// steady edges less their mean, times a polyline in the changing ones, where a rate v has squared
// speed |v|^2 + (sum of v)^2 / steady. For given durations of the segments, the best polyline gives
// each edge a rate of its own less a drag common to the segment. Finding the drags and evening out
// the speeds in turn converges to the shortest.

#include "bhv/projective.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "bhv/small_trees.hpp"

namespace treeatlas::bhv {
namespace {

/// Sums differences between the two trees, for their squared distance once the mean is removed.
struct CentredSquares {
  double count = 0;
  double mean = 0;
  double squares = 0;

  void add(double difference) {
    const double step = difference - mean;
    mean += step / ++count;
    squares += step * (difference - mean);
  }
};

}  // namespace

bool scale_to_unit_total(Clades& tree) {
  const double total = std::accumulate(tree.lengths.begin(), tree.lengths.end(), 0.0);
  for (double& length : tree.lengths) length /= total;
  return total > 0;
}

void bring_to_unit_total(Point& mean, bool rooted) {
  const double total = mean.total();
  if (mean.pendants.size() > kMostExactLeaves && total > 0) return mean.scale(1 / total);
  const std::size_t pendants = mean.pendants.size() - (rooted ? 1 : 0);
  for (double& length : std::span(mean.pendants).first(pendants))
    length = std::max(0.0, length + (1 - total) / static_cast<double>(pendants));
}

double ProjectivePath::distance(const Clades& a, const Clades& b) {
  return a.leaf_count() == kMostExactLeaves ? small_projective_distance(a, b, rooted_)
                                            : bracket(a, b).upper;
}

/// Sorts the edges into steady ones and turns. Returns the squared length of the straight part.
double ProjectivePath::split_edges(const Clades& a, const Clades& b) {
  CentredSquares spread;
  for (Index leaf = 0; leaf + (rooted_ ? 1 : 0) < a.leaf_count(); ++leaf)
    spread.add(a.lengths[leaf] - b.lengths[leaf]);
  geodesic_.for_each_shared([&](double x, double y, Index) {
    if (x + y > 0) spread.add(x - y);
  });
  const std::span<const Leg> legs = geodesic_.legs();
  turns_.assign(legs.size(), {});
  geodesic_.for_each_unshared([&](int side, Index, double length, Index leg) {
    turns_[leg].time = legs[leg].turn();
    if (turns_[leg].time == 0 || turns_[leg].time == 1)
      return spread.add(side == 0 ? length : -length);
    turns_[leg].sides[side] += {1, length, length * length};
  });
  std::erase_if(turns_, [](const Turn& turn) { return turn.time == 0 || turn.time == 1; });
  std::ranges::sort(turns_, {}, &Turn::time);
  steady_ = spread.count;
  return spread.squares;
}

/// Sets each segment's speed and growth from the durations and drags. Returns whether the path is
/// sure to keep every length from going negative: it is if both only rise along it.
bool ProjectivePath::measure_segments() {
  // The own rates of the edges that are changing in each segment, summed from either end.
  rates_.assign(segments_.size(), {});
  for (const std::size_t side : {0, 1}) {
    const std::size_t last = turns_.size() - 1;
    const double sign = side == 0 ? -1 : 1;
    double time = 0;
    double dragged = 0;
    for (std::size_t i = 0; i <= last; ++i) {
      const Segment& passed = segments_[side == 0 ? i : last + 1 - i];
      Turn& turn = turns_[side == 0 ? i : last - i];
      time += passed.duration;
      dragged += passed.duration * passed.drag;
      const auto [count, sum, squares] = turn.sides[side];
      turn.rates = {
          count, (count * dragged + sign * sum) / time,
          (count * dragged * dragged + 2 * sign * dragged * sum + squares) / (time * time)};
    }
    Bundle running;
    for (std::size_t i = last + 1; i-- > 0;) {
      running += turns_[side == 0 ? i : last - i].rates;
      rates_[side == 0 ? i : last + 1 - i] += running;
    }
  }
  bool is_safe = true;
  for (std::size_t i = 0; i < segments_.size(); ++i) {
    constexpr double kRounding = 1e-12;
    Segment& segment = segments_[i];
    const auto [count, sum, squares] = rates_[i];
    segment.growth = sum - count * segment.drag;
    const double own = std::max(0.0, squares - segment.drag * (sum + segment.growth));
    segment.speed = std::sqrt(own + segment.growth * segment.growth / steady_);
    is_safe = is_safe && (i == 0 || (segment.drag >= segments_[i - 1].drag - kRounding &&
                                     segment.growth >= segments_[i - 1].growth - kRounding));
  }
  return is_safe;
}

/// The least length found for the polyline, starting from the measured segments.
double ProjectivePath::tighten() {
  constexpr int kMostRounds = 60;
  constexpr double kConverged = 1e-13;
  double best = std::numeric_limits<double>::infinity();
  double previous = best;
  bool is_safe = true;
  for (int round = 0; round < kMostRounds; ++round) {
    double length = 0;
    for (const Segment& segment : segments_) length += segment.duration * segment.speed;
    if (is_safe) best = std::min(best, length);
    if (std::abs(previous - length) <= kConverged * length) break;
    previous = length;
    for (std::size_t i = 0; i < segments_.size(); ++i) {
      segments_[i].drag = rates_[i].sum / (steady_ + rates_[i].count);
      segments_[i].duration *= segments_[i].speed / length;
    }
    is_safe = measure_segments();
  }
  return best;
}

Bracket ProjectivePath::bracket(const Clades& a, const Clades& b) {
  geodesic_.solve(a, b);
  const double lower = geodesic_.length();
  const double straight = split_edges(a, b);
  if (turns_.empty()) return {lower, lower, lower};

  segments_.assign(turns_.size() + 1, {});
  for (std::size_t i = 0; i < segments_.size(); ++i) {
    segments_[i].duration =
        (i < turns_.size() ? turns_[i].time : 1) - (i > 0 ? turns_[i - 1].time : 0);
  }
  measure_segments();
  double untightened = 0;
  for (const Segment& segment : segments_) {
    untightened += segment.duration * std::sqrt(straight + segment.speed * segment.speed);
  }
  const double polyline = tighten();
  return {lower, std::max(lower, std::sqrt(straight + polyline * polyline)), untightened};
}

}  // namespace treeatlas::bhv
