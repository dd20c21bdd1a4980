#include "numeric/lagged_products.hpp"

#include <bit>
#include <complex>
#include <unsupported/Eigen/FFT>

namespace treeatlas {

std::vector<double> lagged_products(std::span<const double> values) {
  // The zeros keep the end of the series from wrapping round to its start.
  std::vector<double> padded(values.begin(), values.end());
  padded.resize(std::bit_ceil(2 * values.size() + 2));
  Eigen::FFT<double> transform;
  transform.SetFlag(Eigen::FFT<double>::HalfSpectrum);
  std::vector<std::complex<double>> spectrum;
  transform.fwd(spectrum, padded);
  for (std::complex<double>& term : spectrum) term = std::norm(term);
  transform.inv(padded, spectrum);
  padded.resize(values.size());
  return padded;
}

}  // namespace treeatlas
