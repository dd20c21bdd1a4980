#include "treeatlas/base/random.hpp"

#include <boost/random/discrete_distribution.hpp>
#include <boost/random/uniform_01.hpp>
#include <boost/random/uniform_int_distribution.hpp>

namespace treeatlas {

std::size_t RandomStream::below(std::size_t count) {
  return boost::random::uniform_int_distribution<std::size_t>(0, count - 1)(*this);
}

std::size_t RandomStream::weighted(std::span<const double> weights) {
  return boost::random::discrete_distribution<std::size_t>(weights.begin(), weights.end())(*this);
}

double RandomStream::uniform() { return boost::random::uniform_01<double>()(*this); }

}  // namespace treeatlas
