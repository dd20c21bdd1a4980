#include "numeric/linear.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

namespace treeatlas {

std::optional<std::vector<double>> solve_positive_definite(const Matrix& matrix,
                                                           std::span<const double> right) {
  constexpr double kSingular = 1e-13;
  const auto size = static_cast<Eigen::Index>(right.size());
  const Eigen::Map<const Eigen::MatrixXd> whole(matrix.values().data(), size, size);
  const Eigen::LLT<Eigen::MatrixXd> factors(whole);
  if (factors.info() != Eigen::Success ||
      (factors.matrixLLT().diagonal().array().square() <= kSingular * whole.diagonal().array())
          .any()) {
    return std::nullopt;
  }
  const Eigen::VectorXd solution =
      factors.solve(Eigen::Map<const Eigen::VectorXd>(right.data(), size));
  return std::vector(solution.data(), solution.data() + size);
}

std::vector<double> nonnegative_least_squares(const Matrix& gram, std::span<const double> right) {
  // Principal pivoting (Judice & Pires 1994): every variable on the wrong side changes sides at
  // first, and later only the last one, which cannot cycle.
  constexpr std::size_t kBlockRounds = 10;
  constexpr double kRounding = 1e-12;
  const std::vector<double> b(right.begin(), right.end());
  std::vector<bool> is_free(b.size(), true);
  std::vector<double> x;
  for (std::size_t round = 0; round < kBlockRounds + 4 * b.size(); ++round) {
    std::vector<Index> free = all_indices(b.size());
    std::erase_if(free, [&](Index i) { return !is_free[i]; });
    const auto part = solve_positive_definite(gram.among(free), pick(b, free))
                          .value_or(std::vector<double>(free.size()));
    x.assign(b.size(), 0);
    for (std::size_t i = 0; i < free.size(); ++i) x[free[i]] = part[i];
    std::vector<Index> wrong = all_indices(b.size());
    std::erase_if(wrong, [&](Index i) {
      return is_free[i] ? x[i] >= 0
                        : std::inner_product(x.begin(), x.end(), gram.row(i).begin(), 0.0) >=
                              b[i] - kRounding * std::abs(b[i]);
    });
    if (wrong.empty()) break;
    for (const Index i : std::span(wrong).last(round < kBlockRounds ? wrong.size() : 1))
      is_free[i] = !is_free[i];
  }
  for (double& value : x) value = std::max(value, 0.0);
  return x;
}

}  // namespace treeatlas
