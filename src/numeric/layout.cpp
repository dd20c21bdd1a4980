#include "numeric/layout.hpp"

#include <algorithm>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "layout.cpp"
#include <hwy/foreach_target.h>  // must come first
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace treeatlas::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, kLanes<float>>;

/// Keeps points that coincide from dividing by 0.
constexpr float kTiny = 1e-24F;

/// The squared distances of a vector of points from the place whose coordinates are `step` apart.
HWY_INLINE auto squares_at(const Layout& layout, std::size_t first, const float* place,
                           std::size_t step) {
  const Tag d;
  auto sum = hn::Zero(d);
  for (std::size_t k = 0; k < layout.dimensions(); ++k) {
    const auto offset = hn::Sub(hn::Load(d, layout.axis(k) + first), hn::Set(d, place[k * step]));
    sum = hn::MulAdd(offset, offset, sum);
  }
  return sum;
}

HWY_INLINE auto distances_at(const Layout& layout, std::size_t first, std::size_t point) {
  return hn::Sqrt(
      hn::Add(squares_at(layout, first, layout.axis(0) + point, padded<float>(layout.points())),
              hn::Set(Tag(), kTiny)));
}

}  // namespace

void distances_from(const Layout& layout, const float* place, std::size_t count, float* out) {
  const Tag d;
  for (std::size_t i = 0; i < count; i += hn::Lanes(d))
    hn::Store(hn::Sqrt(squares_at(layout, i, place, 1)), d, out + i);
}

double add_springs(const Layout& layout, std::size_t point, const float* rest, bool relative,
                   float* scratch, Layout& gradient) {
  const Tag d;
  auto energy = hn::Zero(d);
  for (std::size_t i = 0; i < point; i += hn::Lanes(d)) {
    const auto length = distances_at(layout, i, point);
    const auto target = hn::Load(d, rest + i);
    const auto divisor = relative ? hn::Mul(length, target) : length;
    const auto counts = hn::And(hn::FirstN(d, point - i), hn::Gt(divisor, hn::Zero(d)));
    const auto stretch = hn::Sub(length, target);
    const auto pull = hn::IfThenElseZero(counts, hn::Div(stretch, divisor));
    energy = hn::MulAdd(hn::Mul(pull, length), stretch, energy);
    hn::Store(pull, d, scratch + i);
  }
  for (std::size_t k = 0; k < layout.dimensions(); ++k) {
    const float* const axis = layout.axis(k);
    float* const slope = gradient.axis(k);
    const auto own = hn::Set(d, axis[point]);
    auto sum = hn::Zero(d);
    for (std::size_t i = 0; i < point; i += hn::Lanes(d)) {
      const auto force = hn::Mul(hn::Load(d, scratch + i), hn::Sub(own, hn::Load(d, axis + i)));
      sum = hn::Add(sum, force);
      hn::Store(hn::Sub(hn::Load(d, slope + i), force), d, slope + i);
    }
    slope[point] += hn::GetLane(hn::SumOfLanes(d, sum));
  }
  return hn::GetLane(hn::SumOfLanes(d, energy));
}

void settle_around(Layout& layout, std::size_t point, const float* rest, float radius, float rate) {
  const Tag d;
  for (std::size_t i = 0; i < layout.points(); i += hn::Lanes(d)) {
    const auto length = distances_at(layout, i, point);
    const auto moves =
        hn::And(hn::FirstN(d, layout.points() - i), hn::Le(length, hn::Set(d, radius)));
    const auto share = hn::IfThenElseZero(
        moves, hn::Div(hn::Mul(hn::Set(d, rate), hn::Sub(hn::Load(d, rest + i), length)), length));
    for (std::size_t k = 0; k < layout.dimensions(); ++k) {
      float* const axis = layout.axis(k);
      const auto place = hn::Load(d, axis + i);
      hn::Store(hn::MulAdd(share, hn::Sub(place, hn::Set(d, axis[point])), place), d, axis + i);
    }
  }
}

std::size_t lower_gaps(const Layout& layout, const float* place, std::size_t count, float* gaps) {
  const Tag d;
  const auto far = hn::Set(d, std::numeric_limits<float>::max());
  auto least = far;
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto gap = hn::Min(hn::Load(d, gaps + i), squares_at(layout, i, place, 1));
    hn::Store(gap, d, gaps + i);
    least = hn::Min(least, hn::IfThenElse(hn::FirstN(d, count - i), gap, far));
  }
  least = hn::MinOfLanes(d, least);
  std::size_t first = 0;
  while (hn::AllFalse(d, hn::Eq(hn::Load(d, gaps + first), least))) first += hn::Lanes(d);
  return first +
         static_cast<std::size_t>(hn::FindFirstTrue(d, hn::Eq(hn::Load(d, gaps + first), least)));
}

double repel(const Layout& layout, std::size_t begin, std::size_t end, std::span<const Mass> masses,
             Layout& force) {
  const Tag d;
  const auto one = hn::Set(d, 1);
  double total = 0;
  for (std::size_t i = begin; i < end; i += hn::Lanes(d)) {
    const auto x = hn::Load(d, layout.axis(0) + i);
    const auto y = hn::Load(d, layout.axis(1) + i);
    const auto z = hn::Load(d, layout.axis(2) + i);
    auto sum = hn::Zero(d);
    auto along_x = sum;
    auto along_y = sum;
    auto along_z = sum;
    for (const Mass& mass : masses) {
      const auto dx = hn::Sub(x, hn::Set(d, mass.x));
      const auto dy = hn::Sub(y, hn::Set(d, mass.y));
      const auto dz = hn::Sub(z, hn::Set(d, mass.z));
      const auto q = hn::Div(one, hn::MulAdd(dx, dx, hn::MulAdd(dy, dy, hn::MulAdd(dz, dz, one))));
      const auto weighted = hn::Mul(q, hn::Set(d, mass.points));
      const auto push = hn::Mul(q, weighted);
      sum = hn::Add(sum, weighted);
      along_x = hn::MulAdd(push, dx, along_x);
      along_y = hn::MulAdd(push, dy, along_y);
      along_z = hn::MulAdd(push, dz, along_z);
    }
    hn::Store(along_x, d, force.axis(0) + i);
    hn::Store(along_y, d, force.axis(1) + i);
    hn::Store(along_z, d, force.axis(2) + i);
    total += hn::GetLane(hn::SumOfLanes(d, hn::IfThenElseZero(hn::FirstN(d, end - i), sum)));
  }
  return total;
}

Position attract(std::span<const Position> places, std::size_t dimensions, const Position& own,
                 std::span<const std::int32_t> others, const float* weights) {
  const Tag d;
  auto along_x = hn::Zero(d);
  auto along_y = along_x;
  auto along_z = along_x;
  for (std::size_t i = 0; i < others.size(); i += hn::Lanes(d)) {
    const auto at = hn::Load(hn::RebindToSigned<Tag>(), others.data() + i);
    const auto offset = [&](std::size_t k) HWY_ATTR {
      return k < dimensions
                 ? hn::Sub(hn::Set(d, own[k]), hn::GatherIndex(d, places[0].data() + k, at))
                 : hn::Zero(d);
    };
    const auto dx = offset(0);
    const auto dy = offset(1);
    const auto dz = offset(2);
    const auto pull =
        hn::Div(hn::Load(d, weights + i),
                hn::MulAdd(dx, dx, hn::MulAdd(dy, dy, hn::MulAdd(dz, dz, hn::Set(d, 1)))));
    along_x = hn::MulAdd(pull, dx, along_x);
    along_y = hn::MulAdd(pull, dy, along_y);
    along_z = hn::MulAdd(pull, dz, along_z);
  }
  return {hn::GetLane(hn::SumOfLanes(d, along_x)), hn::GetLane(hn::SumOfLanes(d, along_y)),
          hn::GetLane(hn::SumOfLanes(d, along_z)), 0};
}

}  // namespace treeatlas::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace treeatlas {

HWY_EXPORT(distances_from);
HWY_EXPORT(add_springs);
HWY_EXPORT(settle_around);
HWY_EXPORT(lower_gaps);
HWY_EXPORT(repel);
HWY_EXPORT(attract);

Position attract(std::span<const Position> places, std::size_t dimensions, const Position& own,
                 std::span<const std::int32_t> others, const float* weights) {
  return HWY_DYNAMIC_DISPATCH(attract)(places, dimensions, own, others, weights);
}

Layout::Layout(const Matrix& axes, std::size_t dimensions, double scale)
    : Layout(dimensions, axes.cols()) {
  for (std::size_t k = 0; k < dimensions; ++k) {
    std::ranges::transform(axes.row(k), axis(k),
                           [&](double value) { return static_cast<float>(value * scale); });
  }
}

Matrix Layout::to_matrix(double scale) const {
  Matrix axes(dimensions_, points_);
  for (std::size_t k = 0; k < dimensions_; ++k) {
    std::transform(axis(k), axis(k) + points_, axes.row(k).begin(),
                   [&](float value) { return value * scale; });
  }
  return axes;
}

void distances_from(const Layout& layout, const float* place, std::size_t count, float* out) {
  HWY_DYNAMIC_DISPATCH(distances_from)(layout, place, count, out);
}

double add_springs(const Layout& layout, std::size_t point, const float* rest, bool relative,
                   float* scratch, Layout& gradient) {
  return HWY_DYNAMIC_DISPATCH(add_springs)(layout, point, rest, relative, scratch, gradient);
}

void settle_around(Layout& layout, std::size_t point, const float* rest, float radius, float rate) {
  HWY_DYNAMIC_DISPATCH(settle_around)(layout, point, rest, radius, rate);
}

std::size_t lower_gaps(const Layout& layout, const float* place, std::size_t count, float* gaps) {
  return HWY_DYNAMIC_DISPATCH(lower_gaps)(layout, place, count, gaps);
}

double repel(const Layout& layout, std::size_t begin, std::size_t end, std::span<const Mass> masses,
             Layout& force) {
  return HWY_DYNAMIC_DISPATCH(repel)(layout, begin, end, masses, force);
}

}  // namespace treeatlas
#endif
