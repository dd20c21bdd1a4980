#pragma once

#include <cmath>
#include <vector>

#include "tree/spread.hpp"
#include "treeatlas/tree/tree.hpp"

namespace treeatlas {

/// Where the heights of dated trees count from, and which calendar dates they are.
struct TimeScale {
  /// This leaf has the `anchor_height` in every tree. Without one, the youngest leaf is at 0.
  TaxonId anchor = kNone;
  double anchor_height = 0;
  /// The decimal year at height 0, or NA if there are no dates.
  double last_date = kNA;
  double years_per_unit = kNA;

  bool has_dates() const { return !std::isnan(last_date); }
  double date_of(double height) const { return last_date - (height * years_per_unit); }
  /// Each interval still has its lower number first.
  Spread dates_of(const Spread& heights) const;
  /// Sets the height of each node. They are NA if the tree lacks the anchor.
  void find_heights(const Tree& tree, std::vector<double>& heights) const;
};

}  // namespace treeatlas
