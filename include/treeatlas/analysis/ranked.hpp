#pragma once

// The workflows on ranked unlabelled trees; see docs/ranked.md.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "treeatlas/base/table.hpp"
#include "treeatlas/load/cohort.hpp"
#include "treeatlas/present/json.hpp"
#include "treeatlas/ranked/genealogy.hpp"

namespace treeatlas {

/// The Blum-Francois model, which is Kingman's at a `beta` of 0.
struct ShapeModel {
  std::size_t leaves = 0;
  double beta = 0;
  /// How many shapes stand for it, if it has too many to list.
  std::size_t draws = 10'000;
  std::uint64_t seed = kDefaultSeed;
};

/// Throws `InputError` for a model that cannot be used.
void check_model(const ShapeModel& model);

/// Weighted trees of one size, from files or a model.
struct RankedSample {
  std::vector<ranked::Genealogy> trees;
  std::vector<double> weights;
  std::vector<std::string> names;
  /// Empty for a model.
  std::optional<TreeSet> source;
  std::vector<std::string> caveats;
};

RankedSample ranked_sample(const TreeSet& trees, const ranked::Reading& reading = {},
                           const Context& context = default_context());
RankedSample ranked_sample(const ShapeModel& model, const Context& context = default_context());

/// Shapes from the model, with the times of the coalescent in these `epochs`; without any, with a
/// unit of time between branchings.
TreeSet simulate_ranked(const ShapeModel& model, std::span<const ranked::Epoch> epochs = {},
                        const Context& context = default_context());
/// From a table with the columns time and size. Each size holds until the next time.
std::vector<ranked::Epoch> read_epochs(const std::string& path,
                                       const Context& context = default_context());

/// A row for each tree: its code, times and strings, and perhaps its F-matrix.
Table encode_ranked(const TreeSet& trees, bool with_matrices, const ranked::Reading& reading = {},
                    const Context& context = default_context());
/// Each text is a code "1,2,3,2", an F-matrix "2;1,3" or strings "1,2,2/1,0,0".
TreeSet decode_ranked(std::span<const std::string> texts);
/// Every shape with its probability, or every pair of strings; or only their number.
Table enumerate_ranked(const ShapeModel& model, bool heterochronous, bool count_only);

struct RankedMean {
  ranked::Mean mean;
  bool with_times = false;
  /// Of the shapes, in nats; NA for a model that was simulated.
  double entropy = kNA;
  std::string medoid;
  std::vector<std::string> caveats;
};

RankedMean ranked_mean(const RankedSample& sample, const ranked::MeanOptions& options = {},
                       const Context& context = default_context());
RankedMean ranked_mean(const ShapeModel& model, const ranked::MeanOptions& options = {},
                       const Context& context = default_context());
std::vector<std::string> verdict(const RankedMean& result);

/// The trees in their total order about the `reference`, by default Kingman's first mean.
Table ranked_order(const RankedSample& sample, const std::optional<ranked::Code>& reference = {},
                   const Context& context = default_context());

struct RankedBall {
  struct Side {
    std::size_t count = 0;
    /// Empty if there is none.
    ranked::Code first;
    ranked::Code last;
  };

  ranked::Code centre;
  double level = 0;
  double squared_radius = 0;
  double mass = 0;
  std::size_t size = 0;
  /// The boundary's shapes on the side of the ladder, and of the balanced tree.
  Side negative;
  Side positive;
  std::vector<std::string> caveats;

  /// The centre and the boundary's end trees, each with its role.
  std::vector<std::pair<std::string, ranked::Code>> landmarks() const;
};

/// The `centre` is by default the sample's first mean.
RankedBall ranked_ball(const RankedSample& sample, double level,
                       const std::optional<ranked::Code>& centre = {},
                       const Context& context = default_context());
Table table_of(const RankedBall& result);
std::vector<std::string> verdict(const RankedBall& result);

struct RankedTestOptions {
  bool hotelling = false;
  /// If 0, the p-value is simulated only for small samples.
  std::size_t simulations = 0;
  std::uint64_t seed = kDefaultSeed;
};

struct RankedTest {
  /// "chi-square", "simulated" or "hotelling".
  std::string method;
  std::size_t trees = 0;
  /// After thinning each trace to independence.
  std::size_t trees_used = 0;
  std::size_t degrees_of_freedom = 0;
  double statistic = 0;
  double p_value = 1;
  std::size_t simulations = 0;
};

/// Tests whether the mean F-matrix of a sample from files is that of Kingman's model.
RankedTest ranked_test(const RankedSample& sample, const RankedTestOptions& options = {},
                       const Context& context = default_context());
Table table_of(const RankedTest& result);
std::vector<std::string> verdict(const RankedTest& result);

struct RankedPictureOptions {
  ranked::MeanOptions mean;
  /// The weight that each sample's ball holds.
  double level = 0.95;
  /// How the trees are divided into samples, as for `compare`.
  CohortOptions cohort;
  /// A model to show beside them. With no leaves, it has as many as they do.
  std::optional<ShapeModel> model;
};

/// What a page shows of each sample of trees.
struct RankedPicture {
  /// Points to join, with NA between strokes.
  struct Line {
    std::string name;
    std::vector<double> x;
    std::vector<double> y;
  };
  struct Sample {
    /// On the map: the trees, their mean, and the hull of the half nearest to that.
    Line trees;
    Line mean;
    Line hull;
    /// To Kingman's mean; empty for tip-dated trees.
    std::vector<double> signed_distances;
    std::vector<Line> drawings;
    /// The mean squared distance to the mean, with all the samples aligned together.
    double variance = kNA;
  };

  std::vector<Sample> samples;
  std::vector<std::string> verdict;
  /// What `compare` finds of the samples, less any model. None unless it can test two.
  std::optional<bool> agree;
};

/// There may be no `trees` if there is a model.
RankedPicture ranked_picture(const std::optional<TreeSet>& trees, const ranked::Reading& reading,
                             const RankedPictureOptions& options,
                             const Context& context = default_context());
inline std::vector<std::string> verdict(const RankedPicture& result) { return result.verdict; }

std::string to_json(const RankedMean& result, const Provenance& provenance);
std::string to_json(const RankedBall& result, const Provenance& provenance);
std::string to_json(const RankedTest& result, const Provenance& provenance);
std::string to_json(const RankedPicture& result, const Provenance& provenance);
/// The samples on a map with their means and hulls, their signed distances, and their trees.
std::string to_html(const RankedPicture& result, const Provenance& provenance);

}  // namespace treeatlas
