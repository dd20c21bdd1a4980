#include "stats/placer.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/mean_of_known.hpp"
#include "numeric/linear.hpp"
#include "stats/descriptive.hpp"
#include "stats/neighbours.hpp"
#include "treeatlas/stats/groups.hpp"
#include "treeatlas/stats/maps.hpp"

namespace treeatlas {
namespace {

double inner(std::span<const double> a, std::span<const double> b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

/// Of every two rows, with a ridge that only keeps alike landmarks from making it singular.
Matrix ridged_products(const Matrix& rows) {
  constexpr double kRidge = 1e-8;
  Matrix products(rows.rows(), rows.rows());
  double trace = 0;
  for (std::size_t a = 0; a < rows.rows(); ++a) {
    for (std::size_t b = 0; b <= a; ++b)
      products(a, b) = products(b, a) = inner(rows.row(a), rows.row(b));
    trace += products(a, a);
  }
  for (std::size_t a = 0; a < rows.rows(); ++a) products(a, a) += kRidge * trace;
  return products;
}

}  // namespace

Placer::Placer(const KnownSample& sample, std::span<const Index> landmarks,
               std::vector<Index> known)
    : sample_(&sample),
      landmarks_(landmarks.begin(), landmarks.end()),
      known_(std::move(known)),
      known_axes_(axes_of(sample.principal, sample.principal.rows(), known_)),
      slopes_(sample.principal.rows(), landmarks.size()) {
  for (const Index landmark : landmarks_)
    mean_distances_.push_back(mean_of(sample.distances.row(landmark)));
  // A landmark's distance of 0 to itself is like no new point's.
  std::vector<Index> teachers = known_;
  std::erase_if(teachers, [&](Index point) { return std::ranges::count(landmarks_, point) > 0; });
  fit(teachers);
}

void Placer::fit(std::span<const Index> teachers) {
  Matrix squares(landmarks_.size(), teachers.size());
  for (std::size_t l = 0; l < landmarks_.size(); ++l) {
    for (std::size_t i = 0; i < teachers.size(); ++i)
      squares(l, i) = std::pow(sample_->distances(landmarks_[l], teachers[i]), 2);
    mean_squares_.push_back(mean_of(squares.row(l)));
    subtract_mean(squares.row(l));
  }
  const Matrix products = ridged_products(squares);
  const Matrix axes = axes_of(sample_->principal, slopes_.rows(), teachers);
  std::vector<double> right(landmarks_.size());
  for (std::size_t axis = 0; axis < axes.rows(); ++axis) {
    centre_.push_back(mean_of(axes.row(axis)));
    for (std::size_t l = 0; l < right.size(); ++l) right[l] = inner(squares.row(l), axes.row(axis));
    // There is no solution only if all the distances are equal, and then no slope.
    if (const auto slopes = solve_positive_definite(products, right))
      std::ranges::copy(*slopes, slopes_.row(axis).begin());
  }
}

std::vector<std::pair<double, Index>> Placer::nearest(std::span<const double> principal,
                                                      std::size_t count) const {
  std::vector<double> squares(known_.size());
  for (std::size_t axis = 0; axis < principal.size(); ++axis) {
    const std::span<const double> row = known_axes_.row(axis);
    const double own = principal[axis];
    for (std::size_t i = 0; i < row.size(); ++i) squares[i] += (row[i] - own) * (row[i] - own);
  }
  std::vector<Index> chosen = all_indices(std::min(count, known_.size()));
  find_nearest<double>(squares, chosen);
  std::vector<std::pair<double, Index>> found;
  found.reserve(chosen.size());
  for (const Index i : chosen) found.emplace_back(std::sqrt(squares[i]), known_[i]);
  std::ranges::sort(found);
  return found;
}

Place Placer::place(std::span<const double> to_landmarks) const {
  std::vector<double> distances(to_landmarks.begin(), to_landmarks.end());
  const double own_mean = mean_of_known(distances);
  std::vector<double> squares(distances.size());
  for (std::size_t l = 0; l < distances.size(); ++l) {
    if (std::isnan(distances[l]))
      distances[l] =
          std::isnan(own_mean) ? mean_distances_[l] : (own_mean + mean_distances_[l]) / 2;
    squares[l] = distances[l] * distances[l] - mean_squares_[l];
  }
  Place place{centre_};
  for (std::size_t axis = 0; axis < centre_.size(); ++axis)
    place.principal[axis] += inner(slopes_.row(axis), squares);

  const std::vector<std::pair<double, Index>> near = nearest(place.principal, Place::kNeighbours);
  std::vector<double> voters;
  Labels labels;
  for (std::size_t i = 0; i < near.size(); ++i) {
    const auto [distance, point] = near[i];
    place.neighbours[i] = point;
    place.weights[i] = distance > 0 ? near.front().first / distance : 1;
    labels.push_back(sample_->labels[point]);
    voters.push_back(labels.back() == kNone ? kNA : distance);
  }
  const double total = std::reduce(place.weights.begin(), place.weights.end());
  for (double& weight : place.weights) weight /= total;
  place.label = vote(voters, labels, {Place::kNeighbours, true}).label;
  if (place.label == kNone)
    place.label = vote(distances, pick(sample_->labels, landmarks_), {1}).label;
  return place;
}

}  // namespace treeatlas
