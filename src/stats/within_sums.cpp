#include "stats/within_sums.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "numeric/simd.hpp"
#include "numeric/subset_sums.hpp"

namespace treeatlas {
namespace {

/// Tables take time in proportion to the groups, and lists of members in inverse proportion.
constexpr std::size_t kMostTabledGroups = 5;

/// Sums rows of the distances by group, for a strip of columns at a time. Each labelling has a
/// subset for every group but its last, and the last subset is of all the points.
class GroupSubsets {
 public:
  GroupSubsets(const Matrix& distances, std::span<const Labels> labellings, std::size_t groups)
      : distances_(&distances),
        labellings_(labellings),
        stride_(groups - 1),
        sums_(labellings.size() * stride_ + 1),
        members_((distances.rows() / kStripsPerPass + 1) * sums_.size()) {
    std::vector<std::uint32_t> bits(groups);
    for (std::size_t top = 0; top < distances.rows(); top += kStripsPerPass) {
      std::uint32_t* members = members_from(top);
      for (const Labels& labels : labellings) {
        std::ranges::fill(bits, 0);
        for (std::size_t i = top; i < std::min(top + kStripsPerPass, labels.size()); ++i)
          bits[labels[i]] |= 1U << (i - top);
        members = std::copy_n(bits.begin(), stride_, members);
      }
      *members = UINT32_MAX;
    }
  }

  /// For the strip of points from `left` on, sets `out` to the sums of `term(distance, row)` over
  /// those of the first `rows` that are in the point's group.
  template <typename Term>
  void sum(std::size_t left, std::size_t rows, const Term& term, Matrix& out) {
    const std::size_t width = std::min(kStrip, distances_->cols() - left);
    std::ranges::fill(sums_, Strip{});
    for (std::size_t top = 0; top < rows; top += kStripsPerPass) {
      std::array<Strip, kStripsPerPass> strips{};
      for (std::size_t row = top; row < std::min(top + kStripsPerPass, rows); ++row) {
        // The processor would not foresee the next pass's short pieces of rows.
        const std::span<const double> later =
            distances_->row(std::min(row + kStripsPerPass, rows - 1)).subspan(left, width);
        for (const std::size_t col : {std::size_t{0}, width / 2, width - 1})
          __builtin_prefetch(&later[col]);
        std::ranges::transform(distances_->row(row).subspan(left, width), strips[row - top].begin(),
                               [&](double distance) { return term(distance, row); });
      }
      add_subsets(strips, members_from(top), sums_);
    }
    for (std::size_t i = 0; i < labellings_.size(); ++i) {
      const Strip last = sums_of_last_group(i);
      const std::span<const Index> labels = std::span(labellings_[i]).subspan(left, width);
      for (std::size_t col = 0; col < width; ++col) {
        const std::array choices{last[col], sums_[i * stride_ + labels[col]][col]};
        out(i, left + col) = choices[labels[col] < stride_ ? 1 : 0];
      }
    }
  }

 private:
  std::uint32_t* members_from(std::size_t top) {
    return &members_[top / kStripsPerPass * sums_.size()];
  }

  Strip sums_of_last_group(std::size_t labelling) const {
    // A group of equal points must have sums of exactly 0.
    constexpr double kRounding = 1e-14;
    const Strip& all = sums_.back();
    Strip rest = all;
    for (const Strip& other : std::span(sums_).subspan(labelling * stride_, stride_)) {
      for (std::size_t col = 0; col < kStrip; ++col) rest[col] -= other[col];
    }
    for (std::size_t col = 0; col < kStrip; ++col)
      rest[col] = rest[col] > kRounding * all[col] ? rest[col] : 0;
    return rest;
  }

  const Matrix* distances_;
  std::span<const Labels> labellings_;
  std::size_t stride_;
  AlignedVector<Strip> sums_;
  /// For each pass, those of each subset.
  std::vector<std::uint32_t> members_;
};

void sum_by_tables(const Matrix& distances, std::span<const Labels> labellings, std::size_t groups,
                   WithinSums& within) {
  GroupSubsets subsets(distances, labellings, groups);
  for (std::size_t left = 0; left < distances.cols(); left += kStrip) {
    const auto square = [](double distance, std::size_t) { return distance * distance; };
    subsets.sum(left, distances.rows(), square, within.squares);
    // Half the matrix is enough for the groups' totals.
    const auto both_ways = [&](double distance, std::size_t row) {
      return row < left ? 2 * distance : distance;
    };
    subsets.sum(left, std::min(left + kStrip, distances.rows()), both_ways, within.sums);
  }
}

/// The sum of the `values` at the `places`, in several parts that need not wait for one another.
double sum_at(const double* values, std::span<const Index> places) {
  std::array<double, 8> parts{};
  for (; places.size() >= parts.size(); places = places.subspan(parts.size())) {
    for (std::size_t i = 0; i < parts.size(); ++i) parts[i] += values[places[i]];
  }
  double sum = 0;
  for (const Index place : places) sum += values[place];
  for (const double part : parts) sum += part;
  return sum;
}

void sum_by_lists(const Matrix& distances, std::span<const Labels> labellings, std::size_t groups,
                  WithinSums& within) {
  struct Members {
    std::vector<Index> points;
    /// How many come before the point at hand.
    std::size_t earlier = 0;
  };
  std::vector<Members> lists(labellings.size() * groups);
  for (std::size_t i = 0; i < labellings.size(); ++i) {
    for (Index point = 0; point < distances.rows(); ++point)
      lists[i * groups + labellings[i][point]].points.push_back(point);
  }
  std::vector<double> squares(distances.cols());
  for (std::size_t point = 0; point < distances.rows(); ++point) {
    const std::span<const double> row = distances.row(point);
    std::ranges::transform(row, row, squares.begin(), std::multiplies());
    for (std::size_t i = 0; i < labellings.size(); ++i) {
      Members& own = lists[i * groups + labellings[i][point]];
      within.squares(i, point) = sum_at(squares.data(), own.points);
      within.sums(i, point) = 2 * sum_at(row.data(), std::span(own.points).first(own.earlier++));
    }
  }
}

}  // namespace

WithinSums::WithinSums(const Matrix& distances, std::span<const Labels> labellings,
                       std::size_t groups)
    : sums(labellings.size(), distances.rows()), squares(labellings.size(), distances.rows()) {
  (groups <= kMostTabledGroups ? sum_by_tables : sum_by_lists)(distances, labellings, groups,
                                                               *this);
}

WithinSums::WithinSums(const Matrix& distances, const Labels& rows, const Labels& labels,
                       std::size_t groups)
    : sums(1, rows.size()), squares(1, rows.size()) {
  Matrix counts(groups, distances.rows());
  Matrix row_sums = counts;
  Matrix row_squares = counts;
  for (std::size_t point = 0; point < rows.size(); ++point) ++counts(labels[point], rows[point]);
  for (std::size_t group = 0; group < groups; ++group) {
    const std::span<double> sum = row_sums.row(group);
    const std::span<double> square = row_squares.row(group);
    for (std::size_t row = 0; row < distances.rows(); ++row) {
      const double count = counts.row(group)[row];
      const std::span<const double> to = distances.row(row);
      for (std::size_t i = 0; count > 0 && i < to.size(); ++i) {
        sum[i] += count * to[i];
        square[i] += count * to[i] * to[i];
      }
    }
  }
  for (std::size_t point = 0; point < rows.size(); ++point) {
    sums(0, point) = row_sums(labels[point], rows[point]);
    squares(0, point) = row_squares(labels[point], rows[point]);
  }
}

std::size_t WithinSums::best_batch(std::size_t labellings, std::size_t groups,
                                   const Context& context) {
  // Fewer do not repay reading the matrix. More would gain little from sharing a table, and their
  // lists would not stay in the cache.
  constexpr std::size_t kFewest = 32;
  const std::size_t most = groups <= kMostTabledGroups ? 512 : 64;
  return std::clamp(labellings / context.concurrency() + 1, kFewest, most);
}

}  // namespace treeatlas
