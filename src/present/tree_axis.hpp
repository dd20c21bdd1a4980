#pragma once

#include <string>
#include <vector>

#include "present/axis_range.hpp"

namespace treeatlas {

struct AxisTick {
  double value = 0;
  std::string text;
};

/// Round numbers in the range, from the lowest.
std::vector<AxisTick> number_ticks(const AxisRange& range);

/// For a range of decimal years: the starts of years, of months or of days, whichever give a few.
std::vector<AxisTick> calendar_ticks(const AxisRange& years);

}  // namespace treeatlas
