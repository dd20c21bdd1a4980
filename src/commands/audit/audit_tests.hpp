#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "treeatlas/metrics/registry.hpp"

namespace treeatlas::auditing {

struct Estimate {
  double value = kNA;
  double error = kNA;
  std::size_t samples = 0;
  /// The standard error at the size of the published experiment; NA if ours is another protocol.
  double published_error = kNA;
  /// False if the published score is of something else.
  bool comparable = true;
};

/// One metric in one test.
struct Subject {
  const Metric& metric;
  /// Whether the test divides the information distances by the information in the two trees.
  bool normalizes = true;
  double scale = 1;
  std::uint64_t seed = 0;
  const Context& context;
  /// Names the progress bar.
  std::string task;

  /// The trees are on the same taxa, numbered from 0.
  std::unique_ptr<Distances> prepare(std::span<const Tree> trees) const;
  /// `usual` times the scale, and at least the two that a standard error needs.
  std::size_t scaled(std::size_t usual) const;
};

Estimate length_of_move(const Subject& subject);
Estimate leaves_moved(const Subject& subject);
Estimate saturation(const Subject& subject);
Estimate sensitivity(const Subject& subject);
Estimate shape_effect(const Subject& subject);
Estimate balance_effect(const Subject& subject);
Estimate cluster_recovery(const Subject& subject);
Estimate bullseye_subsampled(const Subject& subject);
Estimate bullseye_miscoded(const Subject& subject);
Estimate walk_correlation(const Subject& subject);
Estimate random_pair_spread(const Subject& subject);

}  // namespace treeatlas::auditing
