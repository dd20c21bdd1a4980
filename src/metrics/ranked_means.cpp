// The means of ranked unlabelled trees, as centres for the statistics that need one.

#include <cmath>
#include <memory>

#include "metrics/metrics.hpp"
#include "ranked/mean.hpp"

namespace treeatlas {
namespace {

/// What all the centres of one set of trees share.
struct RankedSet {
  std::vector<ranked::Genealogy> trees;
  ranked::Alignment room;
  bool with_times = false;

  std::vector<double> matrix(const ranked::Genealogy& tree, const ranked::Alignment& wider) const {
    return ranked::matrix_of({tree, wider}, with_times);
  }
};

class RankedCentre final : public TreeCentre {
 public:
  RankedCentre(std::shared_ptr<const RankedSet> set, ranked::Genealogy mean)
      : set_(std::move(set)), mean_(std::move(mean)), room_(set_->room) {
    ranked::make_room(room_, mean_);
  }

  Tree tree() const override { return ranked::to_tree(mean_); }

  void distances_to(std::span<const Index> points, std::span<double> out) const override {
    const std::vector<double> own = set_->matrix(mean_, room_);
    std::ranges::transform(points, out.begin(), [&](Index point) {
      return std::sqrt(ranked::squared_distance(own, set_->matrix(set_->trees[point], room_)));
    });
  }

  double distance_to(const Centre& other) const override {
    const ranked::Genealogy& theirs = dynamic_cast<const RankedCentre&>(other).mean_;
    ranked::Alignment both = room_;
    ranked::make_room(both, theirs);
    return std::sqrt(
        ranked::squared_distance(set_->matrix(mean_, both), set_->matrix(theirs, both)));
  }

 private:
  std::shared_ptr<const RankedSet> set_;
  ranked::Genealogy mean_;
  /// The set's, widened if the mean's sampling times need it.
  ranked::Alignment room_;
};

/// A fiftieth of the work, which on real posteriors adds about 1% to the energy.
ranked::MeanOptions quick(ranked::MeanOptions search) {
  constexpr std::size_t kShorter = 50;
  search.effort /= kShorter;
  search.annealing.steps /= kShorter;
  return search;
}

TreeMeans ranked_means(const TreeSet& trees, bool with_times, const MetricOptions& options,
                       const Context& context) {
  std::vector<ranked::Genealogy> all = ranked::from_trees(trees, options.reading, context.quiet());
  ranked::Alignment room = ranked::joint_room(all, {});
  const auto set = std::make_shared<const RankedSet>(std::move(all), std::move(room), with_times);
  const ranked::MeanOptions search{.with_times = with_times,
                                   .annealing = {.seed = options.reading.seed}};
  const auto find = [set, search, serial = context.serial()](std::span<const double> weights,
                                                             const Centre* near) {
    ranked::Mean found = ranked::mean(set->trees, weights, near == nullptr ? search : quick(search),
                                      serial, set->room);
    return std::make_unique<RankedCentre>(set, std::move(found.trees.front()));
  };
  return {find, "each mean is the best tree that a search found, which may not be the best of all"};
}

}  // namespace

TreeMeans means_ranked(const TreeSet& trees, const MetricOptions& options, const Context& context) {
  return ranked_means(trees, false, options, context);
}

TreeMeans means_genealogy(const TreeSet& trees, const MetricOptions& options,
                          const Context& context) {
  return ranked_means(trees, true, options, context);
}

}  // namespace treeatlas
