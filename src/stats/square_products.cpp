#include "stats/square_products.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "numeric/row_scans.hpp"

namespace treeatlas {

void multiply_by_squares(const std::function<const double*(std::size_t)>& row, double shift,
                         std::span<const double> in, std::span<double> out,
                         const Context& context) {
  constexpr std::size_t kCellsPerBand = 1U << 18U;
  constexpr std::size_t kMostBands = 64;
  // Bands of rows have equal areas and sums of their own, so threads never change the rounding.
  const std::size_t size = in.size();
  const std::size_t bands = std::min(size * size / (2 * kCellsPerBand) + 1, kMostBands);
  const auto start = [&](std::size_t band) {
    const double share = std::sqrt(static_cast<double>(band) / static_cast<double>(bands));
    return static_cast<std::size_t>(share * static_cast<double>(size));
  };
  std::vector<std::vector<double>> sums(bands);
  parallel_for(context, bands, [&](std::size_t band) {
    std::vector<double>& sum = sums[band];
    sum.resize(start(band + 1));
    for (std::size_t first = start(band); first < sum.size(); first += 4) {
      const std::size_t end = std::min(first + 4, sum.size());
      const bool is_whole = end == first + 4;
      if (is_whole) {
        add_mirrored_products({row(first), row(first + 1), row(first + 2), row(first + 3)}, first,
                              shift, in.data(), sum.data());
      }
      for (std::size_t i = first; i < end; ++i) {
        const double* const values = row(i);
        for (std::size_t j = is_whole ? first : 0; j <= i; ++j) {
          const double square = (values[j] + shift) * (values[j] + shift);
          sum[i] += square * in[j];
          if (j < i) sum[j] += square * in[i];
        }
      }
    }
  });
  std::ranges::fill(out, 0);
  for (const std::vector<double>& sum : sums)
    std::ranges::transform(sum, out, out.begin(), std::plus());
}

}  // namespace treeatlas
