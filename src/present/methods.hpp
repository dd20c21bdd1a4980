#pragma once

// The sentences that the paragraphs for a paper's methods section have in common. All but the
// opening start with a space.

#include <optional>
#include <string>
#include <string_view>

#include "treeatlas/points/points.hpp"
#include "treeatlas/points/scored_map.hpp"
#include "treeatlas/present/json.hpp"

namespace treeatlas {

/// A metric's name, with its title and citation in brackets.
std::string cite_metric(std::string_view name);
/// How many trees of all the runs were dropped as burn-in.
std::size_t burnin_of(const TreeSet& trees);

/// The trees, the version, the command and the metric.
std::string methods_opening(const TreeSet& trees, std::size_t burnin, const MetricChoice& metric,
                            const Provenance& provenance);
std::string methods_of_map(const ScoredMap& map);
/// `what` starts the sentence, as in "Tests used". It is empty if there was no sample.
std::string methods_of_sample(const std::optional<Sampling>& sampling, std::string_view what);

}  // namespace treeatlas
