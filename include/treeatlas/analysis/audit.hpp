#pragma once

// Ten tests of how a tree distance behaves (Smith 2020, 2022); see docs/audit.md.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/base/random.hpp"
#include "treeatlas/base/table.hpp"

namespace treeatlas {

struct Provenance;

struct AuditOptions {
  static constexpr double kMostScale = 1000;

  /// Labelled metrics; "all" stands for every one.
  std::vector<std::string> metrics{"cid"};
  /// Of `audit_test_names()`; none means all.
  std::vector<std::string> tests;
  /// Multiplies the replicates.
  double scale = 1;
  std::uint64_t seed = kDefaultSeed;
};

struct AuditScore {
  std::string test;
  std::string metric;
  double score = kNA;
  /// NA if nothing is sampled.
  double standard_error = kNA;
  /// The cases, trees, pairs or replicates behind the score.
  std::size_t samples = 0;
  double published = kNA;
  /// The score less the published one, over the sampling error of both. NA unless both are sampled
  /// by one protocol.
  double z = kNA;
  bool higher_is_better = false;
  /// Among the metrics audited, from 1. Scores within two standard errors of each other are tied.
  double rank = kNA;
};

struct MeanRank {
  std::string metric;
  double rank = kNA;
};

struct Audit {
  double scale = 1;
  /// Test by test. Every metric meets the same trees.
  std::vector<AuditScore> scores;
  /// The best first; empty for a single metric.
  std::vector<MeanRank> ranking;
  std::vector<std::string> caveats;
};

/// The bullseye has two: one for each kind of damage.
std::vector<std::string> audit_test_names();

/// Throws `InputError` for an unknown or unlabelled metric, an unknown test or a bad scale.
Audit audit(const AuditOptions& options, const Context& context = default_context());

/// The scores and then, as the test "overall", the mean ranks.
Table score_table(const Audit& result);
/// The ranking in a sentence, or nothing.
std::string verdict(const Audit& result);
std::string to_json(const Audit& result, const Provenance& provenance);

}  // namespace treeatlas
