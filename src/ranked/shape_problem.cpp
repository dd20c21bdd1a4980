#include "ranked/shape_problem.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace treeatlas::ranked {

ShapeProblem::ShapeProblem(Genealogy frame, const Alignment& alignment,
                           std::span<const double> target, bool with_times)
    : frame(std::move(frame)) {
  const Events events(this->frame, alignment);
  std::vector<Index> column_of;
  // Step 0 is the root, where there is no choice. Terms hold sums of w^2 and of w a until the end.
  std::vector<Step> all(1, {true, 1, {{}}});
  const auto for_each_entry = [&](std::size_t i, const auto& visit) {
    for (std::size_t j = 0; j <= i; ++j)
      visit(column_of[j], with_times ? events.times[j] - events.times[i + 1] : 1,
            target[entry(i, j)]);
  };
  std::vector<std::size_t> step_of_row;
  for (Index i = 0, columns = 0, live = 2; i + 1 < events.size(); ++i) {
    const bool is_branching = columns < events.branchings.size() && events.branchings[columns] == i;
    columns += is_branching ? 1 : 0;
    column_of.push_back(columns - 1);
    for (Index ended = events.origin_starts[i]; ended < events.origin_starts[i + 1]; ++ended) {
      all.push_back({is_branching, is_branching ? live++ : live--, std::vector<Term>(columns)});
    }
    step_of_row.push_back(all.size() - 1);
    for_each_entry(i, [&](Index column, double w, double a) {
      Term& term = all.back().terms[column];
      term = {term.weight + w * w, term.target + w * a};
    });
  }
  for (Step& step : all) {
    for (Term& term : step.terms) term.target = term.weight > 0 ? term.target / term.weight : 0;
  }
  for (std::size_t i = 0; i < step_of_row.size(); ++i) {
    for_each_entry(i, [&](Index column, double w, double a) {
      constant += std::pow(w * all[step_of_row[i]].terms[column].target - a, 2);
    });
  }
  constant += all.front().terms.front().at(2);
  steps.assign(std::make_move_iterator(all.begin() + 1), std::make_move_iterator(all.end()));
}

Choices ShapeProblem::completed(Choices choices) const {
  std::vector<Index> left(frame.code.size(), 2);
  for (const Index choice : choices) --left[choice];
  for (Index k = 0; k < left.size(); ++k) choices.insert(choices.end(), left[k], k);
  return choices;
}

Genealogy ShapeProblem::tree_of(const Choices& choices) const {
  const Choices all = completed(choices);
  Genealogy tree = frame;
  auto next = all.begin();
  auto sampling = tree.samplings.begin();
  for (Index k = 0; k < tree.code.size(); ++k) {
    if (k > 0) tree.code[k] = *next++ + 2;
    for (; sampling != tree.samplings.end() && sampling->after == k; ++sampling) {
      for (Index& parent : sampling->parents) parent = *next++;
      std::ranges::sort(sampling->parents);
    }
  }
  return tree;
}

std::vector<std::vector<double>> ShapeProblem::counts_of(const Choices& choices) const {
  std::vector<std::vector<double>> rows;
  std::vector<double> counts{2};
  for (std::size_t s = 0; s < steps.size(); ++s) {
    for (double& count : std::span(counts).subspan(choices[s])) --count;
    if (steps[s].is_branching) counts.push_back(counts.back() + 2);
    rows.push_back(counts);
  }
  return rows;
}

double ShapeProblem::energy(const Choices& choices) const {
  const std::vector<std::vector<double>> rows = counts_of(choices);
  double sum = constant;
  for (std::size_t s = 0; s < steps.size(); ++s) {
    for (std::size_t c = 0; c < rows[s].size(); ++c) sum += steps[s].terms[c].at(rows[s][c]);
  }
  return sum;
}

Choices choices_of(const Genealogy& tree) {
  const Strings strings = strings_of(tree);
  Choices choices;
  for (const Index label : std::span(strings.parents).subspan(1)) choices.push_back(label - 2);
  return choices;
}

}  // namespace treeatlas::ranked
