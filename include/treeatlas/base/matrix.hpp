#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace treeatlas {

/// Throws `InputError`, naming the size and the `remedy`, if `what` needs more bytes than the
/// machine, the container or `ulimit` allows.
void require_memory(double bytes, std::string_view what, std::string_view remedy);

/// For a large block that is not yet touched. Huge pages make first touching it, and walking down
/// its columns, about twice as fast.
void prefer_huge_pages(void* block, std::size_t bytes);

/// The position of a tree, or of any other point, in its set.
using Index = std::uint32_t;

/// No such index.
inline constexpr Index kNone = std::numeric_limits<Index>::max();

/// A missing or undefined number. Printed as NA, or null in JSON.
inline constexpr double kNA = std::numeric_limits<double>::quiet_NaN();

/// 0, 1, ... `count - 1`.
inline std::vector<Index> all_indices(std::size_t count) {
  std::vector<Index> indices(count);
  std::iota(indices.begin(), indices.end(), Index{0});
  return indices;
}

/// The `values` at the `positions`.
template <typename T>
std::vector<T> pick(const std::vector<T>& values, std::span<const Index> positions) {
  std::vector<T> picked;
  picked.reserve(positions.size());
  for (const Index position : positions) picked.push_back(values[position]);
  return picked;
}

/// A dense matrix of doubles, row by row.
class Matrix {
 public:
  Matrix() = default;
  Matrix(std::size_t rows, std::size_t cols, double value = 0) : rows_(rows), cols_(cols) {
    make_room();
    values_.resize(rows * cols, value);
  }
  Matrix(const Matrix& other) : rows_(other.rows_), cols_(other.cols_) {
    make_room();
    values_ = other.values_;
  }
  Matrix(Matrix&&) = default;
  Matrix& operator=(const Matrix&) = default;
  Matrix& operator=(Matrix&&) = default;
  ~Matrix() = default;

  Matrix(std::size_t rows, std::size_t cols, std::vector<double> values)
      : rows_(rows), cols_(cols), values_(std::move(values)) {}

  std::size_t rows() const { return rows_; }
  std::size_t cols() const { return cols_; }
  double& operator()(std::size_t row, std::size_t col) { return values_[row * cols_ + col]; }
  double operator()(std::size_t row, std::size_t col) const { return values_[row * cols_ + col]; }
  std::span<double> row(std::size_t row) { return values().subspan(row * cols_, cols_); }
  std::span<const double> row(std::size_t row) const {
    return values().subspan(row * cols_, cols_);
  }
  std::span<double> values() { return values_; }
  std::span<const double> values() const { return values_; }

  /// These rows and the same columns of a square matrix.
  Matrix among(std::span<const Index> points) const {
    Matrix part(points.size(), points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
      for (std::size_t j = 0; j < points.size(); ++j) part(i, j) = (*this)(points[i], points[j]);
    }
    return part;
  }
  /// Keeps only these rows and the same columns of a square matrix; they are in increasing order.
  void keep_points(std::span<const Index> points) {
    if (points.size() == rows_) return;
    std::size_t next = 0;
    for (const Index row : points) {
      for (const Index col : points) values_[next++] = (*this)(row, col);
    }
    rows_ = cols_ = points.size();
    values_.resize(next);
  }

  bool operator==(const Matrix&) const = default;

 private:
  void make_room() {
    values_.reserve(rows_ * cols_);
    prefer_huge_pages(values_.data(), rows_ * cols_ * sizeof(double));
  }

  std::size_t rows_ = 0;
  std::size_t cols_ = 0;
  std::vector<double> values_;
};

}  // namespace treeatlas
