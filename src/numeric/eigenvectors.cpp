#include "numeric/eigenvectors.hpp"

#include <Eigen/Dense>
#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "treeatlas/base/random.hpp"

namespace treeatlas {
namespace {

/// Up to this size the full decomposition is as quick, and it never misses a repeated value.
constexpr std::size_t kLargestDense = 128;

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

/// Lanczos's method with thick restarts (Wu & Simon 2000). It holds an orthonormal basis, in which
/// each vector is the new part of the operator times the one before, and the operator as seen in
/// that basis. The eigenpairs of that small matrix approach the operator's extreme ones.
class Lanczos {
 public:
  Lanczos(const SymmetricOperator& multiply, Eigen::Index size, Eigen::Index width)
      : multiply_(&multiply), basis_(size, width + 1), seen_(Eigen::MatrixXd::Zero(width, width)) {
    set_at_random(0);
  }

  /// Fills the basis from the vector `first` on, and gives the length of the part of the last
  /// product that lies outside it.
  double extend(Eigen::Index first) {
    // Less than this is rounding: the basis spans whole eigenvectors, and must look elsewhere.
    constexpr double kNothingNew = 1e-13;
    const auto size = static_cast<std::size_t>(basis_.rows());
    double outside = 0;
    for (Eigen::Index i = first; i < seen_.rows(); ++i) {
      (*multiply_)({basis_.col(i).data(), size}, {basis_.col(i + 1).data(), size});
      seen_.row(i).head(i + 1) = remove_earlier(i + 1);
      outside = basis_.col(i + 1).norm();
      if (outside > kNothingNew * (1 + seen_.row(i).norm())) {
        basis_.col(i + 1) /= outside;
      } else {
        set_at_random(i + 1);
      }
    }
    return outside;
  }

  /// Only its lower triangle is filled.
  const Eigen::MatrixXd& seen() const { return seen_; }

  Eigen::MatrixXd combine(const Eigen::MatrixXd& weights) const {
    return basis_.leftCols(seen_.rows()) * weights;
  }

  /// Starts again from these eigenpairs of `seen`, and the direction in which they all err.
  void restart(const Eigen::VectorXd& values, const Eigen::MatrixXd& weights) {
    basis_.leftCols(values.size()) = combine(weights);
    basis_.col(values.size()) = basis_.rightCols(1);
    seen_.setZero();
    seen_.diagonal().head(values.size()) = values;
  }

 private:
  /// Makes a vector orthogonal to those before it, and gives how much of each it held. The second
  /// pass removes the rounding errors of the first.
  Eigen::VectorXd remove_earlier(Eigen::Index vector) {
    Eigen::VectorXd held = Eigen::VectorXd::Zero(vector);
    for (int pass = 0; pass < 2; ++pass) {
      const Eigen::VectorXd left = basis_.leftCols(vector).transpose() * basis_.col(vector);
      basis_.col(vector).noalias() -= basis_.leftCols(vector) * left;
      held += left;
    }
    return held;
  }

  void set_at_random(Eigen::Index vector) {
    for (double& entry : basis_.col(vector)) entry = random_.uniform() - 0.5;
    if (vector > 0) remove_earlier(vector);
    basis_.col(vector).normalize();
  }

  const SymmetricOperator* multiply_;
  Eigen::MatrixXd basis_;
  Eigen::MatrixXd seen_;
  RandomStream random_{kDefaultSeed, 0};
};

}  // namespace

Eigenpairs top_eigenpairs(const SymmetricOperator& multiply, std::size_t size, std::size_t count,
                          double tolerance) {
  constexpr int kMostRestarts = 10000;
  count = std::min(count, size);
  const std::size_t width = 3 * count + 10;
  if (size <= std::max(kLargestDense, width)) return dense_eigenpairs(multiply, size, count);

  const auto wanted = static_cast<Eigen::Index>(count);
  // Keeping the next few as well stops them from slowing the last of those that are wanted.
  const auto kept = static_cast<Eigen::Index>((count + width) / 2);
  Lanczos lanczos(multiply, static_cast<Eigen::Index>(size), static_cast<Eigen::Index>(width));
  for (int restarts = 0; restarts < kMostRestarts; ++restarts) {
    const double outside = lanczos.extend(restarts == 0 ? 0 : kept);
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(lanczos.seen());
    if (solver.info() != Eigen::Success) break;
    const Eigen::VectorXd values = solver.eigenvalues().reverse();
    const Eigen::MatrixXd weights = solver.eigenvectors().rowwise().reverse();
    const Eigen::ArrayXd residuals =
        outside * weights.row(weights.rows() - 1).head(wanted).transpose().array().abs();
    if ((residuals <= tolerance * (1 + values.head(wanted).array().abs())).all()) {
      return collect(values, lanczos.combine(weights.leftCols(wanted)), count);
    }
    lanczos.restart(values.head(kept), weights.leftCols(kept));
  }
  throw std::runtime_error("the eigenvectors did not converge");
}

}  // namespace treeatlas
