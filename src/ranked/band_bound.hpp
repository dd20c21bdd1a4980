#pragma once

// A lower bound on the energy that is still to come. The columns are cut into bands, and each band
// is solved exactly, backwards, as if it could choose for itself which branch ends at each step. A
// band's state is the number of live branches that began before it, and of each of its own
// branchings the number (0, 1 or 2) that are live, as the digits of a number in base 3.

#include <cstddef>
#include <vector>

#include "ranked/shape_problem.hpp"

namespace treeatlas::ranked {

class BandBound {
 public:
  /// With the widest bands whose tables have at most `most_entries` in all. If even single columns
  /// need more there are no bands, and the bound is that of rounding each count alone.
  BandBound(const ShapeProblem& problem, double most_entries, const Context& context);

  /// 0 if there are no bands.
  std::size_t width() const { return width_; }
  /// The energy of a band's columns in `step` and all later ones, from its state after that step.
  double at(std::size_t band, std::size_t step, std::size_t before, std::size_t digits) const {
    const Band& own = bands_[band];
    return own.table[((step - own.first_step) * own.befores + before) * states_ + digits] * scale_;
  }
  /// The same for the bands that have no column yet after `step`; without bands, for all later
  /// steps.
  double later(std::size_t step) const { return later_[step]; }

 private:
  struct Band {
    std::size_t first_step = 0;
    std::size_t befores = 0;
    std::vector<float> table;
  };

  static std::vector<Band> lay_out(const ShapeProblem& problem, std::size_t width);
  void solve(const ShapeProblem& problem, std::size_t band);

  std::size_t width_ = 0;
  std::size_t states_ = 1;
  /// The tables are in this unit, which keeps them within the range of a float.
  double scale_ = 0;
  std::vector<Band> bands_;
  std::vector<double> later_;
};

}  // namespace treeatlas::ranked
