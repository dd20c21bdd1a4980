// A shortest path goes through the apex, or is straight once the sectors that it crosses are laid
// flat. It leaves by one of the first point's two rays and arrives by one of the second's, so there
// are four ways to try.

#include "numeric/cone_distances.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "numeric/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cone_distances.cpp"
#include <hwy/foreach_target.h>  // must come first
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace treeatlas::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<double, kLanes<double>>;
using Vector = hn::Vec<Tag>;

/// A vector's worth of points, field by field.
struct alignas(kVectorBytes) ConePanel {
  template <typename T>
  using Field = std::array<T, kLanes<double>>;

  void set(std::size_t lane, const ConePoint& point) {
    for (std::size_t k = 0; k < flat.size(); ++k) flat[k][lane] = point.flat[k];
    radius[lane] = point.radius;
    for (std::size_t j = 0; j < 2; ++j) {
      along[j][lane] = point.views[j].along;
      across[j][lane] = point.views[j].across;
      ray[j][lane] = point.views[j].ray;
    }
  }

  std::array<Field<double>, ConePoint().flat.size()> flat;
  Field<double> radius;
  std::array<Field<double>, 2> along;
  std::array<Field<double>, 2> across;
  std::array<Field<std::uint64_t>, 2> ray;
};

/// The squared distances in the cone from `a` to the points of a panel from `lane` on.
HWY_INLINE Vector squares_in_cone(const ConePoint& a, const ConePanel& b, std::size_t lane,
                                  double cosine, double sine) {
  const Tag d;
  const auto has_ray = [&](std::size_t j, std::uint64_t rays) HWY_ATTR {
    const hn::RebindToUnsigned<Tag> bits;
    return hn::RebindMask(d, hn::TestBit(hn::Set(bits, rays), hn::Load(bits, &b.ray[j][lane])));
  };
  const Vector through_apex = hn::Add(hn::Set(d, a.radius), hn::Load(d, &b.radius[lane]));
  Vector least = hn::Mul(through_apex, through_apex);
  for (std::size_t way = 0; way < 4; ++way) {
    const ConePoint::View& from = a.views[way / 2];
    const std::size_t j = way % 2;
    const auto same_ray = has_ray(j, from.ray);
    const auto same_sector = hn::And(same_ray, has_ray(1 - j, a.views[1 - way / 2].ray));
    const auto by_sectors_between = [&](double none, double one, double two) HWY_ATTR {
      return hn::IfThenElse(
          same_ray, hn::Set(d, none),
          hn::IfThenElse(has_ray(j, from.neighbours), hn::Set(d, one), hn::Set(d, two)));
    };
    // The ray of `a` is the x axis, with `a` below it and `b` turned to (x, y).
    const Vector c = by_sectors_between(1, cosine, 2 * cosine * cosine - 1);
    const Vector s = by_sectors_between(0, sine, 2 * cosine * sine);
    const Vector along = hn::Load(d, &b.along[j][lane]);
    const Vector across = hn::Load(d, &b.across[j][lane]);
    const Vector x = hn::NegMulAdd(s, across, hn::Mul(c, along));
    const Vector y = hn::MulAdd(c, across, hn::Mul(s, along));
    const Vector dx = hn::Sub(hn::Set(d, from.along), x);
    const Vector dy = hn::Add(hn::Set(d, from.across), hn::IfThenElse(same_sector, hn::Neg(y), y));
    const Vector turn = hn::MulAdd(hn::Set(d, from.along), y, hn::Mul(hn::Set(d, from.across), x));
    const auto passes_apex = hn::Lt(hn::Min(y, turn), hn::Zero(d));
    least = hn::IfThenElse(passes_apex, least, hn::Min(least, hn::MulAdd(dx, dx, hn::Mul(dy, dy))));
  }
  return least;
}

}  // namespace

void cone_distances(std::span<const ConePoint> rows, std::span<const ConePoint> cols, double cosine,
                    std::span<double> out) {
  constexpr std::size_t kWidth = kLanes<double>;
  const Tag d;
  const double sine = std::sqrt(1 - cosine * cosine);
  std::vector<ConePanel> panels(padded<double>(cols.size()) / kWidth);
  for (std::size_t col = 0; col < cols.size(); ++col)
    panels[col / kWidth].set(col % kWidth, cols[col]);
  AlignedVector<double> distances(padded<double>(cols.size()));
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const ConePoint point = rows[row];
    for (std::size_t col = 0; col < cols.size(); col += hn::Lanes(d)) {
      const ConePanel& panel = panels[col / kWidth];
      Vector sum = squares_in_cone(point, panel, col % kWidth, cosine, sine);
      for (std::size_t k = 0; k < point.flat.size(); ++k) {
        const Vector step =
            hn::Sub(hn::Set(d, point.flat[k]), hn::Load(d, &panel.flat[k][col % kWidth]));
        sum = hn::MulAdd(step, step, sum);
      }
      hn::Store(hn::Sqrt(sum), d, &distances[col]);
    }
    std::copy_n(distances.begin(), cols.size(), out.data() + row * cols.size());
  }
}

}  // namespace treeatlas::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace treeatlas {

HWY_EXPORT(cone_distances);

void cone_distances(std::span<const ConePoint> rows, std::span<const ConePoint> cols, double cosine,
                    std::span<double> out) {
  HWY_DYNAMIC_DISPATCH(cone_distances)(rows, cols, cosine, out);
}

}  // namespace treeatlas
#endif
