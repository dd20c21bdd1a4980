#include "ranked/mean_times.hpp"

#include <algorithm>
#include <numeric>

#include "numeric/linear.hpp"

namespace treeatlas::ranked {

Genealogy with_mean_times(std::span<const Genealogy> trees, std::span<const double> weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  const std::size_t leaves = trees.front().leaf_count();
  Genealogy mean{{1}, std::vector<double>(leaves - 1), {}};
  // Leaves that share a time in every tree get the very same sums.
  std::vector<double> leaf_times(leaves);
  for (std::size_t i = 0; i < trees.size(); ++i) {
    if (weights[i] == 0) continue;
    for (std::size_t k = 0; k + 1 < leaves; ++k)
      mean.times[k] += weights[i] / total * trees[i].times[k];
    auto leaf = leaf_times.begin();
    for (const Sampling& sampling : trees[i].samplings) {
      for (std::size_t j = 0; j < sampling.parents.size(); ++j)
        *leaf++ += weights[i] / total * sampling.time;
    }
  }
  // Any shape will do: each node takes the youngest live branch.
  std::vector<Index> live{0, 0};
  const auto take = [&] {
    const Index branch = live.back();
    live.pop_back();
    return branch;
  };
  for (const double time : leaf_times) {
    while (mean.code.size() + 1 < leaves &&
           (mean.times[mean.code.size()] >= time || live.size() == 1)) {
      mean.code.push_back(take() + 2);
      live.insert(live.end(), 2, static_cast<Index>(mean.code.size() - 1));
    }
    const auto after = static_cast<Index>(mean.code.size() - 1);
    if (mean.samplings.empty() || mean.samplings.back().time != time ||
        mean.samplings.back().after != after) {
      mean.samplings.push_back({time, after, {}});
    }
    mean.samplings.back().parents.insert(mean.samplings.back().parents.begin(), take());
  }
  return mean;
}

Genealogy with_best_times(Genealogy tree, std::span<const double> target) {
  constexpr double kShortest = 1e-8;
  const std::size_t size = tree.code.size();
  const std::vector<double> counts = f_matrix(tree);
  // Intervals p <= q are both in the entries with j <= p and i >= q.
  Matrix gram(size, size);
  std::vector<double> right(size);
  std::vector<double> squares(size);
  std::vector<double> products(size);
  for (std::size_t q = size; q-- > 0;) {
    double square = 0;
    for (std::size_t p = 0; p <= q; ++p) {
      squares[p] += counts[entry(q, p)] * counts[entry(q, p)];
      products[p] += counts[entry(q, p)] * target[entry(q, p)];
      gram(p, q) = gram(q, p) = square += squares[p];
      right[q] += products[p];
    }
  }
  const std::vector<double> intervals = nonnegative_least_squares(gram, right);
  const double height = std::accumulate(intervals.begin(), intervals.end(), 0.0);
  double time = 0;
  for (std::size_t k = size; k-- > 0;)
    tree.times[k] = time += std::max(intervals[k], kShortest * height);
  return tree;
}

}  // namespace treeatlas::ranked
