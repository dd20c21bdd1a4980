#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "commands/ranked/shapes.hpp"
#include "ranked/mean.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

void add_caveat(RankedMean& result) {
  const ranked::Mean& mean = result.mean;
  const std::string among = mean.scope.empty() ? "" : " among " + mean.scope;
  if (!mean.optimal) {
    result.caveats.push_back(fmt::format(
        "the mean is approximate: its energy is {:.9g}, and the least possible{} is {:.9g} or more",
        mean.energy, among, mean.lower_bound));
  } else if (!among.empty()) {
    result.caveats.push_back("the mean is proved best only" + among);
  }
}

}  // namespace

RankedMean ranked_mean(const RankedSample& sample, const ranked::MeanOptions& options,
                       const Context& context) {
  return ranked_mean_in({}, sample, options, context);
}

RankedMean ranked_mean_in(const ranked::Alignment& room, const RankedSample& sample,
                          const ranked::MeanOptions& options, const Context& context) {
  RankedMean result{ranked::mean(sample.trees, sample.weights, options, context, room),
                    options.with_times, 0};
  for (const double share : shares_of(ranked::distinct(sample.trees, false), sample.weights))
    result.entropy -= share > 0 ? share * std::log(share) : 0;
  if (sample.source) result.medoid = sample.names[result.mean.medoid];
  result.caveats = sample.caveats;
  add_caveat(result);
  return result;
}

RankedMean ranked_mean(const ShapeModel& model, const ranked::MeanOptions& options,
                       const Context& context) {
  check_model(model);
  if (options.with_times) {
    throw InputError(
        "a model of shapes has no times; draw dated trees with 'simulate coalescent', and take "
        "their mean");
  }
  if (model.beta != 0 || options.method == ranked::MeanOptions::Method::kMedoid) {
    RankedMean result = ranked_mean(ranked_sample(model, context), options, context);
    for (ranked::Genealogy& tree : result.mean.trees) tree = ranked::isochronous(tree.code);
    if (model.leaves > kMostLeavesListed) {
      result.entropy = kNA;
      result.mean.scope = "the shapes, for these draws";
    }
    return result;
  }
  // A shape with c cherries has the chance 2^(n-1-c) / (n-1)!, and c is n/3 on average.
  const auto n = static_cast<double>(model.leaves);
  RankedMean result{ranked::kingman_mean_shape(model.leaves, options, context), false,
                    n > 3 ? std::lgamma(n) - (n - 1 - n / 3) * std::numbers::ln2 : 0};
  add_caveat(result);
  return result;
}

std::vector<std::string> verdict(const RankedMean& result) {
  const ranked::Mean& mean = result.mean;
  const bool is_capped = mean.trees.size() == ranked::kMostTiedMeans;
  std::vector<std::string> lines{fmt::format(
      "{}{}{}: energy {:.9g}, variance {:.9g}", is_capped ? "at least " : "",
      counted(mean.trees.size(), "mean", "tied means"),
      mean.optimal && mean.scope.empty() ? ", proved best" : "", mean.energy, mean.variance)};
  if (!std::isnan(result.entropy)) lines[0] += fmt::format(", entropy {:.7g}", result.entropy);
  if (!result.medoid.empty()) {
    lines.push_back(fmt::format("the variance about the medoid, {}, is {:.9g}",
                                excerpt(result.medoid), mean.medoid_variance));
  }
  lines.insert(lines.end(), result.caveats.begin(), result.caveats.end());
  return lines;
}

}  // namespace treeatlas
