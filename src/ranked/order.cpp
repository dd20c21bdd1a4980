#include "ranked/order.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "ranked/f_matrix.hpp"

namespace treeatlas::ranked {

bool is_lexicographically_before(const Code& a, const Code& b) {
  // Column j first differs in the first row whose branching ends a branch of one tree that began
  // by j, and not of the other. So the least label at which they differ decides.
  std::size_t deciding = a.size();
  for (std::size_t k = 0; k < a.size(); ++k) {
    if (a[k] != b[k] &&
        (deciding == a.size() || std::min(a[k], b[k]) < std::min(a[deciding], b[deciding])))
      deciding = k;
  }
  return deciding < a.size() && a[deciding] > b[deciding];
}

std::vector<double> signed_squared_distances(std::span<const Code> shapes, const Code& reference) {
  Code ladder;
  Code balanced;
  for (Index k = 0; k < reference.size(); ++k) {
    ladder.push_back(k + 1);
    balanced.push_back((k + 3) / 2);
  }
  const std::vector<double> centre = f_matrix(isochronous(reference));
  const std::vector<double> low = f_matrix(isochronous(ladder));
  const std::vector<double> high = f_matrix(isochronous(balanced));
  std::vector<double> found;
  for (const Code& shape : shapes) {
    const std::vector<double> own = f_matrix(isochronous(shape));
    const double square = squared_distance(own, centre);
    found.push_back(
        square > 0 && squared_distance(own, low) <= squared_distance(own, high) ? -square : square);
  }
  return found;
}

std::vector<Index> total_order(std::span<const Code> shapes,
                               std::span<const double> signed_squares) {
  std::vector<Index> order = all_indices(shapes.size());
  std::ranges::stable_sort(order, [&](Index a, Index b) {
    return signed_squares[a] != signed_squares[b]
               ? signed_squares[a] < signed_squares[b]
               : is_lexicographically_before(shapes[a], shapes[b]);
  });
  return order;
}

Ball credible_ball(std::span<const Code> shapes, std::span<const double> weights,
                   const Code& centre, double level) {
  constexpr double kRounding = 1e-12;
  const std::vector<double> squares = signed_squared_distances(shapes, centre);
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  std::map<double, std::vector<Index>> shells;
  for (const Index shape : total_order(shapes, squares)) {
    if (weights[shape] > 0) shells[std::abs(squares[shape])].push_back(shape);
  }
  Ball ball;
  for (const auto& [square, members] : shells) {
    ball = {square, ball.mass, ball.size + members.size(), {}};
    for (const Index shape : members) {
      ball.mass += weights[shape] / total;
      ball.boundary[squares[shape] < 0 ? 0 : 1].push_back(shape);
    }
    if (ball.mass >= level - kRounding) break;
  }
  return ball;
}

}  // namespace treeatlas::ranked
