#include "stats/spectral.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <cmath>
#include <numeric>

#include "numeric/eigenvectors.hpp"
#include "space/drivers.hpp"
#include "stats/graph.hpp"
#include "stats/neighbours.hpp"
#include "stats/square_products.hpp"

namespace treeatlas {
namespace {

/// The top eigenpairs of D^-1/2 W D^-1/2.
struct Spectrum {
  /// The eigenvector of 1: the roots of the walk's stationary chances.
  std::vector<double> trivial;
  Eigenpairs rest;
  std::string caveat;
};

Spectrum spectrum_of(const SymmetricOperator& weights, std::size_t size, std::size_t count) {
  constexpr double kTolerance = 1e-8;
  std::vector<double> roots(size);
  weights(std::vector(size, 1.0), roots);
  const double total = std::accumulate(roots.begin(), roots.end(), 0.0);
  Spectrum spectrum;
  for (double& root : roots) {
    root = std::sqrt(root);
    spectrum.trivial.push_back(root / std::sqrt(total));
  }
  std::vector<double> scaled(size);
  // The trivial vector is sent to -2, below every other.
  const auto multiply = [&](std::span<const double> in, std::span<double> out) {
    for (std::size_t i = 0; i < size; ++i) scaled[i] = in[i] / roots[i];
    weights(scaled, out);
    const double along = std::inner_product(in.begin(), in.end(), spectrum.trivial.begin(), 0.0);
    for (std::size_t i = 0; i < size; ++i)
      out[i] = out[i] / roots[i] - 3 * along * spectrum.trivial[i];
  };
  spectrum.rest = top_eigenpairs(multiply, size, std::min(count, size - 1), kTolerance);
  return spectrum;
}

/// Links the graph's parts along the spanning tree, and returns how many there were.
std::size_t connect(Graph& graph, const Matrix& distances) {
  boost::disjoint_sets_with_storage<> sets(graph.size());
  std::size_t parts = graph.size();
  const auto join = [&](Index a, Index b) {
    if (sets.find_set(a) == sets.find_set(b)) return false;
    sets.union_set(a, b);
    return true;
  };
  for (Index point = 0; point < graph.size(); ++point) {
    for (const Link& link : graph[point]) parts -= join(point, link.to) ? 1 : 0;
  }
  if (parts == 1) return 1;
  const std::vector<Index> next = minimum_spanning_tree(distances);
  for (const Index point : shortest_first(next, distances)) {
    if (join(point, next[point])) graph[point].push_back({next[point], 1});
  }
  return parts;
}

Spectrum graph_spectrum(const Matrix& distances, std::size_t neighbours, std::size_t count,
                        const Context& context) {
  Graph graph(distances.rows());
  // A graph that joins everything to everything would say nothing.
  neighbours = std::clamp<std::size_t>(graph.size() / 3, 1, neighbours);
  parallel_for(context, graph.size(), [&](std::size_t point) {
    for (const Index other : neighbours_of(distances, point, neighbours))
      graph[point].push_back({other, 1});
  });
  const std::size_t parts = connect(graph, distances);
  graph = symmetrised(graph);
  const auto weights = [&](std::span<const double> in, std::span<double> out) {
    context.stop_if_asked();
    for (std::size_t i = 0; i < graph.size(); ++i) {
      double sum = 0;
      for (const Link& link : graph[i]) sum += in[link.to];
      out[i] = sum;
    }
  };
  Spectrum spectrum = spectrum_of(weights, graph.size(), count);
  if (parts > 1) {
    spectrum.caveat = fmt::format(
        "the graph of {} nearest neighbours is disconnected; its {} parts were joined by their "
        "shortest links, so how far apart they seem means nothing",
        neighbours, parts);
  }
  return spectrum;
}

/// Of the distances that are not 0, or 1 if there are none. `scratch` has room for them.
double median_distance(const Matrix& distances, std::span<double> scratch) {
  auto end = scratch.begin();
  for (std::size_t i = 0; i < distances.rows(); ++i)
    end = std::ranges::copy_if(distances.row(i).first(i), end, [](double d) { return d > 0; }).out;
  const std::span<double> all(scratch.begin(), end);
  if (all.empty()) return 1;
  const auto middle = all.begin() + std::ssize(all) / 2;
  std::ranges::nth_element(all, middle);
  return all.size() % 2 == 1 ? *middle : (*middle + *std::max_element(all.begin(), middle)) / 2;
}

Spectrum kernel_spectrum(const Matrix& distances, bool stays, std::size_t count,
                         const Context& context) {
  constexpr std::size_t kRows = 64;
  // However far a point is, the walk can still leave it.
  constexpr double kLargestExponent = 50;
  // The lower triangle of the kernel's roots, which the product squares.
  const std::size_t size = distances.rows();
  Matrix roots = checked_matrix(size, size / 2 + 1);
  const auto row = [&](std::size_t i) { return &roots.values()[i * (i + 1) / 2]; };
  const double width = 2 * median_distance(distances, roots.values());
  parallel_blocks(context, size, kRows, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      std::ranges::transform(distances.row(i).first(i), row(i), [&](double d) {
        return std::exp(-std::min(kLargestExponent, (d / width) * (d / width)));
      });
      row(i)[i] = stays ? 1 : 0;
    }
  });
  const auto weights = [&](std::span<const double> in, std::span<double> out) {
    multiply_by_squares(row, 0, in, out, context);
  };
  return spectrum_of(weights, size, count);
}

/// The walk's own eigenvectors.
Embedding walk_axes(Spectrum spectrum) {
  Embedding map{.axes = std::move(spectrum.rest.vectors),
                .eigenvalues = std::move(spectrum.rest.values),
                .caveat = std::move(spectrum.caveat)};
  for (std::size_t axis = 0; axis < map.axes.rows(); ++axis) {
    for (std::size_t i = 0; i < map.axes.cols(); ++i) map.axes(axis, i) /= spectrum.trivial[i];
  }
  return map;
}

}  // namespace

Embedding diffusion_map(const Matrix& distances, std::size_t dimensions, const Context& context) {
  if (distances.rows() == 1) return {Matrix(1, 1), {0}};
  Embedding map = walk_axes(kernel_spectrum(distances, true, dimensions, context));
  for (std::size_t axis = 0; axis < map.axes.rows(); ++axis) {
    for (double& value : map.axes.row(axis)) value *= std::abs(map.eigenvalues[axis]);
  }
  return map;
}

Embedding laplacian_map(const Matrix& distances, std::size_t dimensions, const Context& context) {
  constexpr std::size_t kNeighbours = 50;
  if (distances.rows() == 1) return {Matrix(1, 1), {0}};
  Embedding map = walk_axes(graph_spectrum(distances, kNeighbours, dimensions, context));
  for (double& value : map.eigenvalues) value = 1 - value;
  return map;
}

Embedding spectral_axes(const Matrix& distances, std::size_t count, Affinity affinity,
                        const Context& context) {
  constexpr std::size_t kNeighbours = 10;
  if (count == 1 || distances.rows() == 1) return {Matrix(1, distances.rows(), 1)};
  const Spectrum spectrum = affinity == Affinity::kGaussian
                                ? kernel_spectrum(distances, false, count - 1, context)
                                : graph_spectrum(distances, kNeighbours, count - 1, context);
  Embedding found{.axes = Matrix(spectrum.rest.values.size() + 1, distances.rows()),
                  .caveat = spectrum.caveat};
  std::ranges::copy(spectrum.rest.vectors.values(),
                    std::ranges::copy(spectrum.trivial, found.axes.values().begin()).out);
  return found;
}

}  // namespace treeatlas
