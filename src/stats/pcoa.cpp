#include "stats/pcoa.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "numeric/eigenvectors.hpp"
#include "numeric/row_scans.hpp"
#include "stats/descriptive.hpp"
#include "stats/square_products.hpp"

namespace treeatlas {
namespace {

/// The double-centred squared distances, over their mean.
class Gram {
 public:
  Gram(const Matrix& distances, const Context& context)
      : distances_(&distances), context_(&context), centred_(distances.rows(), 1) {
    for (std::size_t i = 0; i < distances.rows(); ++i)
      squares_ += 2 * weighted_sum_of_squares(distances.row(i).first(i), centred_.data());
  }

  /// The root mean square of the distances.
  double unit() const { return std::sqrt(squares_) / static_cast<double>(centred_.size()); }

  void multiply(double constant, std::span<const double> in, std::span<double> out) {
    std::ranges::copy(in, centred_.begin());
    subtract_mean(centred_);
    const double scale = -2 * unit() * unit();
    multiply_by_squares([&](std::size_t i) { return distances_->row(i).data(); }, constant,
                        centred_, out, *context_);
    for (std::size_t i = 0; i < out.size(); ++i)
      out[i] = (out[i] - constant * constant * centred_[i]) / scale;
    subtract_mean(out);
  }

 private:
  const Matrix* distances_;
  const Context* context_;
  std::vector<double> centred_;
  double squares_ = 0;
};

double trace_of(const Matrix& distances, double unit, double constant) {
  const auto size = static_cast<double>(distances.rows());
  const double sum =
      constant == 0 ? 0 : std::reduce(distances.values().begin(), distances.values().end());
  return (unit * unit * size + 2 * constant * sum / size + constant * constant * (size - 1)) / 2;
}

}  // namespace

Embedding pcoa(const Matrix& distances, std::size_t most_axes, const Context& context,
               double constant, double tolerance) {
  constexpr double kNegligible = 1e-9;
  const std::size_t size = distances.rows();
  Gram gram(distances, context);
  if (gram.unit() == 0) return {Matrix(1, size), {0}};

  std::size_t products = 0;
  const auto multiply = [&](std::span<const double> in, std::span<double> out) {
    // How many products are needed is not known, so the bar only creeps towards its end.
    ++products;
    context.progress("mapping", products, products + 4 * most_axes);
    gram.multiply(constant, in, out);
  };
  const Eigenpairs pairs = top_eigenpairs(multiply, size, most_axes, tolerance);
  context.progress("mapping", products, products);

  const auto count = static_cast<std::size_t>(std::ranges::count_if(
      pairs.values, [&](double value) { return value > kNegligible * pairs.values.front(); }));
  Embedding map{.axes = Matrix(count, size),
                .total_variance = trace_of(distances, gram.unit(), constant)};
  for (std::size_t axis = 0; axis < count; ++axis) {
    map.eigenvalues.push_back(pairs.values[axis] * gram.unit() * gram.unit());
    const double length = std::sqrt(map.eigenvalues.back());
    for (std::size_t i = 0; i < size; ++i) map.axes(axis, i) = pairs.vectors(axis, i) * length;
  }
  return map;
}

double cailliez_constant(const Matrix& distances, const Context& context) {
  // Along any one direction the Gram matrix is a quadratic in the constant, whose larger root is a
  // lower bound. The most negative direction at one bound gives the next, and they rise quickly.
  constexpr double kTolerance = 1e-7;
  constexpr int kMostRounds = 50;
  Gram gram(distances, context);
  const double unit = gram.unit();
  double constant = 0;
  std::vector<double> product(distances.rows());
  for (int round = 0; round < kMostRounds && unit > 0; ++round) {
    const auto negated = [&](std::span<const double> in, std::span<double> out) {
      gram.multiply(constant, in, out);
      for (double& value : out) value = -value;
    };
    const Eigenpairs lowest = top_eigenpairs(negated, product.size(), 1, kTolerance);
    const double here = -lowest.values.front();
    if (here > -kTolerance) break;
    const std::span<const double> direction = lowest.vectors.row(0);
    gram.multiply(constant + unit, direction, product);
    const double slope =
        std::inner_product(product.begin(), product.end(), direction.begin(), 0.0) - here - 0.5;
    const double step = std::sqrt(slope * slope - 2 * here) - slope;
    constant += step * unit;
    if (step < std::sqrt(kTolerance) / 10) break;
  }
  return constant;
}

}  // namespace treeatlas
