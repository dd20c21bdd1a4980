#include "present/tree_axis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

namespace treeatlas {
namespace {

constexpr std::array kShortMonths{"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                  "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};

/// Which days of the calendar get a tick, on an axis of up to so many years.
struct TickSpacing {
  double most_years;
  unsigned months;
  /// 0 for only the first of the month.
  unsigned days;
};

constexpr std::array<TickSpacing, 7> kTickSpacings{
    {{0.02, 1, 1}, {0.04, 1, 2}, {0.13, 1, 7}, {0.25, 1, 14}, {0.6, 1, 0}, {1.8, 3, 0}, {4, 6, 0}}};

void add_ticks_of_year(int number, const TickSpacing& spacing, std::vector<AxisTick>& ticks) {
  namespace chrono = std::chrono;
  constexpr unsigned kLastDayTicked = 28;
  const chrono::year year(number);
  const chrono::sys_days first(year / 1 / 1);
  for (unsigned month = 1; month <= 12; month += spacing.months) {
    for (unsigned day = 1; day <= kLastDayTicked;
         day += spacing.days == 0 ? kLastDayTicked : spacing.days) {
      const chrono::days since =
          chrono::sys_days(year / chrono::month(month) / chrono::day(day)) - first;
      const std::string text = fmt::format("{} {}", kShortMonths[month - 1], number);
      ticks.push_back({number + static_cast<double>(since.count()) / (year.is_leap() ? 366 : 365),
                       spacing.days == 0 ? text : fmt::format("{} {}", day, text)});
    }
  }
}

}  // namespace

std::vector<AxisTick> number_ticks(const AxisRange& range) {
  std::vector<AxisTick> ticks;
  for (const double value : range.ticks()) ticks.push_back({value, fmt::format("{:.10g}", value)});
  return ticks;
}

std::vector<AxisTick> calendar_ticks(const AxisRange& years) {
  constexpr double kLastYear = 9999;
  const auto* const spacing = std::ranges::find_if(
      kTickSpacings, [&](const TickSpacing& each) { return years.width() <= each.most_years; });
  if (spacing == kTickSpacings.end() || years.low < 1 || years.high > kLastYear)
    return number_ticks(years);
  std::vector<AxisTick> ticks;
  for (auto year = static_cast<int>(years.low); year <= static_cast<int>(years.high); ++year)
    add_ticks_of_year(year, *spacing, ticks);
  std::erase_if(ticks, [&](const AxisTick& tick) {
    return tick.value < years.low || tick.value > years.high;
  });
  return ticks.size() < 2 ? number_ticks(years) : ticks;
}

}  // namespace treeatlas
