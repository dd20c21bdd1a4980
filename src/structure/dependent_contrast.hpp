#pragma once

#include <span>

namespace treeatlas {

/// The weight of some trees, and of those among them that have a split.
struct SplitShare {
  double all = 0;
  double having = 0;

  double frequency() const { return having / all; }
  SplitShare& operator+=(const SplitShare& other) {
    all += other.all;
    having += other.having;
    return *this;
  }
  SplitShare operator-(const SplitShare& other) const {
    return {all - other.all, having - other.having};
  }
};

/// The likelihood-ratio statistic G for a difference between two frequencies, with Yates's
/// correction. For independent trees it is about chi-squared on one degree of freedom.
double contrast_statistic(SplitShare inside, SplitShare outside);

/// One tree of a series: whether it is picked out, and whether it has the split.
struct ContrastPoint {
  bool is_inside = false;
  bool has_split = false;
  double weight = 1;
};

/// The two-sided p-value of that difference where neighbours in the series may be alike. The counts
/// are divided by Bartlett's factor, the sum over lags of the product of the two autocorrelations,
/// and the tail is Student's, since a short series tells little of that factor.
///
/// The split's autocorrelation is measured about the two frequencies. But a search among many
/// stretches finds the one where a slow chain happened to stay, and so hides its slowness. If the
/// contrast `was_searched` for, the factor is at least that of a Markov chain which changes as
/// seldom as the whole series does.
double dependent_contrast_p_value(std::span<const ContrastPoint> series, bool was_searched);

}  // namespace treeatlas
