#pragma once

// How UPGMA errs on two and three leaves of the coalescent, with the mutations of populations.hpp.
// The error of a time t that is rebuilt as h is (h - t) / sqrt(t).

#include <cstdint>
#include <vector>

namespace treeatlas {

/// The chance that the topology of three leaves is rebuilt wrongly, to ten decimals.
double wrong_topology_chance(double mu);

/// The densities are sums over counts of mutations. These take every term below a `resolution`,
/// and beyond it steps that grow by one part in the resolution, with the trapezoid rule.
inline constexpr std::uint64_t kEveryTerm = UINT64_MAX;

double two_leaf_density(double mu, double error, std::uint64_t resolution = kEveryTerm);

/// The density of the errors of the cherry and the root, jointly with a right topology.
class ThreeLeafDensity {
 public:
  explicit ThreeLeafDensity(double mu, std::uint64_t resolution = kEveryTerm);

  double operator()(double cherry_error, double root_error) const;

 private:
  struct Term {
    double count;
    double log_factorial;
    double weight;
  };
  struct Cherry {
    Term own;
    /// For the path from the cherry to the third leaf.
    std::vector<Term> rest;
  };

  double mu_;
  std::vector<Cherry> cherries_;
};

}  // namespace treeatlas
