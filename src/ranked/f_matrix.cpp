#include "ranked/f_matrix.hpp"

#include <functional>
#include <numeric>

namespace treeatlas::ranked {

void make_room(Alignment& alignment, const Genealogy& tree) {
  alignment.resize(tree.code.size());
  for (std::size_t i = 0, run = 0; i < tree.samplings.size(); ++i) {
    const Index gap = tree.samplings[i].after;
    run = i > 0 && tree.samplings[i - 1].after == gap ? run + 1 : 1;
    alignment[gap] = std::max(alignment[gap], static_cast<Index>(run));
  }
}

Events::Events(const Genealogy& tree, const Alignment& alignment) : origin_starts{0} {
  const auto add_event = [&](double time) {
    times.push_back(time);
    origin_starts.push_back(static_cast<Index>(origins.size()));
  };
  auto sampling = tree.samplings.begin();
  for (Index k = 0; k < tree.code.size(); ++k) {
    if (k > 0) origins.push_back(branchings[tree.code[k] - 2]);
    branchings.push_back(static_cast<Index>(times.size()));
    add_event(tree.times[k]);
    // The idle events come first, evenly spaced up to the next real one.
    const auto end = std::find_if(sampling, tree.samplings.end(),
                                  [&](const Sampling& s) { return s.after != k; });
    const auto idle = alignment[k] - static_cast<Index>(end - sampling);
    const double step =
        (tree.times[k] - (sampling != end ? sampling->time : tree.times[k + 1])) / (idle + 1);
    for (Index i = 1; i <= idle; ++i) add_event(tree.times[k] - i * step);
    for (; sampling != end; ++sampling) {
      for (const Index parent : sampling->parents) origins.push_back(branchings[parent]);
      add_event(sampling->time);
    }
  }
}

std::vector<double> matrix_of(const Events& events, bool with_times) {
  std::vector<double> matrix(entry(events.size() - 1, 0));
  MatrixRows<double> rows;
  rows.start(events, with_times);
  for (std::size_t i = 0; i + 1 < events.size(); ++i) rows.write(&matrix[entry(i, 0)]);
  return matrix;
}

std::vector<double> f_matrix(const Genealogy& tree) {
  Alignment own;
  make_room(own, tree);
  return matrix_of(Events(tree, own), false);
}

std::optional<Code> code_of(std::span<const double> matrix) {
  Code code{1};
  for (std::size_t i = 1; entry(i, i) < matrix.size(); ++i) {
    Index j = 0;
    while (j < i && matrix[entry(i, j)] >= matrix[entry(i - 1, j)]) ++j;
    code.push_back(j + 2);
  }
  const bool fits = is_valid(code) && std::ranges::equal(f_matrix(isochronous(code)), matrix);
  return fits ? std::optional(code) : std::nullopt;
}

double squared_distance(std::span<const double> a, std::span<const double> b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0, std::plus(),
                               [](double x, double y) { return (x - y) * (x - y); });
}

}  // namespace treeatlas::ranked
