#pragma once

// What the files of an MCMC sampler have in common, whether they hold trees or parameters.

namespace treeatlas {

/// Whether a trace that has gone from the state `first` to `last`, and then repeats `repeated`, is
/// followed by another run. Otherwise it was resumed from a checkpoint, which lies near its end.
constexpr bool starts_another_run(double first, double last, double repeated) {
  return repeated < last && repeated <= (first + last) / 2;
}

}  // namespace treeatlas
