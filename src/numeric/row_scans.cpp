#include "numeric/row_scans.hpp"

#include <hwy/cache_control.h>

#include <algorithm>
#include <limits>
#include <utility>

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

double weighted_sum_of_squares(std::span<const double> row, const double* weights) {
  double total = 0;
  scan_all<double>(row.size(), [&](auto d, std::size_t begin, std::size_t end) HWY_ATTR {
    auto sum = hn::Zero(d);
    for (std::size_t i = begin; i < end; i += hn::Lanes(d)) {
      const auto value = hn::LoadU(d, row.data() + i);
      sum = hn::Add(sum, hn::Mul(hn::Mul(value, value), hn::LoadU(d, weights + i)));
    }
    total += hn::GetLane(hn::SumOfLanes(d, sum));
  });
  return total;
}

void add_capped(std::span<const CappedRow> rows, std::size_t first, std::size_t count,
                double* near_sums, double* far_sums) {
  // The pieces are too short for the processor to foresee, so later ones are fetched meanwhile.
  constexpr std::size_t kTogether = 4;
  constexpr std::size_t kAhead = 8;
  for (std::size_t top = 0; top < rows.size(); top += kTogether) {
    std::array<CappedRow, kTogether> own{};
    std::array<const double*, kTogether> later{};
    for (std::size_t k = 0; k < kTogether; ++k) {
      own[k] = top + k < rows.size() ? rows[top + k] : CappedRow{rows[top].values, 0, 0};
      later[k] = rows[std::min(top + k + kAhead, rows.size() - 1)].values;
    }
    scan_all<double>(count, [=](auto d, std::size_t begin, std::size_t end) HWY_ATTR {
      for (std::size_t i = begin; i < end; i += hn::Lanes(d)) {
        auto near = hn::LoadU(d, near_sums + i);
        auto far = hn::LoadU(d, far_sums + i);
        for (std::size_t k = 0; k < kTogether; ++k) {
          hwy::Prefetch(later[k] + first + i);
          const auto value = hn::LoadU(d, own[k].values + first + i);
          near = hn::Add(near, hn::Min(value, hn::Set(d, own[k].near)));
          far = hn::Add(far, hn::Min(value, hn::Set(d, own[k].far)));
        }
        hn::StoreU(near, d, near_sums + i);
        hn::StoreU(far, d, far_sums + i);
      }
    });
  }
}

double least_difference(std::span<const double> row, const double* others) {
  double least = std::numeric_limits<double>::infinity();
  scan_all<double>(row.size(), [&](auto d, std::size_t begin, std::size_t end) HWY_ATTR {
    const auto at = [&](std::size_t i) HWY_ATTR {
      return hn::Sub(hn::LoadU(d, row.data() + i), hn::LoadU(d, others + i));
    };
    const std::size_t step = hn::Lanes(d);
    auto lowest = hn::Set(d, least);
    std::size_t i = begin;
    for (; i + 4 * step <= end; i += 4 * step) {
      lowest = hn::Min(lowest, hn::Min(hn::Min(at(i), at(i + step)),
                                       hn::Min(at(i + 2 * step), at(i + 3 * step))));
    }
    for (; i < end; i += step) lowest = hn::Min(lowest, at(i));
    least = hn::GetLane(hn::MinOfLanes(d, lowest));
  });
  return least;
}

void find_differences_at_most(std::span<const double> row, const double* others, double limit,
                              std::vector<std::uint32_t>& places) {
  // So few are found that a block of values is first asked whether it has any.
  constexpr std::size_t kBlock = 32;
  const hn::CappedTag<double, kPanel> d;
  const auto search = [&](std::size_t begin, std::size_t end) HWY_ATTR {
    for (std::size_t i = begin; i < end; ++i) {
      if (row[i] - others[i] <= limit) places.push_back(static_cast<std::uint32_t>(i));
    }
  };
  places.clear();
  std::size_t begin = 0;
  for (; begin + kBlock <= row.size(); begin += kBlock) {
    auto lowest = hn::Set(d, std::numeric_limits<double>::infinity());
    for (std::size_t i = 0; i < kBlock; i += hn::Lanes(d)) {
      lowest = hn::Min(
          lowest, hn::Sub(hn::LoadU(d, row.data() + begin + i), hn::LoadU(d, others + begin + i)));
    }
    if (!hn::AllFalse(d, hn::Le(lowest, hn::Set(d, limit)))) search(begin, begin + kBlock);
  }
  search(begin, row.size());
}

void merge_rows(MergedPair pair, const double* to_a, std::span<double> to_b, const double* sizes) {
  scan_all<double>(to_b.size(), [=](auto d, std::size_t begin, std::size_t end) HWY_ATTR {
    for (std::size_t i = begin; i < end; i += hn::Lanes(d)) {
      const auto c = hn::LoadU(d, sizes + i);
      const auto both = hn::Add(hn::Mul(hn::Add(hn::Set(d, pair.a), c), hn::LoadU(d, to_a + i)),
                                hn::Mul(hn::Add(hn::Set(d, pair.b), c), hn::LoadU(d, &to_b[i])));
      const auto sum = hn::Sub(both, hn::Mul(c, hn::Set(d, pair.between)));
      hn::StoreU(hn::Div(sum, hn::Add(hn::Set(d, pair.a + pair.b), c)), d, &to_b[i]);
    }
  });
}

std::size_t lower_gaps(std::span<const double> row, double from, double* gaps, double* via) {
  std::pair least{std::numeric_limits<double>::infinity(), 0.0};
  scan_all<double>(row.size(), [&](auto d, std::size_t begin, std::size_t end) HWY_ATTR {
    auto lowest = hn::Set(d, least.first);
    auto where = hn::Set(d, least.second);
    auto places = hn::Iota(d, static_cast<double>(begin));
    for (std::size_t i = begin; i < end; i += hn::Lanes(d)) {
      const auto value = hn::LoadU(d, row.data() + i);
      const auto old = hn::LoadU(d, gaps + i);
      const auto is_nearer = hn::Lt(value, old);
      const auto gap = hn::IfThenElse(is_nearer, value, old);
      hn::StoreU(gap, d, gaps + i);
      hn::StoreU(hn::IfThenElse(is_nearer, hn::Set(d, from), hn::LoadU(d, via + i)), d, via + i);
      const auto is_lowest = hn::Lt(gap, lowest);
      lowest = hn::IfThenElse(is_lowest, gap, lowest);
      where = hn::IfThenElse(is_lowest, places, where);
      places = hn::Add(places, hn::Set(d, static_cast<double>(hn::Lanes(d))));
    }
    const auto all = hn::MinOfLanes(d, lowest);
    least = {hn::GetLane(all),
             hn::GetLane(hn::MinOfLanes(d, hn::IfThenElse(hn::Eq(lowest, all), where, places)))};
  });
  return static_cast<std::size_t>(least.second);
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

PanelSums weighted_sums_of_squares(const FourRows& rows, std::span<const double> weights) {
  const hn::CappedTag<double, kPanel> d;
  PanelSums sums;
  for (std::size_t first = 0; first < kPanel; first += hn::Lanes(d)) {
    auto s0 = hn::Zero(d);
    auto s1 = s0;
    auto s2 = s0;
    auto s3 = s0;
    for (std::size_t i = 0; i < weights.size() / kPanel; ++i) {
      const auto weight = hn::LoadU(d, &weights[i * kPanel + first]);
      const auto add = [&](std::size_t row, auto& sum) HWY_ATTR {
        const auto value = hn::Set(d, rows[row][i]);
        sum = hn::MulAdd(hn::Mul(value, value), weight, sum);
      };
      add(0, s0);
      add(1, s1);
      add(2, s2);
      add(3, s3);
    }
    hn::StoreU(s0, d, &sums[0][first]);
    hn::StoreU(s1, d, &sums[1][first]);
    hn::StoreU(s2, d, &sums[2][first]);
    hn::StoreU(s3, d, &sums[3][first]);
  }
  return sums;
}

void add_mirrored_products(const FourRows& rows, std::size_t first, double shift, const double* in,
                           double* out) {
  const FourRows own = rows;
  const std::array factors{in[first], in[first + 1], in[first + 2], in[first + 3]};
  scan_all<double>(first, [=](auto d, std::size_t begin, std::size_t end) HWY_ATTR {
    auto s0 = hn::Zero(d);
    auto s1 = s0;
    auto s2 = s0;
    auto s3 = s0;
    for (std::size_t i = begin; i < end; i += hn::Lanes(d)) {
      const auto factor = hn::LoadU(d, in + i);
      auto mirrored = hn::LoadU(d, out + i);
      const auto add = [&](std::size_t row, auto& sum) HWY_ATTR {
        const auto value = hn::Add(hn::LoadU(d, own[row] + i), hn::Set(d, shift));
        const auto square = hn::Mul(value, value);
        sum = hn::MulAdd(square, factor, sum);
        mirrored = hn::MulAdd(square, hn::Set(d, factors[row]), mirrored);
      };
      add(0, s0);
      add(1, s1);
      add(2, s2);
      add(3, s3);
      hn::StoreU(mirrored, d, out + i);
    }
    out[first] += hn::GetLane(hn::SumOfLanes(d, s0));
    out[first + 1] += hn::GetLane(hn::SumOfLanes(d, s1));
    out[first + 2] += hn::GetLane(hn::SumOfLanes(d, s2));
    out[first + 3] += hn::GetLane(hn::SumOfLanes(d, s3));
  });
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
HWY_EXPORT(weighted_sums_of_squares);
HWY_EXPORT(add_capped);
HWY_EXPORT(count_at_most);
HWY_EXPORT(add_axis);
HWY_EXPORT(least_difference);
HWY_EXPORT(find_differences_at_most);
HWY_EXPORT(merge_rows);
HWY_EXPORT(lower_gaps);
HWY_EXPORT(add_mirrored_products);

void find_differences_at_most(std::span<const double> row, const double* others, double limit,
                              std::vector<std::uint32_t>& places) {
  HWY_DYNAMIC_DISPATCH(find_differences_at_most)(row, others, limit, places);
}

void merge_rows(MergedPair pair, const double* to_a, std::span<double> to_b, const double* sizes) {
  HWY_DYNAMIC_DISPATCH(merge_rows)(pair, to_a, to_b, sizes);
}

std::size_t lower_gaps(std::span<const double> row, double from, double* gaps, double* via) {
  return HWY_DYNAMIC_DISPATCH(lower_gaps)(row, from, gaps, via);
}

void add_mirrored_products(const FourRows& rows, std::size_t first, double shift, const double* in,
                           double* out) {
  HWY_DYNAMIC_DISPATCH(add_mirrored_products)(rows, first, shift, in, out);
}

double least_difference(std::span<const double> row, const double* others) {
  return HWY_DYNAMIC_DISPATCH(least_difference)(row, others);
}

PanelSums weighted_sums_of_squares(const FourRows& rows, std::span<const double> weights) {
  return HWY_DYNAMIC_DISPATCH(weighted_sums_of_squares)(rows, weights);
}

double weighted_sum_of_squares(std::span<const double> row, const double* weights) {
  return HWY_DYNAMIC_DISPATCH(weighted_sum_of_squares)(row, weights);
}

void add_capped(std::span<const CappedRow> rows, std::size_t first, std::size_t count,
                double* near_sums, double* far_sums) {
  HWY_DYNAMIC_DISPATCH(add_capped)(rows, first, count, near_sums, far_sums);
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
