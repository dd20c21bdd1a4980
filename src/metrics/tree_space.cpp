// The three metrics of BHV tree space: the geodesic's length (Owen & Provan 2011); the angle
// between two trees as seen from the tree of no length; and the distance among trees of total
// length 1. The last two ignore a tree's overall size.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <optional>
#include <utility>

#include "bhv/projective.hpp"
#include "bhv/small_means.hpp"
#include "bhv/small_trees.hpp"
#include "metrics/metrics.hpp"
#include "metrics/shared_taxa.hpp"

namespace treeatlas {
namespace {

enum class Space : std::uint8_t { kBhv, kAngle, kProjective };

class TreeSpacePair {
 public:
  TreeSpacePair(Space space, const MetricOptions& options)
      : space_(space), options_(options), path_(options.rooted) {}

  /// Scales a tree as the space needs. Returns false if it has no size to scale.
  bool scale(Clades& tree) const {
    if (!options_.pendants) std::fill_n(tree.lengths.begin(), tree.leaf_count(), 0);
    if (space_ == Space::kProjective) return bhv::scale_to_unit_total(tree);
    const double norm = space_ == Space::kAngle ? bhv::norm(tree) : 1;
    for (double& length : tree.lengths) length /= norm;
    return norm > 0;
  }

  double between_scaled(const Clades& a, const Clades& b) {
    if (space_ == Space::kProjective) return finish(path_.distance(a, b), a, b);
    geodesic_.solve(a, b);
    return finish(geodesic_.length(), a, b);
  }

  /// The metric's value, from the length of the shortest path between two scaled trees.
  double finish(double distance, const Clades& a, const Clades& b) const {
    if (space_ == Space::kAngle) {
      return 2 * std::asin(std::min(1.0, distance / 2)) /
             (options_.normalize ? std::numbers::pi : 1);
    }
    return options_.normalize && distance > 0 ? distance / (bhv::norm(a) + bhv::norm(b)) : distance;
  }
  bool needs_finish() const { return space_ == Space::kAngle || options_.normalize; }

  std::optional<bhv::SmallTrees> as_small(std::span<const Clades> scaled) const {
    if (scaled.front().leaf_count() > bhv::kMostExactLeaves) return std::nullopt;
    return space_ == Space::kProjective
               ? bhv::SmallTrees::in_projective_space(scaled, options_.rooted)
               : bhv::SmallTrees::in_bhv_space(scaled);
  }

  double operator()(const Clades& a, const Clades& b) {
    first_ = a;
    second_ = b;
    return scale(first_) && scale(second_) ? between_scaled(first_, second_) : kNA;
  }

  std::vector<Clades> scaled(std::vector<Clades> trees) const {
    for (Clades& tree : trees) scale(tree);
    return trees;
  }

 private:
  Space space_;
  MetricOptions options_;
  bhv::Geodesic geodesic_;
  bhv::ProjectivePath path_;
  Clades first_;
  Clades second_;
};

class TreeSpaceDistance final : public Distances {
 public:
  TreeSpaceDistance(std::vector<Clades> trees, TreeSpacePair pair, const Context& /*context*/)
      : trees_(pair.scaled(std::move(trees))),
        pair_(std::move(pair)),
        small_(pair_.as_small(trees_)) {}

  std::size_t size() const override { return trees_.size(); }
  std::size_t tile_side() const override {
    return std::clamp<std::size_t>(4096 / trees_.front().leaf_count(), 1, 128);
  }
  void fill(const Tile& tile) const override {
    if (small_) return fill_small(*small_, tile);
    TreeSpacePair pair = pair_;
    tile.fill_with([&](Index a, Index b) { return pair.between_scaled(trees_[a], trees_[b]); });
  }

 private:
  void fill_small(const bhv::SmallTrees& small, const Tile& tile) const {
    small.distances(tile.rows, tile.cols, tile.out);
    for (std::size_t row = 0; pair_.needs_finish() && row < tile.rows.size(); ++row) {
      for (std::size_t col = tile.first_col(row); col < tile.cols.size(); ++col) {
        double& cell = tile.at(row, col);
        cell = pair_.finish(cell, trees_[tile.rows[row]], trees_[tile.cols[col]]);
      }
    }
  }

  std::vector<Clades> trees_;
  TreeSpacePair pair_;
  std::optional<bhv::SmallTrees> small_;
};

/// What the means of one set of trees share.
struct MeanSetting {
  Space space;
  MetricOptions options;
  std::vector<TaxonId> taxa;
  bhv::Sample sample;
  /// Only for trees so small that their means need no search.
  std::optional<bhv::SmallMeans> small;
  /// Lets a long search for a mean be cancelled.
  Context context;
};

class TreeSpaceMean final : public TreeCentre {
 public:
  TreeSpaceMean(std::shared_ptr<const MeanSetting> setting, std::span<const double> weights,
                const Centre* near)
      : setting_(std::move(setting)) {
    // Near a known mean, a large tree's topology is searched for only briefly.
    constexpr Index kMostLeavesSearchedFully = 8;
    const bhv::Sample& sample = setting_->sample;
    bhv::MeanSearch search;
    if (near != nullptr && sample.leaf_count() > kMostLeavesSearchedFully) {
      search = {.start = &dynamic_cast<const TreeSpaceMean&>(*near).point_, .patience = 1};
    }
    point_ = setting_->small ? (*setting_->small)(weights)
                             : bhv::mean(sample, weights, search, setting_->context);
    if (setting_->space == Space::kProjective)
      bhv::bring_to_unit_total(point_, setting_->options.rooted);
    if (setting_->space == Space::kAngle) put_on_sphere(weights);
    clades_ = point_.to_clades();
  }

  Tree tree() const override { return point_.to_tree(setting_->taxa, setting_->options.rooted); }

  void distances_to(std::span<const Index> points, std::span<double> out) const override {
    TreeSpacePair pair(setting_->space, setting_->options);
    for (std::size_t i = 0; i < points.size(); ++i)
      out[i] = pair.between_scaled(clades_, setting_->sample.trees()[points[i]]);
  }

  double distance_to(const Centre& other) const override {
    return TreeSpacePair(setting_->space, setting_->options)
        .between_scaled(clades_, dynamic_cast<const TreeSpaceMean&>(other).clades_);
  }

 private:
  /// If the trees cancel altogether no direction is best, and the heaviest tree's serves.
  void put_on_sphere(std::span<const double> weights) {
    if (point_.total() == 0) {
      std::vector<double> only(weights.size());
      only[static_cast<std::size_t>(std::ranges::max_element(weights) - weights.begin())] = 1;
      point_ = bhv::mean(setting_->sample, only, {}, setting_->context);
    }
    point_.scale(1 / bhv::norm(point_.to_clades()));
  }

  std::shared_ptr<const MeanSetting> setting_;
  bhv::Point point_;
  Clades clades_;
};

std::unique_ptr<Distances> prepare_in(Space space, const TreeSet& trees,
                                      const MetricOptions& options, const Context& context) {
  return prepare_either<TreeSpaceDistance>(trees, {options.rooted, true},
                                           TreeSpacePair(space, options), context);
}

CentreFinder means(Space space, const TreeSet& trees, const MetricOptions& options,
                   const Context& context) {
  std::vector<Clades> scaled =
      TreeSpacePair(space, options).scaled(clades_of(trees, {options.rooted, true}, context));
  std::optional<bhv::SmallMeans> small;
  if (const Index leaves = scaled.front().leaf_count(); leaves <= bhv::kMostExactLeaves) {
    small.emplace(scaled,
                  space == Space::kProjective ? bhv::projective_cosine(leaves, options.rooted) : 0);
  }
  auto setting = std::make_shared<const MeanSetting>(
      MeanSetting{space, options, trees[0].taxa(), bhv::Sample(std::move(scaled), context),
                  std::move(small), context.quiet()});
  return [setting](std::span<const double> weights, const Centre* near) {
    return std::make_unique<TreeSpaceMean>(setting, weights, near);
  };
}

}  // namespace

std::unique_ptr<Distances> prepare_bhv(const TreeSet& trees, const MetricOptions& options,
                                       const Context& context) {
  return prepare_in(Space::kBhv, trees, options, context);
}

std::unique_ptr<Distances> prepare_angle(const TreeSet& trees, const MetricOptions& options,
                                         const Context& context) {
  return prepare_in(Space::kAngle, trees, options, context);
}

std::unique_ptr<Distances> prepare_projective(const TreeSet& trees, const MetricOptions& options,
                                              const Context& context) {
  return prepare_in(Space::kProjective, trees, options, context);
}

TreeMeans means_bhv(const TreeSet& trees, const MetricOptions& options, const Context& context) {
  return {means(Space::kBhv, trees, options, context), {}};
}

TreeMeans means_angle(const TreeSet& trees, const MetricOptions& options, const Context& context) {
  return {means(Space::kAngle, trees, options, context),
          "the centre is approximate: it has the largest mean cosine, and not the least mean "
          "squared angle"};
}

TreeMeans means_projective(const TreeSet& trees, const MetricOptions& options,
                           const Context& context) {
  const bool is_exact = approximation_projective(trees, options).empty();
  return {
      means(Space::kProjective, trees, options, context),
      is_exact
          ? ""
          : "above five leaves the centre is approximate: the BHV mean, scaled to total length 1"};
}

std::string approximation_projective(const TreeSet& trees, const MetricOptions& options) {
  const double pendants = most_leaves(trees) - 1;
  const double leaves = pendants + (options.rooted ? 1 : 0);
  if (leaves <= bhv::kMostExactLeaves) return {};
  return fmt::format(
      "above five leaves 'projective' gives an upper bound: each true distance is between {:.0f}% "
      "and "
      "100% of it, and 'dist --bounds' gives a closer bracket for each pair",
      std::floor(100 / std::sqrt((pendants + leaves - 3) / pendants)));
}

}  // namespace treeatlas
