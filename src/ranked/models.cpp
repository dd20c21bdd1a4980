#include "ranked/models.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "numeric/linear.hpp"
#include "ranked/f_matrix.hpp"

namespace treeatlas::ranked {
namespace {

/// A tree that grows one branching at a time. Each goes down from the root, choosing a side by how
/// many branchings each has already.
class Growth {
 public:
  explicit Growth(double beta) : beta_(beta) {}

  double chance(Index node, std::size_t side) const {
    const auto& [children, counts] = nodes_[node];
    const double both = counts[0] + counts[1] + 2 * (beta_ + 1);
    return both == 0 ? 0.5 : (counts[side] + beta_ + 1) / both;
  }
  Index child(Index node, std::size_t side) const { return nodes_[node].children[side]; }

  /// Counts a branching on that side, and adds it there if the side is a leaf. Returns the child
  /// that was there.
  Index descend(Index node, std::size_t side) {
    ++nodes_[node].counts[side];
    const Index next = child(node, side);
    if (next != kNone) return next;
    nodes_[node].children[side] = static_cast<Index>(nodes_.size());
    nodes_.emplace_back();
    return kNone;
  }

 private:
  struct Branching {
    std::array<Index, 2> children{kNone, kNone};
    std::array<double, 2> counts{};
  };

  double beta_;
  std::vector<Branching> nodes_{1};
};

std::vector<double> free_part(std::span<const double> matrix) {
  std::vector<double> part;
  for (std::size_t i = 2; entry(i, 0) < matrix.size(); ++i)
    part.insert(part.end(), &matrix[entry(i, 0)], &matrix[entry(i, i - 1)]);
  return part;
}

/// Calls `visit(k, alive)` for each branching after the root. `alive[j]` counts the branches, of
/// all the shapes, that began at branching j and are still there just before branching k.
template <typename Visit>
void for_each_branching(std::span<const Code> shapes, const Visit& visit) {
  std::vector<double> alive(shapes.front().size(), 2 * static_cast<double>(shapes.size()));
  for (std::size_t k = 1; k < alive.size(); ++k) {
    visit(k, std::span<const double>(alive).first(k));
    for (const Code& code : shapes) --alive[code[k] - 2];
  }
}

}  // namespace

double blum_francois_probability(const Code& code, double beta) {
  Growth tree(beta);
  double probability = 1;
  for (std::size_t k = 1; k < code.size(); ++k) {
    // A branching's first child is put on side 0; either side would have made the same shape.
    Index below = kNone;
    for (Index node = code[k] - 2; node != kNone;
         below = std::exchange(node, node == 0 ? kNone : code[node] - 2)) {
      const std::size_t side = tree.child(node, 0) == below ? 0 : 1;
      probability *= tree.chance(node, side) * (below == kNone && side == 0 ? 2 : 1);
      tree.descend(node, side);
    }
  }
  return probability;
}

Code sample_blum_francois(std::size_t leaves, double beta, RandomStream& random) {
  Growth tree(beta);
  Code code{1};
  while (code.size() + 1 < leaves) {
    Index parent = 0;
    for (Index node = 0; node != kNone;
         node = tree.descend(node, random.uniform() < tree.chance(node, 0) ? 0 : 1))
      parent = node;
    code.push_back(parent + 2);
  }
  return code;
}

Code sample_kingman(std::size_t leaves, RandomStream& random) {
  Code code(leaves - 1, 1);
  // For each live branch, the label of the branching that it hangs from.
  std::vector<Index> branches(leaves, 2);
  for (Index k = 1; k < code.size(); ++k) {
    // A test draws hundreds of millions, and `below` divides to avoid a bias of under 1e-10.
    const auto chosen =
        static_cast<Index>(static_cast<double>(random() >> 11U) * 0x1p-53 * (k + 1));
    code[k] = std::exchange(branches[chosen], k + 2);
    branches[k + 1] = k + 2;
  }
  return code;
}

std::vector<double> sample_coalescent_times(std::size_t leaves, std::span<const Epoch> epochs,
                                            RandomStream& random) {
  // Time is first drawn in coalescent units, the integral of 1 / size, since the epoch's start.
  std::vector<double> times(leaves - 1);
  double units = 0;
  for (std::size_t k = leaves; k >= 2; --k) {
    units -= std::log1p(-random.uniform()) / (static_cast<double>(k * (k - 1)) / 2);
    for (; epochs.size() > 1; epochs = epochs.subspan(1)) {
      const auto [start, size, growth] = epochs.front();
      const double span = epochs[1].start - start;
      const double whole = (growth == 0 ? span : std::expm1(growth * span) / growth) / size;
      if (units <= whole) break;
      units -= whole;
    }
    const auto [start, size, growth] = epochs.front();
    times[k - 2] =
        start + (growth == 0 ? size * units : std::log1p(growth * size * units) / growth);
  }
  return times;
}

std::vector<double> kingman_mean(std::size_t leaves) {
  std::vector<double> mean;
  for (std::size_t i = 1; i < leaves; ++i) {
    for (std::size_t j = 1; j <= i; ++j)
      mean.push_back(static_cast<double>(j * (j + 1)) / static_cast<double>(i));
  }
  return mean;
}

double kingman_covariance(double i1, double j1, double i2, double j2) {
  const auto [i, last] = std::minmax(i1, i2);
  const auto [b, a] = std::minmax(j1, j2);
  return i < a + 2 ? 0 : b * (b + 1) * (i - a) * (i - a - 1) / (last * i * (i - 1));
}

double kingman_statistic(std::span<const Code> shapes) {
  // The running sums of these gaps give a row of the mean F-matrix, less what the row before
  // predicts. The contrasts below are uncorrelated, so no matrix need be inverted.
  std::vector<double> gaps;
  double sum = 0;
  for_each_branching(shapes, [&](std::size_t k, std::span<const double> alive) {
    if (k == 1) return;
    const auto branches = static_cast<double>(k + 1);
    gaps.assign(alive.begin(), alive.end());
    for (const Code& code : shapes) gaps[code[k] - 2] -= branches;
    const double shared = 1 / ((branches - 1) * (branches - 2));
    double so_far = 0;
    for (std::size_t origin = 1; origin < k; ++origin) {
      const auto j = static_cast<double>(origin);
      so_far += gaps[origin - 1];
      const double contrast = 2 * so_far - j * gaps[origin];
      sum += contrast * contrast / (2 * j * (j + 1) * (j + 2) * (1 + j * shared));
    }
  });
  return sum / static_cast<double>(shapes.size());
}

double kingman_leading_term(std::span<const Code> shapes) {
  const auto count = static_cast<double>(shapes.size());
  std::vector<double> weights(shapes.front().size());
  for (std::size_t j = 0; j < weights.size(); ++j) weights[j] = 0.5 / static_cast<double>(j + 1);
  // A branching adds the weighted sum of (alive - branches ended)^2 over the origins. Few of them
  // lose a branch, so the weighted sum of alive^2 is carried from one branching to the next.
  double alive_squared = 4 * count * count * weights[0];
  std::vector<double> ended(weights.size());
  double sum = 0;
  for_each_branching(shapes, [&](std::size_t k, std::span<const double> alive) {
    double product = 0;
    double ended_squared = 0;
    for (const Code& code : shapes) {
      const Index origin = code[k] - 2;
      product += weights[origin] * alive[origin];
      ended_squared += weights[origin] * (2 * ended[origin]++ + 1);
    }
    for (const Code& code : shapes) ended[code[k] - 2] = 0;
    const auto branches = static_cast<double>(k + 1);
    sum += alive_squared + branches * (branches * ended_squared - 2 * product);
    alive_squared += ended_squared - 2 * product + 4 * count * count * weights[k];
  });
  return sum / count;
}

std::optional<double> hotelling_statistic(std::span<const Genealogy> trees) {
  const std::vector<double> expected = free_part(kingman_mean(trees.front().leaf_count()));
  const std::size_t size = expected.size();
  const auto count = static_cast<double>(trees.size());
  if (trees.size() <= size) return std::nullopt;
  // The sums are of whole numbers, so an entry that never varies gets a variance of exactly 0.
  std::vector<double> sums(size);
  Matrix covariance(size, size);
  for (const Genealogy& tree : trees) {
    const std::vector<double> x = free_part(f_matrix(tree));
    for (std::size_t i = 0; i < size; ++i) {
      sums[i] += x[i];
      for (std::size_t j = 0; j < size; ++j) covariance(i, j) += x[i] * x[j];
    }
  }
  std::vector<double> gap(size);
  for (std::size_t i = 0; i < size; ++i) {
    gap[i] = sums[i] / count - expected[i];
    for (std::size_t j = 0; j < size; ++j)
      covariance(i, j) = (count * covariance(i, j) - sums[i] * sums[j]) / (count * (count - 1));
  }
  const auto solved = solve_positive_definite(covariance, gap);
  if (!solved) return std::nullopt;
  return count * std::inner_product(gap.begin(), gap.end(), solved->begin(), 0.0);
}

}  // namespace treeatlas::ranked
