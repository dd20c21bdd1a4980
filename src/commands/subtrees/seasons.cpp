// Clouds drawn from a dated alignment, and what their variances predict.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "commands/subtrees/parts.hpp"
#include "genealogy/built_trees.hpp"
#include "genealogy/characters.hpp"
#include "stats/descriptive.hpp"
#include "stats/rank_correlation.hpp"
#include "tree/neighbour_joining.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// The sequences of each season, in the order of their names.
using Seasons = std::map<int, std::vector<Index>>;

Seasons sequences_by_season(const Alignment& alignment, const CloudOptions& options,
                            const Context& context) {
  std::vector<Location> places;
  for (const std::size_t line : alignment.lines) places.push_back({alignment.file, line});
  const Dated dated = date_names(alignment.names, places, options.dates, context);
  Seasons seasons;
  for (Index i = 0; i < places.size(); ++i) {
    const auto season = dated.dates[i].season(options.season_start);
    if (!season) {
      throw InputError(dated.written[i].where,
                       fmt::format("the date {} of {} may lie in either of two seasons; give its "
                                   "month, or leave out --season-start",
                                   excerpt(dated.written[i].text), excerpt(alignment.names[i])));
    }
    seasons[*season].push_back(i);
  }
  for (auto& [season, members] : seasons)
    std::ranges::sort(members,
                      [&](Index a, Index b) { return alignment.names[a] < alignment.names[b]; });
  return seasons;
}

struct Window {
  int last = 0;
  std::vector<std::span<const Index>> seasons;
  double choices = 1;

  /// The choice of this number, or a random one.
  std::vector<Index> draw(std::size_t number, bool at_random, std::uint64_t seed) const {
    RandomStream random(mix_bits(seed) + static_cast<std::uint64_t>(last), number);
    std::vector<Index> drawn;
    for (const std::span<const Index> season : seasons) {
      drawn.push_back(season[at_random ? random.below(season.size()) : number % season.size()]);
      number /= season.size();
    }
    return drawn;
  }
};

std::vector<Window> whole_windows(const Seasons& seasons, std::size_t k, const std::string& file,
                                  const Context& context) {
  std::vector<Window> windows;
  std::vector<std::string> empty;
  std::vector<std::span<const Index>> run;
  for (int year = seasons.begin()->first; year <= seasons.rbegin()->first; ++year) {
    if (!seasons.contains(year)) {
      empty.push_back(std::to_string(year));
      run.clear();
      continue;
    }
    run.emplace_back(seasons.at(year));
    if (run.size() > k) run.erase(run.begin());
    if (run.size() < k) continue;
    windows.push_back({year, run});
    for (const auto season : run) windows.back().choices *= static_cast<double>(season.size());
  }
  const std::string gaps = empty.empty() ? "" : ", with none in " + listed(empty, 8);
  const std::string span = fmt::format("the sequences run from season {} to {}{}",
                                       seasons.begin()->first, seasons.rbegin()->first, gaps);
  if (windows.empty()) {
    throw InputError({file}, fmt::format("{}, so no {} seasons in a row have one each; add "
                                         "sequences, or choose a smaller -k",
                                         span, k));
  }
  if (!empty.empty()) context.warn(span + "; windows that lack a season are left out");
  return windows;
}

Tree tree_of_sequences(const Alignment& alignment, const Characters& characters,
                       std::span<const Index> drawn, const Context& context) {
  Matrix distances(drawn.size(), drawn.size());
  for (std::size_t i = 0; i < drawn.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      distances(i, j) = distances(j, i) =
          characters.distance(drawn[i], drawn[j], Substitution::kHamming);
      if (!std::isnan(distances(i, j))) continue;
      throw InputError(
          {alignment.file, alignment.lines[drawn[i]]},
          fmt::format("{} shares no known site with {}; remove one of them",
                      excerpt(alignment.names[drawn[i]]), excerpt(alignment.names[drawn[j]])));
    }
  }
  return without_empty_edges(neighbour_joining(std::move(distances), context));
}

void regress(CloudReport& report, const SeasonClouds& clouds, const OutcomeSource& source,
             std::uint64_t seed, const Context& context) {
  constexpr std::size_t kPermutations = 9999;
  const std::map<int, double> outcomes = read_outcomes(source, context);
  Table& table = report.tables.front().table;
  const auto variances = std::get<Table::Numbers>(
      std::ranges::find(table.columns(), "variance", &Table::Column::name)->cells);
  std::vector<double> next(variances.size(), kNA);
  std::vector<double> x;
  std::vector<double> y;
  for (std::size_t i = 0; i < next.size(); ++i) {
    const auto found = outcomes.find(clouds.last_seasons[i] + 1);
    if (found == outcomes.end()) continue;
    x.push_back(variances[i]);
    y.push_back(next[i] = found->second);
  }
  if (x.size() < 3) {
    throw InputError(
        {source.table},
        fmt::format("it has outcomes for {} of the seasons that follow a window ({} "
                    "to {}), and a regression takes 3; add seasons",
                    x.size(), clouds.last_seasons.front() + 1, clouds.last_seasons.back() + 1));
  }
  const Line line = fit_line(x, y);
  const RankCorrelation ranks = spearman(x, y, kPermutations, seed);
  table.add_each("next_season", clouds.last_seasons, [](int last) { return last + 1; });
  table.add("outcome", next);
  table.add_each("predicted", variances, [&](double v) { return line.intercept + line.slope * v; });
  report.numbers = {{"seasons", x.size()},         {"slope", line.slope},
                    {"intercept", line.intercept}, {"pearson", line.correlation},
                    {"spearman", ranks.rho},       {"p_value", ranks.p_value}};
  report.findings.push_back(
      std::isnan(ranks.rho)
          ? "The variances or the outcomes are all equal, so they have no correlation."
          : fmt::format("Over {} seasons, outcome = {:.4g} {} {:.4g} x the previous window's "
                        "variance; Spearman's correlation is {:.3f} (p = {:.2g}).",
                        x.size(), line.intercept, line.slope < 0 ? '-' : '+', std::abs(line.slope),
                        ranks.rho, ranks.p_value));
  report.caveats.emplace_back(
      "the p-value permutes the seasons, so it is too small if the outcomes drift over time");
}

}  // namespace

SeasonClouds clouds_of(const Alignment& alignment, const CloudOptions& options,
                       const Context& context) {
  using Sets = CloudOptions::Sets;
  const std::size_t k = options.k == 0 ? 3 : options.k;
  if (k < 3) throw InputError("a window takes 3 or more seasons; choose a larger -k");
  if (options.metric.options.rooted || !options.leaves.empty() || options.sets == Sets::kWindows)
    throw InputError("--rooted, --leaves and --windows are for trees, and not for an alignment");
  const Seasons seasons = sequences_by_season(alignment, options, context);
  const Characters characters(alignment.sequences);
  const TreeSet none =
      on_positions(k, std::vector{Run{.file = alignment.file, .columns = {"window"}}});
  SeasonClouds result;
  result.paired = false;
  const Context serial = context.serial();
  double total = 0;
  for (const Window& window : whole_windows(seasons, k, alignment.file, context)) {
    const auto draws = static_cast<double>(options.count);
    const bool at_random = options.sets == Sets::kSampled ||
                           (options.sets == Sets::kAllIfFew && window.choices > draws);
    require_room_for_subtrees(total += at_random ? draws : window.choices, k);
    const std::size_t size = at_random ? options.count : static_cast<std::size_t>(window.choices);
    Cloud cloud{fmt::format("{}-{}", window.last + 1 - static_cast<int>(k), window.last), none};
    for (std::size_t i = 0; i < size; ++i) {
      cloud.trees.add(
          tree_of_sequences(alignment, characters, window.draw(i, at_random, options.seed), serial),
          {.name = fmt::format("{}.{}", cloud.name, i + 1), .cells = {cloud.name}});
    }
    context.stop_if_asked();
    result.clouds.push_back(std::move(cloud));
    result.last_seasons.push_back(window.last);
    result.choices.push_back(window.choices);
    if (at_random)
      result.caveat =
          fmt::format("clouds of {} trees are random samples; -n sets their size", size);
  }
  result.metric = metric_for(options.metric, result.clouds.front().trees, context);
  return result;
}

CloudReport season_variances(const SeasonClouds& clouds, const OutcomeSource& outcomes,
                             std::uint64_t seed, const Context& context) {
  if (outcomes.table.empty() && !outcomes.column.empty())
    throw InputError("--outcome-column is for a table: add --outcomes FILE");
  CloudReport report = cloud_means(clouds, context);
  report.tables.front().table.add("choices", clouds.choices);
  std::vector<std::string> thin;
  for (std::size_t i = 0; i < clouds.choices.size(); ++i) {
    if (clouds.choices[i] < kFewChoices) thin.push_back(clouds.clouds[i].name);
  }
  if (!thin.empty()) {
    report.caveats.push_back(
        fmt::format("there are under {} ways to choose the sequences of {}, so a low variance "
                    "there says little",
                    kFewChoices, listed(thin, 8)));
  }
  if (!outcomes.table.empty()) regress(report, clouds, outcomes, seed, context);
  return report;
}

}  // namespace treeatlas
