#include "tree/taxon_departures.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "treeatlas/base/random.hpp"

namespace treeatlas {
namespace {

constexpr float kNoDeparture = std::numeric_limits<float>::quiet_NaN();

/// Landmarks that are no distance apart are left out. NA if they all are.
double median_between_landmarks(const LandmarkPaths& paths) {
  std::vector<float> between;
  for (std::size_t row = 0; row < paths.rows(); ++row) {
    for (const double length : paths.lengths(row).subspan(paths.leaf_of_row(0), row)) {
      if (length > 0) between.push_back(static_cast<float>(length));
    }
  }
  const double median = order_statistic(between, 0.5);
  return median > 0 && std::isfinite(median) ? median : kNA;
}

/// Close relatives may be no distance apart, and the offset keeps their logarithms steady.
float log_of_scaled(double length, double scale) {
  constexpr double kOffset = 0.1;
  constexpr double kLongest = std::numeric_limits<float>::max();
  return std::log(static_cast<float>(std::min(length / scale + kOffset, kLongest)));
}

/// Trees in a scattered order, less those whose taxa have all been seen often enough.
std::vector<Index> trees_to_learn_from(const TreeSet& trees) {
  std::vector<Index> order = all_indices(trees.size());
  std::ranges::sort(order, {}, [](Index tree) { return mix_bits(tree); });
  std::vector<std::size_t> seen(trees.taxa().size());
  const auto is_needed = [&](const Node& node) {
    return node.is_leaf() && seen[node.taxon] < UsualPaths::kEnoughTrees;
  };
  std::vector<Index> chosen;
  for (const Index tree : order) {
    if (trees[tree].leaf_count() < TaxonDepartures::kFewestToBeOverlong ||
        std::ranges::none_of(trees[tree].nodes(), is_needed))
      continue;
    chosen.push_back(tree);
    for (const Node& node : trees[tree].nodes()) {
      if (node.is_leaf()) ++seen[node.taxon];
    }
  }
  return chosen;
}

/// A running mean for each pair of a landmark and a taxon.
class PathMeans {
 public:
  PathMeans(std::size_t landmarks, std::size_t taxa)
      : taxa_(taxa), sums_(landmarks * taxa), counts_(sums_.size()) {}

  template <typename Value>
  void add(const LandmarkPaths& paths, std::size_t row, const Value& value_of_leaf) {
    const std::size_t first = paths.landmark(row) * taxa_;
    for (std::size_t leaf = 0; leaf < paths.taxa().size(); ++leaf) {
      if (leaf == paths.leaf_of_row(row)) continue;
      sums_[first + paths.taxa()[leaf]] += value_of_leaf(leaf);
      ++counts_[first + paths.taxa()[leaf]];
    }
  }

  std::vector<float> means() && {
    for (std::size_t i = 0; i < sums_.size(); ++i)
      sums_[i] = counts_[i] > 0 ? sums_[i] / counts_[i] : kNoDeparture;
    return std::move(sums_);
  }

 private:
  std::size_t taxa_;
  std::vector<float> sums_;
  std::vector<float> counts_;
};

}  // namespace

float order_statistic(std::span<float> values, double share) {
  if (values.size() < 2) return values.empty() ? kNoDeparture : values.front();
  const auto rank = std::min<std::ptrdiff_t>(
      std::lround(share * static_cast<double>(values.size() - 1)), std::ssize(values) - 2);
  std::ranges::nth_element(values, values.begin() + rank);
  return values.begin()[rank];
}

UsualPaths::UsualPaths(const TreeSet& trees, bool with_lengths, const Context& context)
    : taxa_(trees.taxa().size()),
      with_lengths_(with_lengths),
      landmarks_(choose_landmark_taxa(trees)),
      logs_(most_leaves(trees)) {
  for (std::size_t edges = 1; edges < logs_.size(); ++edges)
    logs_[edges] = std::log(static_cast<float>(edges));
  PathMeans edges(landmarks_.size(), taxa_);
  PathMeans lengths(landmarks_.size(), with_lengths ? taxa_ : 0);
  LandmarkPaths paths(landmarks_, taxa_);
  for (const Index tree : trees_to_learn_from(trees)) {
    context.stop_if_asked();
    const bool is_measured = measures(trees[tree]);
    paths.assign(trees[tree], is_measured);
    const double scale = is_measured ? median_between_landmarks(paths) : kNA;
    for (std::size_t row = 0; row < paths.rows(); ++row) {
      edges.add(paths, row,
                [&, fewest = paths.edges(row), most = paths.most_edges(row)](auto leaf) {
                  return (logs_[fewest[leaf]] + logs_[most[leaf]]) / 2;
                });
      if (std::isnan(scale)) continue;
      lengths.add(paths, row, [&, own = paths.lengths(row)](auto leaf) {
        return log_of_scaled(own[leaf], scale);
      });
    }
  }
  edges_ = std::move(edges).means();
  lengths_ = std::move(lengths).means();
}

TaxonDepartures::TaxonDepartures(const UsualPaths& usual)
    : usual_(&usual), paths_(usual.landmarks_, usual.taxa_) {}

void TaxonDepartures::assign(const Tree& tree) {
  const bool is_measured = usual_->measures(tree);
  paths_.assign(tree, is_measured);
  scale_ = is_measured ? median_between_landmarks(paths_) : kNA;
  for (std::vector<float>* const totals : {&counts_, &sums_, &squares_})
    totals->assign(tree.leaf_count(), 0);
  for (std::size_t row = 0; row < paths_.rows(); ++row) add_row(row, 1);
}

void TaxonDepartures::add_row(std::size_t row, float sign) {
  const std::span<const TaxonId> taxa = paths_.taxa();
  const std::span<const float> usual = usual_->edges(paths_.landmark(row));
  const std::span<const float> logs = usual_->logs_;
  const auto fewest = paths_.edges(row);
  const auto most = paths_.most_edges(row);
  for (std::size_t leaf = 0; leaf < taxa.size(); ++leaf) {
    const float mean = usual[taxa[leaf]];
    if (std::isnan(mean)) continue;
    const float departure = std::min(std::max(mean, logs[fewest[leaf]]), logs[most[leaf]]) - mean;
    counts_[leaf] += sign;
    sums_[leaf] += sign * departure;
    squares_[leaf] += sign * departure * departure;
  }
}

double TaxonDepartures::displacement(std::size_t leaf) const {
  const double count = counts_[leaf];
  if (count + 1 < kFewestToBeMisplaced) return kNA;
  const double mean = sums_[leaf] / count;
  return std::sqrt(std::max(0.0, squares_[leaf] / count - mean * mean));
}

std::vector<float> TaxonDepartures::stretches() const {
  const std::span<const TaxonId> taxa = paths_.taxa();
  std::vector<float> stretches(taxa.size(), kNoDeparture);
  if (std::isnan(scale_)) return stretches;
  std::vector<float> known;
  std::vector<float> departures;
  for (std::size_t leaf = 0; leaf < taxa.size(); ++leaf) {
    departures.clear();
    for (std::size_t row = 0; row < paths_.rows(); ++row) {
      const float departure = log_of_scaled(paths_.lengths(row)[leaf], scale_) -
                              usual_->lengths(paths_.landmark(row))[taxa[leaf]];
      if (!std::isnan(departure)) departures.push_back(departure);
    }
    if (departures.size() + 1 >= kFewestToBeOverlong)
      known.push_back(stretches[leaf] = order_statistic(departures, 0.5));
  }
  const float centre = order_statistic(known, 0.5);
  for (float& stretch : stretches) stretch -= centre;
  return stretches;
}

}  // namespace treeatlas
