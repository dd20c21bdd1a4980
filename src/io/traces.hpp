#pragma once

// What the files of an MCMC sampler have in common, whether they hold trees or parameters.

#include <cstddef>

namespace treeatlas {

/// Whether a trace of so many `samples`, which has gone from the state `first` to `last` and then
/// repeats a later state than its first, is followed by another run. Otherwise it was resumed from
/// a checkpoint. A checkpoint lies in the last half of a trace, unless that had only just begun.
constexpr bool starts_another_run(double first, double last, std::size_t samples, double repeated) {
  constexpr std::size_t kJustBegun = 100;
  const bool starts_late = first > (last - first) / static_cast<double>(samples - 1) + 1;
  return repeated <= (first + last) / 2 && (starts_late || samples > kJustBegun);
}

}  // namespace treeatlas
