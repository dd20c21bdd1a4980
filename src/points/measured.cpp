#include "treeatlas/points/measured.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "load/remarks.hpp"
#include "treeatlas/base/text.hpp"
#include "space/drivers.hpp"
#include "stats/centres.hpp"
#include "stats/undefined.hpp"

namespace treeatlas {

Measured::Measured(TreeSet trees, const MetricChoice& choice, const Context& context)
    : trees_(std::move(trees)), metric_(settled_for_analysis(choice, trees_, context)) {
  Context quiet = context;
  quiet.on_notice = nullptr;
  settle(square_distances(trees_, metric_, quiet), trees_, context);
}

Measured::Measured(const TreeSet& all, std::span<const Index> sample, const MetricChoice& choice,
                   const Distances& distances, const Context& context)
    : trees_(all.subset(sample)), metric_(settled_for_analysis(choice, all, context)) {
  settle(square_matrix(distances, context), all, context);
}

void Measured::settle(Matrix distances, const TreeSet& all, const Context& context) {
  if (taxa_differ(metric_, all)) {
    if (const Index apart = first_incomparable(distances); apart != kNone)
      throw incomparable(trees_, apart);
    caveats_.emplace_back(
        "the trees' taxa differ, so each pair is compared on those it shares, with normalised "
        "distances");
    if (const std::size_t estimated = estimate_undefined(distances); estimated > 0) {
      caveats_.push_back(
          fmt::format("for {} with too few shared taxa, the distance is an estimate: the two "
                      "trees' mean distance to the rest",
                      counted(estimated, "pair")));
    }
    for (const std::string& caveat : caveats_) context.notice(caveat);
  }
  if (std::string caveat = approximation_of(metric_, all); !caveat.empty())
    caveats_.push_back(std::move(caveat));
  distances_ = std::make_shared<const Matrix>(std::move(distances));
}

InputError incomparable(const TreeSet& trees, std::size_t tree) {
  return trees.error(
      tree, with_spelling_questions(
                "shares too few taxa with most other trees; leave it out, or give the same "
                "sample the same name in every tree, as --tip-map does",
                trees));
}

bool has_means(const MetricChoice& metric) {
  return find_metric(metric.name).means != nullptr && !metric.options.normalize;
}

TreeMeans Measured::centres(const Context& context) const {
  return has_means() ? find_metric(metric_.name).means(trees_, metric_.options, context)
                     : TreeMeans{medoid_finder(*distances_), {}};
}

Tree Measured::tree_of(const Centre& centre) const {
  return has_means() ? dynamic_cast<const TreeCentre&>(centre).tree()
                     : trees_[dynamic_cast<const Medoid&>(centre).point()];
}

std::vector<double> weights_of(const TreeSet& trees) {
  std::vector<double> weights;
  for (std::size_t tree = 0; tree < trees.size(); ++tree)
    weights.push_back(trees.info(tree).weight);
  if (std::ranges::max(weights) == 0)
    throw InputError(trees.origin(0), "every tree has the weight 0; delete the [&W] comments");
  return weights;
}

std::size_t weighed_size(std::vector<double> weights) {
  constexpr double kMostForFew = 200;
  std::erase(weights, 0);
  std::ranges::sort(weights);
  const double size = std::reduce(weights.begin(), weights.end()) / weights[weights.size() / 4];
  return std::max(weights.size(),
                  static_cast<std::size_t>(std::lround(std::min(size, kMostForFew))));
}

std::vector<std::size_t> weighed_counts(const TreeSet& trees,
                                        std::span<const Index> point_of_tree) {
  const std::vector<double> weights = weights_of(trees);
  const double scale =
      static_cast<double>(weighed_size(weights)) / std::reduce(weights.begin(), weights.end());
  std::vector<double> sums;
  for (std::size_t tree = 0; tree < trees.size(); ++tree) {
    const Index point = point_of_tree[tree];
    if (point == kNone) continue;
    sums.resize(std::max<std::size_t>(sums.size(), point + 1));
    sums[point] += scale * weights[tree];
  }
  std::vector<std::size_t> counts(sums.size());
  std::ranges::transform(sums, counts.begin(), [](double sum) { return std::lround(sum); });
  return counts;
}

void require_equal_weights(const TreeSet& trees, std::string_view method) {
  for (std::size_t tree = 1; tree < trees.size(); ++tree) {
    if (trees.info(tree).weight == trees.info(0).weight) continue;
    throw trees.error(
        tree, fmt::format(
                  "has a weight of its own, but {} takes each tree as one observation; give it the "
                  "sampled trees and not a summary of them",
                  method));
  }
}

}  // namespace treeatlas
