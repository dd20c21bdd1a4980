#pragma once

// Each page is one HTML file that needs no network, and starts with the verdict.

#include <string>

#include "treeatlas/present/json.hpp"

namespace treeatlas {

struct Convergence;
struct Reliability;

/// These three have the map with the trees beside it, and their `figures`; see docs/report.md.
std::string to_html(const Exploration& result, const Provenance& provenance);
std::string to_html(const Convergence& result, const Provenance& provenance);
std::string to_html(const Comparison& result, const Provenance& provenance);
/// The groups on the triangle, the spokes or a map, with each group's region on the triangle; and
/// the confusion table.
std::string to_html(const Classification& result, const Provenance& provenance);
/// The samples on a map with their means and hulls, their signed distances, and their trees.
std::string to_html(const RankedPicture& result, const Provenance& provenance);
/// The tree with its doubtful clades, and the errors to expect. The result has its `plots`.
std::string to_html(const Reliability& result, const Provenance& provenance);

}  // namespace treeatlas
