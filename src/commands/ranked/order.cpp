// The total order and the credible balls of a sample of shapes.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "commands/ranked/shapes.hpp"
#include "ranked/mean.hpp"
#include "ranked/order.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

ranked::Code of_size(const ranked::Code& given, const ranked::Code& shape) {
  if (given.size() == shape.size()) return given;
  throw InputError(
      fmt::format("the code {} has {} leaves, and the trees {}; give one of their size",
                  excerpt(ranked::to_text(given)), given.size() + 1, shape.size() + 1));
}

}  // namespace

double signed_root(double square) {
  return std::copysign(std::sqrt(std::abs(square)), square) + 0.0;
}

std::vector<double> signed_squares(std::span<const ranked::Code> codes,
                                   const std::optional<ranked::Code>& reference,
                                   const Context& context) {
  if (reference) return ranked::signed_squared_distances(codes, of_size(*reference, codes[0]));
  const ranked::Mean mean = ranked::kingman_mean_shape(codes[0].size() + 1, {}, context);
  if (!mean.optimal)
    context.notice("at this size the reference is an approximation of Kingman's mean");
  return ranked::signed_squared_distances(codes, mean.trees.front().code);
}

Table ranked_order(const RankedSample& sample, const std::optional<ranked::Code>& reference,
                   const Context& context) {
  const std::vector<ranked::Code> codes = codes_of(sample, "an order");
  const std::vector<double> squares = signed_squares(codes, reference, context);
  const std::vector<Index> order = ranked::total_order(codes, squares);
  for (const std::string& caveat : sample.caveats) context.notice(caveat);
  Table table;
  table.add("tree", pick(sample.names, order));
  table.add_each("signed_distance", order, [&](Index i) { return signed_root(squares[i]); });
  table.add("weight", pick(sample.weights, order));
  table.add_each("code", order, [&](Index i) { return ranked::to_text(codes[i]); });
  return table;
}

RankedBall ranked_ball(const RankedSample& sample, double level,
                       const std::optional<ranked::Code>& centre, const Context& context) {
  const Topologies distinct = ranked::distinct(sample.trees, false);
  const std::vector<ranked::Code> shapes = pick(codes_of(sample, "a ball"), distinct.first_tree);
  RankedBall result{.level = level, .caveats = sample.caveats};
  if (centre) {
    result.centre = of_size(*centre, shapes[0]);
  } else {
    const RankedMean mean = ranked_mean(sample, {}, context);
    result.centre = mean.mean.trees.front().code;
    result.caveats = mean.caveats;
  }
  const ranked::Ball ball =
      ranked::credible_ball(shapes, shares_of(distinct, sample.weights), result.centre, level);
  const auto side = [&](const std::vector<Index>& boundary) {
    return boundary.empty() ? RankedBall::Side{}
                            : RankedBall::Side{boundary.size(), shapes[boundary.front()],
                                               shapes[boundary.back()]};
  };
  result.squared_radius = ball.squared_radius;
  result.mass = ball.mass;
  result.size = ball.size;
  result.negative = side(ball.boundary[0]);
  result.positive = side(ball.boundary[1]);
  return result;
}

std::vector<std::pair<std::string, ranked::Code>> RankedBall::landmarks() const {
  std::vector<std::pair<std::string, ranked::Code>> found{{"centre", centre},
                                                          {"first negative", negative.first},
                                                          {"last negative", negative.last},
                                                          {"first positive", positive.first},
                                                          {"last positive", positive.last}};
  std::erase_if(found, [](const auto& landmark) { return landmark.second.empty(); });
  return found;
}

Table table_of(const RankedBall& result) {
  const auto landmarks = result.landmarks();
  Table table;
  table.add_each("role", landmarks, [](const auto& landmark) { return landmark.first; });
  table.add_each("code", landmarks,
                 [](const auto& landmark) { return ranked::to_text(landmark.second); });
  return table;
}

std::vector<std::string> verdict(const RankedBall& result) {
  std::vector<std::string> lines{fmt::format(
      "the {} ball has the squared radius {} and holds {}, with {:.6g} of the weight; its boundary "
      "has {} on the unbalanced (negative) side and {} on the balanced",
      percent(result.level), result.squared_radius, counted(result.size, "shape"), result.mass,
      result.negative.count, result.positive.count)};
  lines.insert(lines.end(), result.caveats.begin(), result.caveats.end());
  return lines;
}

}  // namespace treeatlas
