#pragma once

// The one way in to every sampler of trees. See docs/simulate.md.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "treeatlas/analysis/ranked.hpp"
#include "treeatlas/present/figures.hpp"
#include "treeatlas/present/json.hpp"
#include "treeatlas/ranked/genealogy.hpp"

namespace treeatlas {

enum class TreeModel : std::uint8_t {
  kMallows,
  kBlumFrancois,
  kCoalescent,
  kWrightFisher,
  kUniform,
  kSprWalk
};

/// An option that its model does not take must keep its default.
struct SimulateOptions {
  TreeModel model = TreeModel::kMallows;
  /// 0 means 100, or 1 with `distances`.
  std::size_t count = 0;
  /// The leaves and the seed, for every model; the balance, for Blum-Francois and the coalescent.
  ShapeModel shapes;
  /// For Mallows, and where an SPR walk starts.
  std::optional<TreeSet> centre;
  /// For Mallows. Its `rooted` also holds for uniform trees and SPR walks.
  MetricChoice metric{"bhv"};
  double alpha = 1;
  /// For the coalescent: one epoch, or the file that `read_epochs` takes.
  ranked::Epoch epoch;
  std::string sizes;
  /// For Wright-Fisher. Either this or the leaves may be 0, and is then the other.
  std::size_t population = 0;
  /// For the coalescent and Wright-Fisher. If not 0, lengths become numbers of mutations.
  double mu = 0;
  /// For the same two: also give the one tree's matrix.
  bool distances = false;
};

struct Simulation {
  TreeSet trees;
  /// If asked for, a row for each taxon: the time along the path between two leaves, which is twice
  /// the age of their ancestor. With mutations, it is that time as their number estimates it.
  Matrix distances;
  /// With mutations, the times that those estimate.
  Matrix true_distances;
};

Simulation simulate(const SimulateOptions& options, const Context& context = default_context());

/// The histogram of the `distances`, which must have been asked for.
std::vector<Figure> figures(const Simulation& result);
std::string to_json(const Simulation& result, const Provenance& provenance);

}  // namespace treeatlas
