#pragma once

// The densities of the errors of rebuilt dates, on grids that suit a plot.

#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/base/table.hpp"

namespace treeatlas {

struct TwoLeafErrors {
  std::vector<double> errors;
  std::vector<double> densities;
};

TwoLeafErrors two_leaf_errors(double mu);
Table table_of(const TwoLeafErrors& curve);

/// The joint density of the cherry's and the root's errors.
Table three_leaf_table(double mu, const Context& context);

}  // namespace treeatlas
