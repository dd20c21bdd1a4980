#include "treeatlas/stats/pcoa.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "treeatlas/numeric/eigenvectors.hpp"
#include "treeatlas/numeric/row_scans.hpp"

namespace treeatlas {
namespace {

void centre(std::span<double> values) {
  const double mean =
      std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  for (double& value : values) value -= mean;
}

}  // namespace

Pcoa pcoa(const Matrix& distances, std::size_t most_axes, const Context& context) {
  constexpr std::size_t kCellsPerTask = 1U << 18U;
  constexpr double kNegligible = 1e-9;
  const std::size_t size = distances.rows();
  const double largest = std::ranges::max(distances.values());
  if (largest == 0) return {Matrix(1, size), {0}};

  const double scale = largest * largest;
  std::vector<double> centred(size);
  std::size_t products = 0;
  const auto multiply = [&](std::span<const double> in, std::span<double> out) {
    // How many products are needed is not known, so the bar only creeps towards its end.
    ++products;
    context.progress("mapping", products, products + 4 * most_axes);
    std::ranges::copy(in, centred.begin());
    centre(centred);
    parallel_blocks(
        context, size, kCellsPerTask / size + 1, [&](std::size_t begin, std::size_t end) {
          for (std::size_t i = begin; i < end; ++i) {
            out[i] = weighted_sum_of_squares(distances.row(i), centred.data()) / (-2 * scale);
          }
        });
    centre(out);
  };
  const Eigenpairs pairs = top_eigenpairs(multiply, size, most_axes);
  context.progress("mapping", products, products);

  const auto count = static_cast<std::size_t>(std::ranges::count_if(
      pairs.values, [&](double value) { return value > kNegligible * pairs.values.front(); }));
  Pcoa map{Matrix(count, size), {}};
  for (std::size_t axis = 0; axis < count; ++axis) {
    map.eigenvalues.push_back(pairs.values[axis] * scale);
    const double length = std::sqrt(map.eigenvalues.back());
    for (std::size_t i = 0; i < size; ++i) map.axes(axis, i) = pairs.vectors(axis, i) * length;
  }
  return map;
}

}  // namespace treeatlas
