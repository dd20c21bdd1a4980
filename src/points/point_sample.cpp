#include "points/point_sample.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace treeatlas {

PointSample draw_points(const PointSample& all, std::size_t size, RandomStream random) {
  constexpr double kCommon = 0.01;
  if (size >= all.points.size()) return all;
  const auto trees = static_cast<double>(std::reduce(all.counts.begin(), all.counts.end()));
  const auto mass = [&](Index i) {
    return std::max(all.shares[i], static_cast<double>(all.counts[i]) / trees);
  };
  std::vector<Index> order = all_indices(all.points.size());
  std::ranges::stable_sort(order, std::greater(), mass);
  std::size_t common = 0;
  while (common < size / 5 && mass(order[common]) >= kCommon &&
         mass(order[common]) > mass(order[size / 5]))
    ++common;
  std::vector<Index> rare(order.begin() + static_cast<std::ptrdiff_t>(common), order.end());
  std::ranges::sort(rare);

  const auto drawn = static_cast<double>(size - common);
  double count = 0;
  double share = 0;
  for (const Index i : rare) {
    count += static_cast<double>(all.counts[i]) / drawn;
    share += all.shares[i] / drawn;
  }
  PointSample standing = all;
  order.resize(common);
  for (const Index i : pick(rare, random.sample(rare.size(), size - common))) {
    order.push_back(i);
    standing.counts[i] = static_cast<std::size_t>(std::lround(count));
    standing.shares[i] = share;
  }
  std::ranges::sort(order);
  return standing.part(order);
}

}  // namespace treeatlas
