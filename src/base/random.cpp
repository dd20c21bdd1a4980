#include "treeatlas/base/random.hpp"

#include <boost/random/uniform_01.hpp>
#include <boost/random/uniform_int_distribution.hpp>
#include <numeric>

namespace treeatlas {

std::size_t RandomStream::below(std::size_t count) {
  return boost::random::uniform_int_distribution<std::size_t>(0, count - 1)(*this);
}

std::size_t RandomStream::weighted(std::span<const double> weights) {
  // Boost's discrete distribution builds a table that only many draws would repay.
  double left = uniform() * std::accumulate(weights.begin(), weights.end(), 0.0);
  std::size_t chosen = 0;
  for (std::size_t i = 0; i < weights.size() && left >= 0; ++i) {
    if (weights[i] > 0) chosen = i;
    left -= weights[i];
  }
  return chosen;
}

double RandomStream::uniform() { return boost::random::uniform_01<double>()(*this); }

std::vector<Index> RandomStream::sample(std::size_t count, std::size_t most) {
  std::vector<Index> chosen;
  for (Index next = 0; next < count && chosen.size() < most; ++next) {
    if (below(count - next) < most - chosen.size()) chosen.push_back(next);
  }
  return chosen;
}

}  // namespace treeatlas
