#include "treeatlas/numeric/row_scans.hpp"

#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "row_scans.cpp"
#include <hwy/foreach_target.h>  // must come first
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace treeatlas::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Calls `scan(tag, begin, end)` for the whole vectors of `count` values, and again with a tag of
/// one lane for the rest.
template <typename T, typename Scan>
HWY_INLINE void scan_all(std::size_t count, const Scan& scan) {
  const hn::ScalableTag<T> d;
  const std::size_t whole = count / hn::Lanes(d) * hn::Lanes(d);
  scan(d, 0, whole);
  scan(hn::CappedTag<T, 1>(), whole, count);
}

}  // namespace

double weighted_sum_of_squares(std::span<const double> row, const double* weights, double shift) {
  double total = 0;
  scan_all<double>(row.size(), [&](auto d, std::size_t begin, std::size_t end) HWY_ATTR {
    auto sum = hn::Zero(d);
    for (std::size_t i = begin; i < end; i += hn::Lanes(d)) {
      const auto value = hn::Add(hn::LoadU(d, row.data() + i), hn::Set(d, shift));
      sum = hn::Add(sum, hn::Mul(hn::Mul(value, value), hn::LoadU(d, weights + i)));
    }
    total += hn::GetLane(hn::SumOfLanes(d, sum));
  });
  return total;
}

void add_capped(std::span<const double> row, double near, double far, double* near_sums,
                double* far_sums) {
  scan_all<double>(row.size(), [=](auto d, std::size_t begin, std::size_t end) HWY_ATTR {
    for (std::size_t i = begin; i < end; i += hn::Lanes(d)) {
      const auto value = hn::LoadU(d, row.data() + i);
      hn::StoreU(hn::Add(hn::LoadU(d, near_sums + i), hn::Min(value, hn::Set(d, near))), d,
                 near_sums + i);
      hn::StoreU(hn::Add(hn::LoadU(d, far_sums + i), hn::Min(value, hn::Set(d, far))), d,
                 far_sums + i);
    }
  });
}

double least_difference(std::span<const double> row, const double* others) {
  double least = std::numeric_limits<double>::infinity();
  scan_all<double>(row.size(), [&](auto d, std::size_t begin, std::size_t end) HWY_ATTR {
    auto lowest = hn::Set(d, least);
    for (std::size_t i = begin; i < end; i += hn::Lanes(d))
      lowest = hn::Min(lowest, hn::Sub(hn::LoadU(d, row.data() + i), hn::LoadU(d, others + i)));
    least = hn::GetLane(hn::MinOfLanes(d, lowest));
  });
  return least;
}

std::size_t count_at_most(std::span<const float> values, float limit) {
  std::size_t count = 0;
  scan_all<float>(values.size(), [&](auto d, std::size_t begin, std::size_t end) HWY_ATTR {
    for (std::size_t i = begin; i < end; i += hn::Lanes(d)) {
      count += hn::CountTrue(d, hn::Le(hn::LoadU(d, values.data() + i), hn::Set(d, limit)));
    }
  });
  return count;
}

void sum_within_groups(std::span<const double> row, std::size_t point, const double* labels,
                       double* sums, double* squares) {
  const hn::CappedTag<double, kLabellings / 2> d;
  const std::size_t lanes = hn::Lanes(d);
  for (std::size_t first = 0; first < kLabellings; first += 2 * lanes) {
    const auto own0 = hn::LoadU(d, labels + point * kLabellings + first);
    const auto own1 = hn::LoadU(d, labels + point * kLabellings + first + lanes);
    auto sum0 = hn::Zero(d);
    auto sum1 = sum0;
    auto square0 = sum0;
    auto square1 = sum0;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const double* const others = labels + i * kLabellings + first;
      const auto value0 =
          hn::IfThenElseZero(hn::Eq(own0, hn::LoadU(d, others)), hn::Set(d, row[i]));
      const auto value1 =
          hn::IfThenElseZero(hn::Eq(own1, hn::LoadU(d, others + lanes)), hn::Set(d, row[i]));
      sum0 = hn::Add(sum0, value0);
      sum1 = hn::Add(sum1, value1);
      square0 = hn::MulAdd(value0, value0, square0);
      square1 = hn::MulAdd(value1, value1, square1);
    }
    hn::StoreU(sum0, d, sums + first);
    hn::StoreU(sum1, d, sums + first + lanes);
    hn::StoreU(square0, d, squares + first);
    hn::StoreU(square1, d, squares + first + lanes);
  }
}

MappedSums add_axis(std::span<const double> axis, double origin, const double* original,
                    double* squares, float* rounded) {
  MappedSums sums;
  scan_all<double>(axis.size(), [&](auto d, std::size_t begin, std::size_t end) HWY_ATTR {
    const hn::Rebind<float, decltype(d)> narrow;
    auto e = hn::Zero(d);
    auto ee = hn::Zero(d);
    auto ed = hn::Zero(d);
    for (std::size_t i = begin; i < end; i += hn::Lanes(d)) {
      const auto step = hn::Sub(hn::LoadU(d, axis.data() + i), hn::Set(d, origin));
      const auto square = hn::Add(hn::LoadU(d, squares + i), hn::Mul(step, step));
      const auto mapped = hn::Sqrt(square);
      hn::StoreU(square, d, squares + i);
      hn::StoreU(hn::DemoteTo(narrow, mapped), narrow, rounded + i);
      e = hn::Add(e, mapped);
      ee = hn::Add(ee, square);
      ed = hn::Add(ed, hn::Mul(mapped, hn::LoadU(d, original + i)));
    }
    sums.e += hn::GetLane(hn::SumOfLanes(d, e));
    sums.ee += hn::GetLane(hn::SumOfLanes(d, ee));
    sums.ed += hn::GetLane(hn::SumOfLanes(d, ed));
  });
  return sums;
}

}  // namespace treeatlas::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace treeatlas {

HWY_EXPORT(weighted_sum_of_squares);
HWY_EXPORT(add_capped);
HWY_EXPORT(count_at_most);
HWY_EXPORT(add_axis);
HWY_EXPORT(sum_within_groups);
HWY_EXPORT(least_difference);

double least_difference(std::span<const double> row, const double* others) {
  return HWY_DYNAMIC_DISPATCH(least_difference)(row, others);
}

void sum_within_groups(std::span<const double> row, std::size_t point, const double* labels,
                       double* sums, double* squares) {
  HWY_DYNAMIC_DISPATCH(sum_within_groups)(row, point, labels, sums, squares);
}

double weighted_sum_of_squares(std::span<const double> row, const double* weights, double shift) {
  return HWY_DYNAMIC_DISPATCH(weighted_sum_of_squares)(row, weights, shift);
}

void add_capped(std::span<const double> row, double near, double far, double* near_sums,
                double* far_sums) {
  HWY_DYNAMIC_DISPATCH(add_capped)(row, near, far, near_sums, far_sums);
}

std::size_t count_at_most(std::span<const float> values, float limit) {
  return HWY_DYNAMIC_DISPATCH(count_at_most)(values, limit);
}

MappedSums add_axis(std::span<const double> axis, double origin, const double* original,
                    double* squares, float* rounded) {
  return HWY_DYNAMIC_DISPATCH(add_axis)(axis, origin, original, squares, rounded);
}

}  // namespace treeatlas
#endif
