#include "commands/time_scale.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "io/name_dates.hpp"
#include "load/taxon_choice.hpp"
#include "tree/survey.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

constexpr double kYearsInDay = 1 / 365.25;
/// Heights this close, as a share of the root's, are equal but for the rounding of a file.
constexpr double kRoundingOfHeights = 1e-3;

struct TimeUnit {
  const char* name;
  double years;
};
constexpr std::array kTimeUnits{TimeUnit{"years", 1}, TimeUnit{"months", 1.0 / 12},
                                TimeUnit{"weeks", 7 * kYearsInDay}, TimeUnit{"days", kYearsInDay}};

struct DatedLeaf {
  TaxonId taxon;
  double height;
  Date date;

  bool is_exact() const { return date.earliest == date.latest; }
  /// The dates of height 0 that would put it on its own.
  Date origins(const TimeUnit& unit) const {
    return {date.earliest + (height * unit.years), date.latest + (height * unit.years)};
  }
};

/// The date of height 0 on which the most leaves agree, if the lengths are in this unit.
struct DateFit {
  TimeUnit unit;
  std::vector<DatedLeaf> fitting;
  std::vector<DatedLeaf> others;
};

DateFit fit_dates(std::span<const DatedLeaf> leaves, const TimeUnit& unit, double root_height) {
  // Programs turn a day into a decimal year in ways that differ by up to two days.
  const double slack = (2 * kYearsInDay) + (kRoundingOfHeights * root_height * unit.years);
  std::vector<std::pair<double, int>> ends;
  for (const DatedLeaf& leaf : leaves) {
    ends.emplace_back(leaf.origins(unit).earliest - slack, 1);
    ends.emplace_back(leaf.origins(unit).latest + slack, -1);
  }
  std::ranges::sort(ends);
  double origin = 0;
  for (int open = 0, most = 0; const auto& [date, change] : ends) {
    open += change;
    if (open > most) std::tie(most, origin) = std::pair(open, date);
  }
  DateFit fit{unit};
  for (const DatedLeaf& leaf : leaves) {
    const Date own = leaf.origins(unit);
    (own.earliest - slack <= origin && origin <= own.latest + slack ? fit.fitting : fit.others)
        .push_back(leaf);
  }
  return fit;
}

/// Years, unless over a tenth of the dates do not fit them and another unit does better.
DateFit best_fit(std::span<const DatedLeaf> leaves, double root_height) {
  constexpr std::size_t kLeavesPerMisfit = 10;
  DateFit best = fit_dates(leaves, kTimeUnits[0], root_height);
  if (best.others.size() * kLeavesPerMisfit <= leaves.size()) return best;
  for (const TimeUnit& unit : std::span(kTimeUnits).subspan(1)) {
    DateFit fit = fit_dates(leaves, unit, root_height);
    if (fit.others.size() * kLeavesPerMisfit <= leaves.size() &&
        fit.others.size() < best.others.size())
      best = std::move(fit);
  }
  return best;
}

/// Ties the scale to the youngest leaf whose day is known, since the age of one with only a month
/// or a year may have been sampled. Failing that, it takes the middle of the dates that all allow.
TimeScale scale_of_fit(const DateFit& fit) {
  const DatedLeaf& youngest = *std::ranges::min_element(fit.fitting, {}, [](const DatedLeaf& leaf) {
    return std::pair(!leaf.is_exact(), leaf.height);
  });
  if (youngest.is_exact())
    return {youngest.taxon, youngest.height, youngest.origins(fit.unit).earliest, fit.unit.years};
  Date allowed = youngest.origins(fit.unit);
  for (const DatedLeaf& leaf : fit.fitting) {
    allowed = {std::max(allowed.earliest, leaf.origins(fit.unit).earliest),
               std::min(allowed.latest, leaf.origins(fit.unit).latest)};
  }
  // Leaves that are whole years apart were given their years as numbers, and so is the result.
  constexpr double kNearlyAYear = 0.9;
  const bool has_only_years = allowed.latest - allowed.earliest > kNearlyAYear;
  return {.last_date = has_only_years ? std::floor(allowed.middle()) : allowed.middle(),
          .years_per_unit = fit.unit.years};
}

std::vector<DatedLeaf> dated_leaves(const DateSource& source, const TreeSet& trees,
                                    std::span<const double> heights, const Context& context) {
  std::vector<Index> nodes = all_indices(heights.size());
  std::erase_if(nodes, [&](Index node) { return !trees[0].nodes()[node].is_leaf(); });
  const auto taxon_at = [&](Index node) { return trees[0].nodes()[node].taxon; };
  std::ranges::sort(
      nodes, {}, [&](Index node) { return std::string_view(trees.taxa().name(taxon_at(node))); });
  std::vector<std::string> names;
  names.reserve(nodes.size());
  for (const Index node : nodes) names.push_back(trees.taxa().name(taxon_at(node)));
  const Dated dated = date_names(names, std::vector(names.size(), Location{trees.origin(0).file}),
                                 source, context, Undated::kLeftOut);
  std::vector<DatedLeaf> leaves;
  for (std::size_t i = 0; i < names.size() && leaves.size() < dated.dates.size(); ++i) {
    if (dated.written[leaves.size()].owner == names[i])
      leaves.push_back({taxon_at(nodes[i]), heights[nodes[i]], dated.dates[leaves.size()]});
  }
  if (leaves.empty())
    throw InputError({source.table}, "no tip has a date; give at least one its date");
  return leaves;
}

TimeScale scale_of_dates(const DateSource& source, const TreeSet& trees, const Context& context) {
  constexpr std::size_t kMostNamed = 3;
  std::vector<double> heights;
  find_heights(trees[0], heights);
  const std::vector<DatedLeaf> leaves = dated_leaves(source, trees, heights, context);
  const DateFit fit = best_fit(leaves, heights.back());
  std::vector<std::string> misfits;
  misfits.reserve(fit.others.size());
  for (const DatedLeaf& leaf : fit.others) misfits.push_back(trees.taxa().name(leaf.taxon));
  if (fit.others.size() >= fit.fitting.size()) {
    throw trees.error(0,
                      fmt::format("has {} of its {} dated tips at heights that their dates do not "
                                  "allow, such as {}; give the dates that the trees were made "
                                  "with, or only --last-date",
                                  misfits.size(), leaves.size(), excerpt(misfits.front())));
  }
  if (!misfits.empty()) {
    context.warn(fmt::format(
        "the dates of {} do not fit their heights in the first tree, and were not used: {}",
        counted(misfits.size(), "tip"), listed(misfits, kMostNamed)));
  }
  context.notice(fmt::format("the dates of {} of the {} tips fit branch lengths in {}",
                             fit.fitting.size(), trees[0].leaf_count(), fit.unit.name));
  return scale_of_fit(fit);
}

double year_of_last_date(const std::string& text, DateOrder order) {
  constexpr double kMostYear = 9999;
  // A bare 2009 is the number, as in FigTree and Tracer, and 20090426 is a day.
  if (const auto year = parse_decimal(trim(text)); year && *year <= kMostYear) return *year;
  return parse_dates(std::array{WrittenDate{text, {}, "--last-date"}}, order).front().middle();
}

TimeScale scale_of_tip_age(const std::string& text, const TreeSet& trees, const Context& context) {
  const std::size_t equals = text.rfind('=');
  const auto age = equals == std::string::npos
                       ? std::nullopt
                       : parse_decimal(trim(std::string_view(text).substr(equals + 1)));
  const std::vector<TaxonId> taxa =
      age ? named_taxa(trees.taxa(), "--tip-age", std::array{text.substr(0, equals)}, context)
          : std::vector<TaxonId>();
  if (!age || *age < 0 || taxa.size() != 1) {
    throw InputError(
        fmt::format("--tip-age takes one taxon and its age in the unit of the branch lengths, as "
                    "in Ash=70, not {}",
                    excerpt(text)));
  }
  return {taxa.front(), *age};
}

bool has_dates(const Dating& dating) {
  return !dating.dates.table.empty() || !dating.dates.field.empty();
}

}  // namespace

bool is_given(const Dating& dating) {
  return has_dates(dating) || !dating.last_date.empty() || !dating.tip_age.empty();
}

TimeScale time_scale(const Dating& dating, const TreeSet& trees, bool dated,
                     const Context& context) {
  if (!is_given(dating)) return {};
  if (std::ranges::count(
          std::array{has_dates(dating), !dating.last_date.empty(), !dating.tip_age.empty()}, true) >
      1)
    throw InputError("give only one of --dates, --last-date and --tip-age");
  const double last_date =
      dating.last_date.empty() ? kNA : year_of_last_date(dating.last_date, dating.dates.order);
  if (!dated) {
    throw InputError(
        {trees.origin(0).file},
        "these are not taken for dated trees on one set of taxa, so their nodes have no "
        "ages; leave out --dates, --last-date and --tip-age");
  }
  if (has_dates(dating)) return scale_of_dates(dating.dates, trees, context);
  if (!dating.tip_age.empty()) return scale_of_tip_age(dating.tip_age, trees, context);
  return {.last_date = last_date, .years_per_unit = 1};
}

std::string on_moving_origin(const TimeScale& scale, std::span<const std::string> taxa,
                             std::span<const Spread> heights, double root_height) {
  const double rounding = kRoundingOfHeights * root_height;
  const auto lowest =
      std::ranges::min_element(heights, {}, [](const Spread& own) { return own.range[0]; });
  const std::string& youngest = taxa[static_cast<std::size_t>(lowest - heights.begin())];
  if (scale.anchor != kNone) {
    if (scale.has_dates() || lowest->range[0] >= -rounding) return {};
    return fmt::format(
        "--tip-age gives {} an age below 0, down to {:.4g}; is the age in the unit of the branch "
        "lengths?",
        youngest, lowest->range[0]);
  }
  // Some leaf is at 0 by definition, so only a second fixed one shows that 0 stays in one place.
  const auto is_fixed = [&](const Spread& own) { return own.range[1] - own.range[0] <= rounding; };
  if (std::ranges::count_if(heights, is_fixed) > 1) return {};
  return fmt::format(
      "heights count from each tree's youngest tip, such as {}, and the other tips' heights vary; "
      "if "
      "that tip's age was sampled, every height moves with it, so name a tip of fixed age with "
      "--tip-age TAXON=AGE",
      youngest);
}

}  // namespace treeatlas
