#include "stats/placing.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "space/drivers.hpp"
#include "stats/descriptive.hpp"
#include "stats/placer.hpp"
#include "treeatlas/base/random.hpp"
#include "treeatlas/stats/clustering.hpp"

namespace treeatlas {
namespace {

bool is_beyond(double distance, double reach) { return std::isnan(distance) || distance > reach; }

bool is_mostly_undefined(std::span<const double> row) {
  return 2 * std::ranges::count_if(row, [](double d) { return std::isnan(d); }) > std::ssize(row);
}

Place own_place(const KnownSample& sample, Index i) {
  Place place{.neighbours = {i},
              .weights = {1},
              .label = sample.labels[i],
              .isolation = sample.isolation.empty() ? kNA : sample.isolation[i]};
  for (std::size_t axis = 0; axis < sample.principal.rows(); ++axis)
    place.principal.push_back(sample.principal(axis, i));
  return place;
}

/// For each landmark, how near it a point must be to be taken for no outlier. By the triangle
/// inequality that is the fence less its isolation. In many dimensions hardly any point is so near,
/// so a landmark in the denser half reaches farther, and may hide a point a little past the fence.
std::vector<double> reaches_of(const KnownSample& sample, std::span<const Index> landmarks) {
  constexpr double kShareOfFence = 0.7;
  if (std::isnan(sample.fence)) return std::vector(landmarks.size(), kInfinity);
  std::vector<double> sorted = sample.isolation;
  std::ranges::sort(sorted);
  // Where all points are nearly as isolated as each other, all count as dense.
  const double dense = 1.05 * quantile(sorted, 0.5);
  std::vector<double> reaches;
  for (const double own : pick(sample.isolation, landmarks)) {
    reaches.push_back(
        std::max(sample.fence - own, own <= dense ? kShareOfFence * sample.fence : 0));
  }
  return reaches;
}

/// Places the points outside the sample, and then looks harder at those that may be outliers.
class Placing {
 public:
  Placing(const KnownSample& sample, std::span<const Index> landmarks, const PointSource& source,
          const Context& context)
      : sample_(&sample),
        landmarks_(pick(sample.points, landmarks)),
        landmark_labels_(pick(sample.labels, landmarks)),
        reaches_(reaches_of(sample, landmarks)),
        placer_(sample, landmarks, all_indices(sample.points.size())),
        source_(&source),
        context_(&context),
        quiet_(context.quiet()) {}

  std::vector<Place> run() && {
    places_.resize(source_->count);
    looks_outlying_.resize(source_->count);
    for (Index i = 0; i < sample_->points.size(); ++i)
      places_[sample_->points[i]] = own_place(*sample_, i);
    std::vector<Index> rest;
    std::ranges::set_difference(all_indices(places_.size()), sample_->points,
                                std::back_inserter(rest));
    in_batches(rest, source_->batch, "placing", &Placing::by_landmarks);
    in_batches(far_, source_->batch, "outliers", &Placing::by_neighbours);
    narrow_close_calls();
    add_close_calls();
    in_batches(doubtful_, kRowsAtOnce, "outliers", &Placing::by_whole_sample);
    return std::move(places_);
  }

 private:
  static constexpr std::size_t kRowsAtOnce = 256;

  void in_batches(std::span<const Index> points, std::size_t size, std::string_view task,
                  void (Placing::*step)(std::span<const Index>)) {
    for (std::size_t done = 0; done < points.size();) {
      const std::size_t count = std::min(size, points.size() - done);
      (this->*step)(points.subspan(done, count));
      context_->progress(task, done += count, points.size());
    }
  }

  /// The `known` points are numbered first.
  static std::shared_ptr<const Distances> prepare_with(const PrepareDistances& prepare,
                                                       std::vector<Index> known,
                                                       std::span<const Index> points) {
    known.insert(known.end(), points.begin(), points.end());
    return prepare(known);
  }

  Matrix against(const PrepareDistances& prepare, const std::vector<Index>& known,
                 std::span<const Index> points) const {
    const std::vector<Index> all = all_indices(known.size() + points.size());
    return cross_pairs(*prepare_with(prepare, known, points), std::span(all).subspan(known.size()),
                       std::span(all).first(known.size()), quiet_);
  }

  void by_landmarks(std::span<const Index> points) {
    const PrepareDistances& guide = source_->guide;
    const Matrix rows = against(guide ? guide : source_->distances, landmarks_, points);
    parallel_for(quiet_, points.size(),
                 [&](std::size_t i) { places_[points[i]] = placer_.place(rows.row(i)); });
    std::vector<Index> unchecked;
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (is_mostly_undefined(rows.row(i))) {
        doubtful_.push_back(points[i]);
      } else if (guide) {
        unchecked.push_back(points[i]);
      } else if (std::ranges::equal(rows.row(i), reaches_, is_beyond)) {
        far_.push_back(points[i]);
      }
    }
    if (!std::isnan(sample_->fence)) by_own_centre(std::move(unchecked));
  }

  /// After a guide, one true distance each: to the first landmark with the point's label.
  void by_own_centre(std::vector<Index> points) {
    for (std::size_t l = 0; l < landmarks_.size(); ++l) {
      const auto own = std::ranges::stable_partition(
          points, [&](Index point) { return places_[point].label != landmark_labels_[l]; });
      if (own.empty()) continue;
      const Matrix column = against(source_->distances, {landmarks_[l]}, own);
      for (std::size_t i = 0; i < own.size(); ++i) {
        if (is_beyond(column(i, 0), reaches_[l]))
          far_.push_back(points[points.size() - own.size() + i]);
      }
      points.resize(points.size() - own.size());
    }
  }

  /// Some of the sample give an upper bound on a point's isolation in all of it.
  void by_neighbours(std::span<const Index> points) {
    const auto distances = prepare_with(source_->distances, sample_->points, points);
    parallel_for(quiet_, points.size(), [&](std::size_t i) {
      Place& place = places_[points[i]];
      std::vector<Index> near;
      for (const auto& [distance, point] : placer_.nearest(place.principal, neighbours_met_))
        near.push_back(point);
      const auto own = static_cast<Index>(sample_->points.size() + i);
      std::vector<double> found(near.size());
      distances->fill({.rows = {&own, 1}, .cols = near, .out = found});
      std::vector<double> row(sample_->points.size(), kNA);
      for (std::size_t j = 0; j < near.size(); ++j) row[near[j]] = found[j];
      place.isolation = isolation_among(row);
      looks_outlying_[points[i]] = is_outlier_among(row, sample_->counts, sample_->fence) ? 1 : 0;
    });
  }

  /// A bound of up to twice the fence may hide an inlier.
  bool is_close_call(Index point) const {
    return looks_outlying_[point] != 0 && places_[point].isolation < 2 * sample_->fence;
  }

  std::size_t most_measured_in_full() const { return sample_->points.size() / 4; }

  /// While the close calls are too many to measure in full, they meet more of their neighbours.
  void narrow_close_calls() {
    constexpr std::size_t kWidening = 4;
    std::vector<Index> close = far_;
    while (kWidening * neighbours_met_ < sample_->points.size()) {
      std::erase_if(close, [&](Index point) { return !is_close_call(point); });
      if (close.size() <= most_measured_in_full()) return;
      neighbours_met_ *= kWidening;
      in_batches(close, source_->batch, "outliers", &Placing::by_neighbours);
    }
  }

  /// As many close calls as is affordable are measured in full. The others are outliers as they
  /// stand.
  void add_close_calls() {
    const auto bound = [&](Index point) { return places_[point].isolation; };
    std::erase_if(far_, [&](Index point) { return looks_outlying_[point] == 0; });
    std::ranges::stable_sort(far_, {}, bound);
    for (std::size_t i = 0; i < far_.size(); ++i) {
      const bool is_close = i < most_measured_in_full() && is_close_call(far_[i]);
      if (is_close || std::isinf(bound(far_[i]))) {
        doubtful_.push_back(far_[i]);
      } else {
        places_[far_[i]].label = kNone;
      }
    }
  }

  void by_whole_sample(std::span<const Index> points) {
    const Matrix rows = against(source_->distances, sample_->points, points);
    parallel_for(quiet_, points.size(), [&](std::size_t i) {
      Place& place = places_[points[i]];
      if (is_mostly_undefined(rows.row(i))) {
        place = {};
      } else if (!std::isnan(sample_->fence)) {
        place.isolation = isolation_among(rows.row(i));
        if (is_outlier_among(rows.row(i), sample_->counts, sample_->fence)) place.label = kNone;
      }
    });
  }

  const KnownSample* sample_;
  std::vector<Index> landmarks_;
  Labels landmark_labels_;
  std::vector<double> reaches_;
  Placer placer_;
  const PointSource* source_;
  const Context* context_;
  Context quiet_;
  std::vector<Place> places_;
  /// How many of its likeliest neighbours a point meets.
  std::size_t neighbours_met_ = 24;
  /// By its likeliest neighbours alone.
  std::vector<std::uint8_t> looks_outlying_;
  /// The points that are near no landmark, and those that are to meet the whole sample.
  std::vector<Index> far_;
  std::vector<Index> doubtful_;
};

/// Each of the `tested` as it is placed when its fold is unknown.
std::vector<Place> rehearse(const KnownSample& sample, std::span<const Index> landmarks,
                            std::span<const Index> tested, const Context& context) {
  constexpr std::size_t kFolds = 5;
  std::vector<Place> places(tested.size());
  parallel_for(context, kFolds, [&](std::size_t fold) {
    std::vector<Index> known = all_indices(sample.points.size());
    for (std::size_t i = fold; i < tested.size(); i += kFolds) known[tested[i]] = kNone;
    std::erase(known, kNone);
    const Placer placer(sample, landmarks, std::move(known));
    std::vector<double> row(landmarks.size());
    for (std::size_t i = fold; i < tested.size(); i += kFolds) {
      for (std::size_t l = 0; l < row.size(); ++l)
        row[l] = sample.distances(tested[i], landmarks[l]);
      places[i] = placer.place(row);
    }
  });
  return places;
}

}  // namespace

std::vector<Index> choose_landmarks(const KnownSample& sample, std::vector<Index> centres,
                                    std::size_t count, std::uint64_t seed) {
  std::vector<Index> chosen = std::move(centres);
  std::vector<Index> others = all_indices(sample.points.size());
  std::erase_if(others, [&](Index point) {
    return sample.labels[point] == kNone || std::ranges::count(chosen, point) > 0;
  });
  RandomStream(seed, 0).shuffle(std::span(others));
  // The far ones see to small groups, and the random ones to where most points are.
  const std::size_t end_of_far = (chosen.size() + count) / 2;
  std::vector<double> gaps(sample.points.size(), kInfinity);
  for (std::size_t seen = 0; chosen.size() < count && !others.empty();) {
    for (; seen < chosen.size(); ++seen) {
      std::ranges::transform(gaps, sample.distances.row(chosen[seen]), gaps.begin(),
                             [](double a, double b) { return std::min(a, b); });
    }
    const auto next = chosen.size() < end_of_far
                          ? std::ranges::max_element(
                                others, {}, [&](Index point) { return gaps[point]; })
                          : others.begin();
    chosen.push_back(*next);
    others.erase(next);
  }
  return chosen;
}

std::vector<Place> place_points(const KnownSample& sample, std::span<const Index> landmarks,
                                const PointSource& source, const Context& context) {
  return Placing(sample, landmarks, source, context).run();
}

Matrix axes_at(std::span<const Place> places, const Matrix& axes, bool are_principal) {
  Matrix found(axes.rows(), places.size());
  for (std::size_t axis = 0; axis < axes.rows(); ++axis) {
    for (std::size_t i = 0; i < places.size(); ++i) {
      const Place& place = places[i];
      if (place.principal.empty() || are_principal) {
        found(axis, i) = place.principal.empty() ? kNA : place.principal[axis];
        continue;
      }
      for (std::size_t j = 0; j < Place::kNeighbours; ++j)
        found(axis, i) += place.weights[j] * axes(axis, place.neighbours[j]);
    }
  }
  return found;
}

Labels labels_at(std::span<const Place> places, const Labels& labels) {
  Labels found;
  found.reserve(places.size());
  for (const Place& place : places) {
    const auto votes_like = [&](Index voter) {
      double votes = 0;
      for (std::size_t j = 0; j < Place::kNeighbours; ++j)
        votes += labels[place.neighbours[j]] == labels[voter] ? place.weights[j] : 0;
      return votes;
    };
    found.push_back(labels[std::ranges::max(place.neighbours, {}, votes_like)]);
  }
  return found;
}

PlacingError test_placing(const KnownSample& sample, std::span<const Index> landmarks,
                          const Matrix& axes, bool are_principal, const Context& context) {
  std::vector<Index> tested = all_indices(sample.points.size());
  std::erase_if(tested, [&](Index point) {
    return sample.labels[point] == kNone || std::ranges::count(landmarks, point) > 0;
  });
  const std::vector<Place> places = rehearse(sample, landmarks, tested, context);
  PlacingError error{tested.size()};
  for (std::size_t i = 0; i < tested.size(); ++i)
    error.mislabelled += places[i].label == sample.labels[tested[i]] ? 0 : 1;

  const Matrix placed = axes_at(places, axes, are_principal);
  std::vector<double> moves(tested.size());
  double spread = 0;
  for (std::size_t axis = 0; axis < std::min<std::size_t>(2, axes.rows()); ++axis) {
    std::vector<double> own;
    for (std::size_t i = 0; i < tested.size(); ++i) {
      own.push_back(axes(axis, tested[i]));
      moves[i] += std::pow(placed(axis, i) - own.back(), 2);
    }
    subtract_mean(own);
    for (const double value : own) spread += value * value / static_cast<double>(own.size());
  }
  if (spread == 0) return error;
  error.shift = std::sqrt(mean_of(moves) / spread);
  error.shift_error = error.shift > 0 ? standard_error(moves) / spread / (2 * error.shift) : 0;
  return error;
}

}  // namespace treeatlas
