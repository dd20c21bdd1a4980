#include "numeric/eigenvectors.hpp"

#include <Spectra/SymEigsSolver.h>

#include <Eigen/Dense>
#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace treeatlas {
namespace {

/// Up to this size the full decomposition is as quick, and it never misses a repeated value.
constexpr std::size_t kLargestDense = 128;

/// The operator plus the identity, in the form that Spectra asks for. Spectra's tolerance is
/// relative to each eigenvalue, which would never be met for those that are 0.
struct Shifted {
  using Scalar = double;

  Eigen::Index rows() const { return static_cast<Eigen::Index>(size); }
  Eigen::Index cols() const { return rows(); }
  void perform_op(const double* in, double* out) const {
    (*multiply)({in, size}, {out, size});
    for (std::size_t i = 0; i < size; ++i) out[i] += in[i];
  }

  const SymmetricOperator* multiply;
  std::size_t size;
};

/// Entries that differ only by rounding count as equal, and then the first one decides.
void fix_sign(std::span<double> vector) {
  constexpr double kNearlyAll = 1 - 1e-6;
  const auto size = [](double x) { return std::abs(x); };
  const double largest = size(std::ranges::max(vector, {}, size));
  if (*std::ranges::find_if(vector, [&](double x) { return size(x) >= largest * kNearlyAll; }) <
      0) {
    for (double& x : vector) x = -x;
  }
}

/// From vectors in columns, with the values in decreasing order.
Eigenpairs collect(const Eigen::VectorXd& values, const Eigen::MatrixXd& vectors,
                   std::size_t count) {
  const auto size = static_cast<std::size_t>(vectors.rows());
  Eigenpairs pairs{{values.data(), values.data() + count}, Matrix(count, size)};
  std::copy_n(vectors.data(), count * size, pairs.vectors.values().begin());
  for (std::size_t i = 0; i < count; ++i) fix_sign(pairs.vectors.row(i));
  return pairs;
}

Eigenpairs dense_eigenpairs(const SymmetricOperator& multiply, std::size_t size,
                            std::size_t count) {
  Eigen::MatrixXd matrix(size, size);
  std::vector<double> unit(size);
  for (std::size_t i = 0; i < size; ++i) {
    unit[i] = 1;
    multiply(unit, {matrix.data() + i * size, size});
    unit[i] = 0;
  }
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(matrix);
  return collect(solver.eigenvalues().reverse(), solver.eigenvectors().rowwise().reverse(), count);
}

}  // namespace

Eigenpairs top_eigenpairs(const SymmetricOperator& multiply, std::size_t size, std::size_t count,
                          double tolerance) {
  constexpr Eigen::Index kMostRestarts = 10000;
  count = std::min(count, size);
  const std::size_t basis = 3 * count + 10;
  if (size <= std::max(kLargestDense, basis)) return dense_eigenpairs(multiply, size, count);

  Shifted shifted{&multiply, size};
  Spectra::SymEigsSolver<Shifted> solver(shifted, static_cast<Eigen::Index>(count),
                                         static_cast<Eigen::Index>(basis));
  solver.init();
  solver.compute(Spectra::SortRule::LargestAlge, kMostRestarts, tolerance);
  if (solver.info() != Spectra::CompInfo::Successful) {
    throw std::runtime_error("the eigenvectors did not converge");
  }
  return collect(solver.eigenvalues().array() - 1, solver.eigenvectors(), count);
}

}  // namespace treeatlas
