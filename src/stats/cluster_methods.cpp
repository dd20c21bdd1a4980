#include "treeatlas/stats/clustering.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "stats/hartigan.hpp"
#include "stats/hierarchical.hpp"
#include "stats/k_medoids.hpp"
#include "stats/pcoa.hpp"
#include "stats/spectral.hpp"
#include "treeatlas/base/matrix.hpp"

namespace treeatlas {
namespace {

using Trials = std::span<ClusterTrial>;

void by_medoids(const Matrix& distances, std::span<const std::size_t> ks, Trials trials,
                std::uint64_t seed, const Context& context) {
  const std::vector<Medoids> found = k_medoids(distances, ks, seed, context);
  for (std::size_t i = 0; i < trials.size(); ++i) {
    ClusterTrial& trial = trials[i];
    trial.labels = in_order_of_appearance(found[i].labels);
    trial.cost = found[i].cost;
    trial.medoids.resize(trial.k);
    for (const Index point : found[i].medoids) trial.medoids[trial.labels[point]] = point;
  }
}

void by_means(const std::function<Matrix(std::size_t k)>& axes_for, const std::string& caveat,
              Trials trials, const ClusterSettings& settings, const Context& context) {
  std::vector<Partition> starts(trials.size() * settings.starts);
  const auto search = [&](std::size_t i) {
    const std::size_t k = trials[i / settings.starts].k;
    starts[i] = hartigan(axes_for(k), k,
                         RandomStream(settings.seed, k * settings.starts + i % settings.starts));
  };
  parallel_for(context, starts.size(), search, "k-means");
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const Partition best = std::ranges::min(
        std::span(starts).subspan(i * settings.starts, settings.starts), {}, &Partition::cost);
    trials[i].labels = in_order_of_appearance(best.labels);
    trials[i].cost = best.cost;
    trials[i].caveat = caveat;
  }
}

/// The first `k` axes, with each point moved onto the unit sphere (Ng, Jordan & Weiss 2002).
Matrix on_sphere(const Matrix& axes, std::size_t k) {
  Matrix part = axes_of(axes, k, all_indices(axes.cols()));
  for (std::size_t i = 0; i < part.cols(); ++i) {
    double square = 0;
    for (std::size_t axis = 0; axis < k; ++axis) square += part(axis, i) * part(axis, i);
    for (std::size_t axis = 0; axis < k; ++axis) part(axis, i) /= std::sqrt(square);
  }
  return part;
}

void by_merging(const Matrix& distances, ClusterMethod method, Trials trials,
                const Context& context) {
  std::vector<Merge> merges;
  if (method == ClusterMethod::kMinimax) {
    merges = minimax_linkage(distances, context);
  } else {
    require_memory(2.0 * static_cast<double>(distances.values().size_bytes()),
                   name_of(method) + " linkage", "keep fewer trees with --thin");
    const int linkage = static_cast<int>(method) - static_cast<int>(ClusterMethod::kAverage);
    merges = agglomerate(distances, static_cast<Linkage>(linkage), nullptr, context);
  }
  for (ClusterTrial& trial : trials) {
    trial.labels = cut_hierarchy(merges, trial.k);
    trial.cost = merges.size() >= trial.k ? merges[merges.size() - trial.k].height : 0;
  }
}

}  // namespace

const std::vector<std::string>& cluster_method_names() {
  static const std::vector<std::string> kNames{"kmedoids", "kmeans",   "spectral", "minimax",
                                               "average",  "complete", "single",   "ward"};
  return kNames;
}

const std::string& name_of(ClusterMethod method) {
  static const std::string kCamps = "camps";
  if (method == ClusterMethod::kCamps) return kCamps;
  return cluster_method_names()[static_cast<std::size_t>(method)];
}

std::vector<ClusterTrial> run_clustering(const Matrix& distances, ClusterMethod method,
                                         std::span<const std::size_t> ks,
                                         const ClusterSettings& settings, const Context& context) {
  std::vector<ClusterTrial> trials;
  for (const std::size_t k : ks) trials.push_back({method, k});
  if (method == ClusterMethod::kKMedoids) {
    by_medoids(distances, ks, trials, settings.seed, context);
  } else if (method == ClusterMethod::kKMeans) {
    const Matrix axes = pcoa(distances, settings.axes, context).axes;
    const std::string caveat =
        axes.rows() == settings.axes && axes.rows() + 1 < axes.cols()
            ? fmt::format("k-means sees only the first {} principal coordinates", axes.rows())
            : "";
    by_means([&](std::size_t) { return Matrix(axes); }, caveat, trials, settings, context);
  } else if (method == ClusterMethod::kSpectral) {
    const Embedding found =
        spectral_axes(distances, std::ranges::max(ks), settings.affinity, context);
    by_means([&](std::size_t k) { return on_sphere(found.axes, k); }, found.caveat, trials,
             settings, context);
  } else {
    by_merging(distances, method, trials, context);
  }
  return trials;
}

}  // namespace treeatlas
