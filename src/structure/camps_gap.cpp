#include "structure/camps_gap.hpp"

#include <algorithm>
#include <array>
#include <boost/math/special_functions/beta.hpp>
#include <cmath>
#include <functional>
#include <limits>
#include <utility>

#include "stats/descriptive.hpp"

namespace treeatlas::camp_search {
namespace {

/// The chance of `hits` or more against `misses`, each trial being a hit with this `chance`.
double binomial_tail(double hits, double misses, double chance) {
  using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  return hits > 0 ? boost::math::ibeta(hits, std::max(misses, 0.0) + 1, chance, InDoubles()) : 1;
}

/// The doubled scores. Each is spread over a step either way, since those of binary trees tend to
/// be all even or all odd, and would show gaps everywhere.
class ScoreDensity {
 public:
  static constexpr double kSpread = 2;

  ScoreDensity(std::span<const int> scores, std::span<const double> counts)
      : least_(std::ranges::min(scores)),
        counts_(static_cast<std::size_t>(std::ranges::max(scores) - least_) + 1) {
    for (std::size_t tree = 0; tree < scores.size(); ++tree)
      counts_[static_cast<std::size_t>(scores[tree] - least_)] += counts[tree];
  }

  double within(double centre, double reach) const {
    double sum = 0;
    for (std::size_t i = 0; i < counts_.size(); ++i) {
      const double offset = least_ + static_cast<double>(i) - centre;
      const double overlap = std::min(offset + kSpread, reach) - std::max(offset - kSpread, -reach);
      sum += counts_[i] * std::max(overlap, 0.0);
    }
    return sum / (2 * kSpread);
  }

 private:
  int least_;
  std::vector<double> counts_;
};

/// Chernoff's bound on the logarithm of a binomial tail, which serves where the tail would
/// underflow. It holds too for trials of unequal chances, with their mean (Hoeffding 1963).
double log_tail_bound(double hits, double misses, double log_chance) {
  const double share = hits / (hits + misses);
  if (std::log(share) <= log_chance) return 0;
  const double of_misses =
      misses > 0 ? misses * (std::log1p(-std::exp(log_chance)) - std::log1p(-share)) : 0;
  return hits * (log_chance - std::log(share)) + of_misses;
}

/// The logarithm of the chance that a tree has `least` or more of the `markers`, if they come
/// independently. For many markers it is an upper bound.
double log_chance_of_markers(const Group& group, std::span<const Marker> markers,
                             std::size_t least) {
  constexpr std::size_t kMostSummedExactly = 100;
  std::vector<double> chances;
  for (const Marker& marker : markers) {
    const double departs = group.departing[marker.split] / group.speaking[marker.split];
    chances.push_back(group.is_common[marker.split] ? 1 - departs : departs);
  }
  if (markers.size() > kMostSummedExactly) {
    return log_tail_bound(static_cast<double>(least), static_cast<double>(markers.size() - least),
                          std::log(mean_of(chances)));
  }
  // The last entry gathers all the counts from `least` up.
  std::vector<double> of_count(least + 1);
  of_count[0] = 1;
  for (const double chance : chances) {
    for (std::size_t count = least; count > 0; --count) {
      of_count[count] += of_count[count - 1] * chance;
      of_count[count - 1] *= 1 - chance;
    }
  }
  return std::log(std::min(of_count[least], 1.0));
}

/// The logarithm of `coincidence_p` for these markers, of a side whose counts sum to `side`.
double log_coincidence(const Group& group, std::span<const Marker> markers, double side,
                       double per_observation) {
  const std::vector<int> had = tally_markers(group, markers).had;
  std::vector<double> with_count(markers.size() + 1);
  for (std::size_t tree = 0; tree < had.size(); ++tree)
    with_count[static_cast<std::size_t>(had[tree])] += group.counts[tree];
  // The bar is the most markers that enough trees have to make up over half of the side.
  std::size_t bar = markers.size();
  double reaching = with_count[bar];
  while (2 * reaching <= side && bar > 0) reaching += with_count[--bar];
  if (bar == 0) return 0;
  const double log_chance = log_chance_of_markers(group, markers, bar);
  const double hits = reaching / per_observation;
  const double misses = (group.total - reaching) / per_observation;
  const double tail = binomial_tail(hits, misses, std::exp(log_chance));
  double log_p = tail > 0 ? std::log(tail) : log_tail_bound(hits, misses, log_chance);
  // The markers were picked from among the splits that vary at least about as much as they do.
  double rarest = group.total;
  for (const Marker& marker : markers) rarest = std::min(rarest, group.departing[marker.split]);
  const auto choices = static_cast<double>(
      std::ranges::count_if(group.departing, [&](double sum) { return sum >= rarest / 2; }));
  for (std::size_t i = 0; i < markers.size(); ++i)
    log_p += std::log((choices - static_cast<double>(i)) / static_cast<double>(i + 1));
  return log_p;
}

}  // namespace

std::vector<double> decisive_counts(const Group& group, const Division& division) {
  const auto upper = static_cast<std::size_t>(
      std::ranges::count_if(division.markers, [](const Marker& m) { return m.difference > 0; }));
  const auto fewer = static_cast<int>(std::min(upper, division.markers.size() - upper));
  const std::vector<int> lacked = tally_markers(group, division.markers).lacked;
  std::vector<double> counts = group.counts;
  for (std::size_t tree = 0; tree < counts.size(); ++tree) {
    if (2 * lacked[tree] <= fewer) counts[tree] = 0;
  }
  return counts;
}

double Gap::clearness() const {
  return -std::log(std::max(p, std::numeric_limits<double>::min())) * (1 - depth);
}

Gap find_gap(const Division& division, std::span<const double> counts) {
  constexpr std::array kCentres{0.35, 0.425, 0.5, 0.575, 0.65};
  const ScoreDensity density(division.doubled_scores, counts);
  const double span = division.upper_median - division.lower_median;
  const double least_reach = std::max(ScoreDensity::kSpread, span / 5);
  Gap best;
  for (const double peak_reach : {least_reach, std::max(ScoreDensity::kSpread, span / 10)}) {
    const double peak = std::min(density.within(division.lower_median, peak_reach),
                                 density.within(division.upper_median, peak_reach));
    for (const double centre : kCentres) {
      const double room = std::min(centre, 1 - centre) * span - peak_reach;
      for (const double reach : {least_reach, std::max(least_reach, room)}) {
        const double between = density.within(division.lower_median + centre * span, reach);
        const double p = binomial_tail(peak, between, peak_reach / (peak_reach + reach));
        if (p < best.p) best = {between / reach / (peak / peak_reach), p};
      }
    }
  }
  return best;
}

double trees_per_observation(const Group& group, const Division& division) {
  // Each tree is paired with the one before it on its side.
  std::vector<Index> before(group.trees.size());
  std::array<Index, 2> last{kNone, kNone};
  std::array<double, 2> sizes{};
  for (Index tree = 0; tree < before.size(); ++tree) {
    before[tree] = std::exchange(last[division.is_upper[tree]], tree);
    ++sizes[division.is_upper[tree]];
  }
  // For each split, its stretches of departing trees over the number that any order would give.
  std::vector<double> ratios;
  for (Index split = 0; split < group.splits.size(); ++split) {
    std::array<double, 2> departing{};
    double stretches = 0;
    last = {kNone, kNone};
    for (const Index tree : group.departures_on_split[split]) {
      const std::size_t side = division.is_upper[tree];
      ++departing[side];
      if (std::exchange(last[side], tree) != before[tree]) ++stretches;
    }
    double expected = 0;
    for (const std::size_t side : {0U, 1U})
      expected += departing[side] * (sizes[side] - departing[side]) / std::max(sizes[side], 1.0);
    if (expected >= 1) ratios.push_back((stretches + 0.5) / (expected + 0.5));
  }
  if (ratios.empty()) return 1;
  const auto middle = ratios.begin() + static_cast<std::ptrdiff_t>(ratios.size() / 2);
  std::ranges::nth_element(ratios, middle);
  // The ratio is 1 - r for an autocorrelation r, which inflates a variance by (1 + r) / (1 - r).
  return std::max(1.0, 2 / *middle - 1);
}

double coincidence_p(const Group& group, const Division& division, double per_observation) {
  const std::array<double, 2> totals = side_totals(division, group.counts);
  const bool smaller_is_upper = totals[1] <= totals[0];
  std::vector<Marker> own = division.markers;
  std::erase_if(own, [&](const Marker& m) { return (m.difference > 0) != smaller_is_upper; });
  std::ranges::stable_sort(own, std::greater(),
                           [](const Marker& m) { return std::abs(m.difference); });
  const double side = std::ranges::min(totals);
  double least = 0;
  // Weak markers add more to the number of sets than to the evidence, so the strongest are tried.
  for (std::size_t size = own.size(); size >= 2; size = size * 2 / 3) {
    least =
        std::min(least, log_coincidence(group, std::span(own).first(size), side, per_observation));
  }
  return std::exp(least);
}

}  // namespace treeatlas::camp_search
