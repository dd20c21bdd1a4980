// Barnes-Hut t-SNE in which a whole leaf of a k-d tree shares one list of far masses, so that the
// forces on it are one dense SIMD loop. Points always have three coordinates; unused ones stay 0.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "numeric/layout.hpp"
#include "stats/fitted_maps.hpp"
#include "stats/graph.hpp"
#include "stats/neighbours.hpp"

namespace treeatlas {
namespace {

constexpr float kExaggeration = 12;
constexpr std::size_t kLeaf = kLanes<float>;

/// Gaussian weights on a point's nearest neighbours, as wide as gives them this perplexity.
std::vector<Link> affinities_of(const Matrix& distances, std::size_t point, double perplexity) {
  constexpr int kMostHalvings = 60;
  constexpr double kTolerance = 1e-5;
  const std::vector<Index> near = neighbours_of(
      distances, point, std::max<std::size_t>(1, static_cast<std::size_t>(3 * perplexity)));
  std::vector<double> excess;
  for (const Index other : near) excess.push_back(std::pow(distances(point, other), 2));
  const auto [least, most] = std::ranges::minmax(excess);
  for (double& value : excess) value = most > least ? (value - least) / (most - least) : 0;
  std::vector<double> weights(near.size());
  double sum = 0;
  double low = -10;
  double high = 20;
  for (int halving = 0; halving < kMostHalvings; ++halving) {
    const double precision = std::exp((low + high) / 2);
    double mean = sum = 0;
    for (std::size_t i = 0; i < near.size(); ++i) {
      sum += weights[i] = std::exp(-precision * excess[i]);
      mean += weights[i] * excess[i];
    }
    const double error = std::log(sum) + precision * mean / sum - std::log(perplexity);
    if (std::abs(error) < kTolerance) break;
    (error > 0 ? low : high) = (low + high) / 2;
  }
  // Weights that are all but 0 would be subnormal, and slow.
  constexpr double kNegligible = 1e-12;
  std::vector<Link> links;
  for (std::size_t i = 0; i < near.size(); ++i) {
    const double share = weights[i] / sum / static_cast<double>(2 * distances.rows());
    if (weights[i] > kNegligible) links.push_back({near[i], static_cast<float>(share)});
  }
  return links;
}

class Repulsion {
 public:
  explicit Repulsion(std::size_t points)
      : order_(all_indices(points)), sorted_(3, points), forces_(3, points), cells_{{0, points}} {
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      const Cell cell = cells_[i];
      const std::size_t leaves = (cell.end - cell.begin + kLeaf - 1) / kLeaf;
      if (leaves == 1) {
        leaves_.push_back(i);
        continue;
      }
      const std::size_t middle = cell.begin + leaves / 2 * kLeaf;
      cells_[i].first_child = cells_.size();
      cells_.insert(cells_.end(), {{cell.begin, middle}, {middle, cell.end}});
    }
  }

  /// Deals the points to the cells again. Until then they only grow looser.
  void rebuild(std::span<const Position> places) {
    for (Cell& cell : cells_) {
      if (cell.first_child == 0) continue;
      measure(cell, places);
      std::size_t widest = 0;
      for (std::size_t k = 1; k < 3; ++k) {
        if (cell.high[k] - cell.low[k] > cell.high[widest] - cell.low[widest]) widest = k;
      }
      const auto at = [&](std::size_t i) {
        return order_.begin() + static_cast<std::ptrdiff_t>(i);
      };
      std::ranges::nth_element(
          at(cell.begin), at(cells_[cell.first_child].end), at(cell.end), {},
          [&](Index point) { return std::pair(places[point][widest], point); });
    }
  }

  /// Sets the `forces`, and returns the sum of q over the ordered pairs.
  double compute(std::span<const Position> places, std::span<Position> forces,
                 const Context& context) {
    constexpr std::size_t kLeavesPerTask = 32;
    for (std::size_t i = 0; i < order_.size(); ++i) {
      for (std::size_t k = 0; k < 3; ++k) sorted_.axis(k)[i] = places[order_[i]][k];
    }
    for (Cell& cell : cells_) measure(cell, places);
    std::vector<double> sums(leaves_.size());
    parallel_blocks(context, sums.size(), kLeavesPerTask, [&](std::size_t begin, std::size_t end) {
      std::vector<Mass> masses;
      std::vector<std::size_t> open;
      for (std::size_t i = begin; i < end; ++i) {
        const Cell& leaf = cells_[leaves_[i]];
        gather_masses(leaf, open, masses);
        sums[i] = repel(sorted_, leaf.begin, leaf.end, masses, forces_);
      }
    });
    for (std::size_t i = 0; i < order_.size(); ++i) forces_.get(i, forces[order_[i]].data());
    return std::accumulate(sums.begin(), sums.end(), -static_cast<double>(order_.size()));
  }

 private:
  struct Cell {
    std::size_t begin = 0;
    std::size_t end = 0;
    /// 0 for a leaf.
    std::size_t first_child = 0;
    Position low{};
    Position high{};
    Position centre{};
    float squared_width = 0;
  };

  void measure(Cell& cell, std::span<const Position> places) const {
    Position low = places[order_[cell.begin]];
    Position high = low;
    Position sum{};
    for (std::size_t i = cell.begin; i < cell.end; ++i) {
      const Position& place = places[order_[i]];
      for (std::size_t k = 0; k < place.size(); ++k) {
        low[k] = std::min(low[k], place[k]);
        high[k] = std::max(high[k], place[k]);
        sum[k] += place[k];
      }
    }
    cell.low = low;
    cell.high = high;
    cell.squared_width = 0;
    for (std::size_t k = 0; k < 3; ++k) {
      cell.centre[k] = sum[k] / static_cast<float>(cell.end - cell.begin);
      cell.squared_width = std::max(cell.squared_width, (high[k] - low[k]) * (high[k] - low[k]));
    }
  }

  void gather_masses(const Cell& leaf, std::vector<std::size_t>& open,
                     std::vector<Mass>& masses) const {
    // The square of Barnes and Hut's angle, 0.5.
    constexpr float kAngle = 0.25F;
    masses.clear();
    for (open.assign(1, 0); !open.empty();) {
      const Cell& cell = cells_[open.back()];
      open.pop_back();
      float gap = 0;
      for (std::size_t k = 0; k < 3; ++k) {
        const float offset = cell.centre[k] - std::clamp(cell.centre[k], leaf.low[k], leaf.high[k]);
        gap += offset * offset;
      }
      const bool holds_leaf = cell.begin <= leaf.begin && leaf.end <= cell.end;
      if (!holds_leaf && cell.squared_width < kAngle * gap) {
        masses.push_back({cell.centre[0], cell.centre[1], cell.centre[2],
                          static_cast<float>(cell.end - cell.begin)});
      } else if (cell.first_child != 0) {
        open.insert(open.end(), {cell.first_child, cell.first_child + 1});
      } else {
        for (std::size_t i = cell.begin; i < cell.end; ++i)
          masses.push_back({sorted_.axis(0)[i], sorted_.axis(1)[i], sorted_.axis(2)[i], 1});
      }
    }
  }

  std::vector<Index> order_;
  Layout sorted_;
  Layout forces_;
  std::vector<Cell> cells_;
  std::vector<std::size_t> leaves_;
};

float closeness(const Position& a, const Position& b) {
  float square = 1;
  for (std::size_t k = 0; k < 3; ++k) square += (a[k] - b[k]) * (a[k] - b[k]);
  return 1 / square;
}

/// Gradient descent with momentum and a gain for each coordinate.
class Descent {
 public:
  Descent(const Graph& graph, const Matrix& start, const Context& context)
      : graph_(&graph),
        context_(&context),
        dimensions_(start.rows()),
        repulsion_(graph.size()),
        places_(graph.size()),
        pushes_(graph.size()),
        moves_(graph.size()),
        gains_(graph.size(), {1, 1, 1, 1}) {
    for (const std::vector<Link>& links : graph) {
      for (const auto [to, weight] : links) {
        others_.push_back(static_cast<std::int32_t>(4 * to));
        weights_.push_back(weight);
      }
      others_.resize(starts_.emplace_back(padded<float>(others_.size())));
      weights_.resize(others_.size());
    }
    constexpr double kFirstSpread = 1e-4;
    const double scale = kFirstSpread / typical_distance(start);
    for (std::size_t k = 0; k < start.rows(); ++k) {
      for (std::size_t i = 0; i < places_.size(); ++i)
        places_[i][k] = static_cast<float>(start(k, i) * scale);
    }
  }

  void step(std::size_t number, float exaggeration) {
    constexpr std::size_t kStepsPerTree = 10;
    constexpr std::size_t kPointsPerTask = 512;
    if (number % kStepsPerTree == 0) repulsion_.rebuild(places_);
    const auto total = static_cast<float>(repulsion_.compute(places_, pushes_, *context_));
    parallel_blocks(*context_, places_.size(), kPointsPerTask,
                    [&](std::size_t begin, std::size_t end) {
                      for (std::size_t i = begin; i < end; ++i) plan_move(i, exaggeration, total);
                    });
    for (std::size_t i = 0; i < places_.size(); ++i) {
      for (std::size_t k = 0; k < 3; ++k) places_[i][k] += moves_[i][k];
    }
  }

  Embedding finish() {
    const double total = repulsion_.compute(places_, pushes_, *context_);
    Embedding map{.axes = Matrix(dimensions_, places_.size()), .stress = 0};
    for (std::size_t i = 0; i < places_.size(); ++i) {
      for (std::size_t k = 0; k < dimensions_; ++k) map.axes(k, i) = places_[i][k];
      for (const auto [to, weight] : (*graph_)[i])
        map.stress += weight * std::log(weight * total / closeness(places_[i], places_[to]));
    }
    map.stress = std::max(map.stress, 0.0);
    return map;
  }

 private:
  void plan_move(std::size_t point, float exaggeration, float total) {
    const float momentum = exaggeration > 1 ? 0.5F : 0.8F;
    constexpr float kLongestMove = 5;
    // The rate of Belkina et al. (2019), kept throughout.
    const float rate = static_cast<float>(places_.size()) / kExaggeration;
    const Position pull =
        attract(places_, dimensions_, places_[point],
                std::span(others_).subspan(starts_[point], starts_[point + 1] - starts_[point]),
                weights_.data() + starts_[point]);
    for (std::size_t k = 0; k < 3; ++k) {
      const float slope = exaggeration * pull[k] - pushes_[point][k] / total;
      float& gain = gains_[point][k];
      float& move = moves_[point][k];
      gain = slope * move < 0 ? gain + 0.2F : gain * 0.8F + 0.01F;
      move = std::clamp(momentum * move - rate * gain * slope, -kLongestMove, kLongestMove);
    }
  }

  const Graph* graph_;
  const Context* context_;
  std::size_t dimensions_;
  /// The graph again, as `attract` takes it.
  std::vector<std::size_t> starts_{0};
  AlignedVector<std::int32_t> others_;
  AlignedVector<float> weights_;
  Repulsion repulsion_;
  std::vector<Position> places_;
  std::vector<Position> pushes_;
  std::vector<Position> moves_;
  std::vector<Position> gains_;
};

}  // namespace

Embedding tsne_map(const Matrix& distances, const Matrix& start, double perplexity,
                   const Context& context) {
  constexpr std::size_t kEarlySteps = 250;
  constexpr std::size_t kSteps = 1000;

  const double used = std::clamp(static_cast<double>(distances.rows() - 1) / 3, 1.0, perplexity);
  Graph graph(distances.rows());
  parallel_for(context, graph.size(),
               [&](std::size_t i) { graph[i] = affinities_of(distances, i, used); });
  graph = symmetrised(graph);
  Descent descent(graph, start, context);
  // Exaggeration would shrink a set that is all neighbours to one place.
  const std::size_t early = used < perplexity ? 0 : kEarlySteps;
  for (std::size_t step = 0; step < kSteps; ++step) {
    descent.step(step, step < early ? kExaggeration : 1);
    context.progress("fitting the map", step + 1, kSteps);
  }
  Embedding map = descent.finish();
  map.caveat =
      "the t-SNE map keeps neighbours only: the sizes of groups and the gaps between them mean "
      "nothing";
  if (used < perplexity)
    map.caveat += fmt::format("; for so few trees the perplexity is lowered to {:.3g}", used);
  return map;
}

}  // namespace treeatlas
