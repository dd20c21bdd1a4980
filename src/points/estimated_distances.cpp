#include "points/estimated_distances.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "metrics/cost.hpp"
#include "stats/descriptive.hpp"
#include "treeatlas/base/random.hpp"

namespace treeatlas {
namespace {

/// A smaller sample misses groups with a few percent of the trees.
constexpr std::size_t kUsefulSample = 1000;

/// For each taxon, itself if it is among `count` drawn at random, and otherwise `kNone`.
std::vector<TaxonId> draw_taxa(const TreeSet& trees, std::size_t count, std::uint64_t seed) {
  std::vector<TaxonId> taxa = trees[0].taxa();
  std::ranges::sort(taxa, {},
                    [&](TaxonId taxon) -> const auto& { return trees.taxa().name(taxon); });
  RandomStream(seed, 3).shuffle(std::span(taxa));
  std::vector<TaxonId> kept(trees.taxa().size(), kNone);
  for (const TaxonId taxon : std::span(taxa).first(count)) kept[taxon] = taxon;
  return kept;
}

TreeSet pruned_to(const TreeSet& trees, std::span<const Index> chosen,
                  std::span<const TaxonId> kept) {
  TreeSet pruned = trees.empty_copy();
  for (const Index tree : chosen) pruned.add(relabelled(trees[tree], kept), trees.info(tree));
  return pruned;
}

class WeightedSum final : public Distances {
 public:
  using Parts = std::array<std::shared_ptr<const Distances>, 2>;
  using Weights = std::array<double, 2>;

  WeightedSum(Parts parts, Weights weights) : parts_(std::move(parts)), weights_(weights) {}

  std::size_t size() const override { return parts_[0]->size(); }
  std::size_t tile_side() const override { return parts_[0]->tile_side(); }

  void fill(const Tile& tile) const override {
    std::vector<double> second(tile.out.size());
    parts_[0]->fill(tile);
    parts_[1]->fill({tile.rows, tile.cols, second, tile.upper_only});
    for (std::size_t i = 0; i < second.size(); ++i)
      tile.out[i] = weights_[0] * tile.out[i] + weights_[1] * second[i];
  }

 private:
  Parts parts_;
  Weights weights_;
};

/// `shares` are the two quick distances of each pair, over its exact one. Returns the weights with
/// the least relative error, neither of them negative, and sets that `error`.
WeightedSum::Weights fit_weights(std::span<const WeightedSum::Weights> shares, double& error) {
  // The best scale for a mixture has a closed form. The second part is always in, so that only
  // equal trees are at distance 0.
  constexpr int kSteps = 200;
  const auto count = static_cast<double>(shares.size());
  WeightedSum::Weights means{};
  for (const auto& [first, second] : shares) means = {means[0] + first, means[1] + second};
  WeightedSum::Weights best{};
  error = kInfinity;
  for (int step = 1; step <= kSteps; ++step) {
    const WeightedSum::Weights mix{means[0] > 0 ? (kSteps - step) / means[0] : 0, step / means[1]};
    double sum = 0;
    double squares = 0;
    for (const auto& [first, second] : shares) {
      const double share = mix[0] * first + mix[1] * second;
      sum += share;
      squares += share * share;
    }
    const double own = std::sqrt(std::max(0.0, count - sum * sum / squares) / (count - 2));
    if (own >= error) continue;
    error = own;
    best = {mix[0] * sum / squares, mix[1] * sum / squares};
  }
  return best;
}

}  // namespace

void widen_sample(SamplePlan& plan, const Points& points, std::uint64_t seed,
                  const Context& context) {
  // The parts of the limit of work for exact distances and, beyond that, for estimates.
  constexpr double kExactPart = 1.0 / 6;
  constexpr double kEstimatedPart = 1.0 / 12;
  constexpr std::size_t kFewestTaxa = 100;
  constexpr std::size_t kTreesTried = 50;
  const MetricChoice& metric = *points.metric;
  const std::size_t size = std::min({kUsefulSample, points.size(), plan.most_in_memory});
  if (!plan.sampling || plan.sampling->reason == Sampling::Reason::kAsked || plan.size >= size)
    return;
  const double pairs = static_cast<double>(size * size) / 2;
  if (pairs * plan.sampling->pair_seconds <= kExactPart * plan.most_seconds) {
    plan.size = size;
    return;
  }
  const TreeSet& trees = *points.trees;
  const Metric& row = find_metric(metric.name);
  if (row.cost.split_cubed == 0 || row.uses_lengths(metric.options) || !trees.all_have_same_taxa())
    return;
  const std::vector<Index> tried =
      pick(points.distinct.first_tree, RandomStream(seed, 4).sample(points.size(), kTreesTried));
  for (std::size_t taxa = trees[0].leaf_count() * 7 / 8; taxa >= kFewestTaxa; taxa = taxa * 7 / 8) {
    const double seconds = seconds_per_pair(pruned_to(trees, tried, draw_taxa(trees, taxa, seed)),
                                            metric.name, metric.options, context);
    if (pairs * seconds > kEstimatedPart * plan.most_seconds) continue;
    plan.size = size;
    plan.sampling->taxa_measured = taxa;
    plan.sampling->pair_seconds = seconds;
    return;
  }
}

PrepareDistances prepare_estimates(Points& points, std::uint64_t seed, const Context& context) {
  constexpr std::size_t kPairsTested = 200;
  const MetricChoice& metric = *points.metric;
  const auto parts_for =
      [trees = points.trees, first_tree = points.distinct.first_tree, metric,
       kept = draw_taxa(*points.trees, points.sampling->taxa_measured, seed),
       rf = prepare_on_demand(points, {"rf", {.rooted = metric.options.rooted}}, context),
       quiet = context.quiet()](std::span<const Index> chosen) {
        const TreeSet pruned = pruned_to(*trees, pick(first_tree, chosen), kept);
        return WeightedSum::Parts{find_metric(metric.name).prepare(pruned, metric.options, quiet),
                                  rf(chosen)};
      };
  std::vector<Index> tested = points.sample;
  RandomStream(seed, 5).shuffle(std::span(tested));
  tested.resize(std::min(tested.size(), kPairsTested + 1));
  const WeightedSum::Parts parts = parts_for(tested);
  const std::shared_ptr<const Distances> exact = prepare_on_demand(points, metric, context)(tested);
  std::vector<WeightedSum::Weights> shares(tested.size() - 1);
  const auto test = [&](std::size_t i) {
    const auto a = static_cast<Index>(i);
    const double distance = (*exact)(a, a + 1);
    shares[i] = {(*parts[0])(a, a + 1) / distance, (*parts[1])(a, a + 1) / distance};
  };
  parallel_for(context, shares.size(), test, "exact distances");
  return [parts_for, weights = fit_weights(shares, points.sampling->distance_error)](
             std::span<const Index> chosen) {
    return std::make_shared<WeightedSum>(parts_for(chosen), weights);
  };
}

}  // namespace treeatlas
