#include "points/held_out.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "treeatlas/base/text.hpp"

namespace treeatlas {

Labels deal_folds(const Labels& units, std::size_t wanted, std::uint64_t seed) {
  const std::size_t count = cluster_sizes(units).size();
  if (count < 2)
    throw InputError(
        "all the trees are in one unit, so none can be held out; choose another --unit");
  return random_folds(units, wanted == 0 ? count : std::min(wanted, count), seed);
}

void settle_neighbours(Voting& voting, std::string_view option, const Labels& folds,
                       const Context& context) {
  const std::size_t voters = folds.size() - std::ranges::max(cluster_sizes(folds));
  if (voting.neighbours <= voters) return;
  const std::string reason =
      fmt::format("holding out a fold leaves as few as {} to vote", counted(voters, "tree"));
  if (voting.neighbours != Voting().neighbours) {
    throw InputError(fmt::format("{0} {1} is too many: {2}; choose a smaller {0}", option,
                                 voting.neighbours, reason));
  }
  context.notice(fmt::format("using {} {}, since {}", option, voters, reason));
  voting.neighbours = voters;
}

double accuracy_of(std::span<const Vote> votes, const Labels& groups) {
  double right = 0;
  for (std::size_t i = 0; i < groups.size(); ++i) right += votes[i].label == groups[i] ? 1 : 0;
  return right / static_cast<double>(groups.size());
}

double baseline_of(const Labels& groups) {
  return static_cast<double>(std::ranges::max(cluster_sizes(groups))) /
         static_cast<double>(groups.size());
}

std::string on_chance(double accuracy, double baseline, std::size_t units,
                      std::string_view voters) {
  constexpr double kDeviations = 2;
  if (accuracy <= baseline)
    return fmt::format("So the {} do not tell these groups apart; do not rely on predictions.",
                       voters);
  const double deviation = std::sqrt(baseline * (1 - baseline) / static_cast<double>(units));
  if (accuracy - baseline > kDeviations * deviation) return {};
  return "Among so few, chance could give that much; do not rely on predictions.";
}

void add_votes(Table& table, const Cohort& cohort, std::span<const Vote> votes) {
  table.add_each("predicted", votes, [&](Vote cast) {
    return cast.label == kNone ? "NA" : cohort.group_names[cast.label];
  });
  table.add_each("vote_share", votes, &Vote::share);
}

}  // namespace treeatlas
