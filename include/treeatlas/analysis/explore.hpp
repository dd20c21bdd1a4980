#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "treeatlas/analysis/input.hpp"
#include "treeatlas/analysis/inventory.hpp"
#include "treeatlas/analysis/tree_distances.hpp"
#include "treeatlas/base/random.hpp"
#include "treeatlas/base/table.hpp"
#include "treeatlas/points/points.hpp"
#include "treeatlas/points/scored_map.hpp"
#include "treeatlas/present/figures.hpp"
#include "treeatlas/present/json.hpp"
#include "treeatlas/stats/clustering.hpp"
#include "treeatlas/structure/conflicts.hpp"
#include "treeatlas/structure/contrast.hpp"
#include "treeatlas/structure/structure.hpp"

namespace treeatlas {

/// Defined in tree/topology_weights.hpp.
struct TopologyWeights;

struct ExploreOptions {
  MetricChoice metric;
  std::uint64_t seed = kDefaultSeed;
  MapMethod map = MapMethod::kPcoa;
  CovariateSources covariates;
  SampleOptions sample;
  /// Unrooted splits are described from the side that lacks these taxa.
  std::vector<std::string> outgroup;
};

struct Cluster {
  std::vector<Index> trees;
  std::size_t points = 0;
  /// Of the weight of all the trees.
  double share = 0;
  /// The tree nearest to the cluster's others.
  Index medoid = 0;
  /// By majority rule.
  Tree consensus;
};

/// The same question asked under a second metric.
struct CrossCheck {
  std::string metric;
  Structure structure;
  /// Of the clusters found under the first metric, if any.
  double silhouette_of_clusters = kNA;
  /// Between the two metrics' clusters, if both find some.
  double variation_of_information = kNA;
  /// Those that were clustered, or a sample of them if `is_sample`.
  std::vector<Index> points;
  bool is_sample = false;
  /// Their principal coordinates.
  ScoredMap map;
};

/// An axis of the map that goes with which taxa the trees have.
struct MissingnessAxis {
  /// From 0.
  std::size_t axis = 0;
  /// With the number of taxa that a tree lacks or, if one is given, with its lacking that taxon.
  double correlation = 0;
  std::optional<TaxonId> taxon;
};

/// What was done about trees whose taxa differ.
struct MissingTaxa {
  Inventory inventory;
  /// The fewest taxa on which two trees can be compared.
  std::size_t fewest_shared = 0;
  /// Trees that cannot be compared with most of the others. They have no point.
  std::vector<Index> left_out;
  /// Other pairs of points that cannot be compared, and were given their two points' mean distance.
  std::size_t estimated_pairs = 0;
  std::vector<MissingnessAxis> axes;
};

/// The structure in a set of trees. The statistics see points. Those are the distinct
/// topologies (or trees, under a metric of lengths), since repeats would inflate the silhouette;
/// each tree gets its point's results.
struct Exploration {
  TreeSet trees;
  /// As they were used: trees whose taxa differ are compared on shared taxa, normalised.
  ExploreOptions options;
  /// The input had several tips of a taxon, and `trees` have one of each, drawn at random. If the
  /// taxa are few, `weights` are exact over all the ways to draw.
  bool has_drawn_tips = false;
  std::shared_ptr<const TopologyWeights> weights;
  Topologies topologies;
  std::size_t unique_topologies = 0;
  Topologies points;
  std::optional<MissingTaxa> missing;
  /// If the points were too many for all their pairs. The search, the silhouettes, the medoids and
  /// the maps' measures are then of the sample, and the other points are placed by it.
  std::optional<Sampling> sampling;

  /// For each point, its number of trees and their share of the weight.
  std::vector<std::size_t> counts;
  std::vector<double> shares;
  /// The outliers, the clusters and the checks that they passed or failed.
  Structure structure;
  /// For each point, its cluster from 1, or 0 for an outlier.
  std::vector<Index> labels;
  /// For each point, if there are clusters; NA for an outlier, and outside a sample.
  std::vector<double> silhouettes;
  /// The standard error of a sample's best mean silhouette.
  double silhouette_error = kNA;
  /// Largest first. Without reasonable structure there is one, of all but the outliers.
  std::vector<Cluster> clusters;
  /// Only if there are clusters to confirm or doubt.
  std::optional<CrossCheck> cross_check;
  /// Between the clusters, if there are any.
  CladeContrast clades;

  ScoredMap map;
  /// If that is by another method.
  std::optional<ScoredMap> principal_map;
  /// A row for each tree.
  Table covariates;

  /// Where all the trees agree and disagree. It has no tree under an unlabelled metric.
  Conflicts conflicts;
  /// What goes with each conflict, and which conflict each axis of the `map` shows.
  std::vector<ConflictAssociation> associations;
  std::vector<AxisConflict> axes;
  /// What goes with the clusters. Each one's `split` is a cluster, from 0.
  std::vector<ConflictAssociation> cluster_associations;
  /// The taxa that have no settled place, the worst first, and a sentence on them.
  std::vector<std::string> rogues;
  std::string on_rogues;
  /// The sequences that are clearly misplaced or overlong in one gene tree, as `rogues` lists them,
  /// and a sentence on them.
  Table cells;
  std::string on_cells;
  bool has_checked_lengths = false;
  /// If the trees have a chromosome and a position.
  std::optional<GenomePlaces> genome;

  /// Its cluster from 1, 0 for an outlier, or `kNone` if it was left out.
  Index label_of_tree(std::size_t tree) const {
    return points.of_tree[tree] == kNone ? kNone : labels[points.of_tree[tree]];
  }
  /// The number of points that were compared in all their pairs.
  std::size_t compared() const { return sampling ? sampling->points.size() : counts.size(); }
  /// The trees whose points are outliers.
  std::vector<Index> outlying_trees() const;
};

/// Finds outliers, clusters and a map, and how far to trust them (Smith 2022).
Exploration explore(const TreeSet& trees, const ExploreOptions& options = {},
                    const Context& context = default_context());

/// At most ten lines for a biologist: taxa before statistics.
std::vector<std::string> verdict(const Exploration& result);

/// What the verdict leaves to the report: silhouettes, the map's quality, and how estimates were
/// made.
std::vector<std::string> details(const Exploration& result);

/// "trees", "map", "quality", "clusterings", "clades", "covariates", "conflicts", "arrangements"
/// and "associations"; see docs/explore.md.
std::vector<NamedTable> tables(const Exploration& result);

/// "cluster 1" and so on; outliers are in none.
TreeGroups cluster_groups(const Exploration& result);

/// The consensus of each cluster, named "cluster_1" and so on.
TreeSet consensus_trees(const Exploration& result);

std::string to_json(const Exploration& result, const Provenance& provenance);
std::vector<Figure> figures(const Exploration& result);
/// The map with the trees beside it, and the figures; see docs/report.md.
std::string to_html(const Exploration& result, const Provenance& provenance,
                    const Context& context = default_context());

}  // namespace treeatlas
