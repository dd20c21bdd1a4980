#include "ranked/anneal.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace treeatlas::ranked {
namespace {

/// Both chains exchange two choices; a redraw takes the second from the last sampling.
class Chain {
 public:
  Chain(const ShapeProblem& problem, Choices start, const Annealing& options)
      : problem_(&problem),
        kind_(options.chain),
        random_(options.seed, 0),
        choices_(std::move(start)),
        counts_(problem.counts_of(choices_)) {}

  const Choices& choices() const { return choices_; }

  /// Makes one Metropolis step, and returns the change in energy.
  double step(double temperature) {
    const auto move = propose();
    if (!move) return 0;
    double change = 0;
    for_each_changed(*move, [&](double count, const ShapeProblem::Term& term, double sign) {
      change += term.weight * (2 * sign * (count - term.target) + 1);
    });
    if (change > 0 && random_.uniform() >= std::exp(-change / temperature)) return 0;
    for_each_changed(*move,
                     [](double& count, const ShapeProblem::Term&, double sign) { count += sign; });
    std::swap(choices_[move->first], choices_[move->second]);
    return change;
  }

 private:
  using Move = std::pair<std::size_t, std::size_t>;

  std::size_t columns_before(std::size_t position) const {
    const ShapeProblem::Step& own = problem_->steps[position];
    return own.terms.size() - (own.is_branching ? 1 : 0);
  }

  std::optional<Move> propose() {
    const std::size_t steps = problem_->steps.size();
    if (steps == 0) return std::nullopt;
    const bool redraws = kind_ == Annealing::Chain::kRedraw ||
                         (kind_ == Annealing::Chain::kBoth && random_.below(2) == 0);
    const std::size_t first = random_.below(steps);
    if (!redraws) {
      const std::size_t other =
          random_.below(kind_ == Annealing::Chain::kBoth ? steps : choices_.size());
      const Move move = std::minmax(first, other);
      return choices_[move.second] < columns_before(move.first) ? std::optional(move)
                                                                : std::nullopt;
    }
    // Each parent with room counts once, and so does the present one.
    places_.assign(columns_before(first), kNone);
    for (std::size_t at = steps; at < choices_.size(); ++at) {
      if (choices_[at] < places_.size()) places_[choices_[at]] = static_cast<Index>(at);
    }
    places_[choices_[first]] = static_cast<Index>(first);
    std::erase(places_, kNone);
    return Move{first, places_[random_.below(places_.size())]};
  }

  template <typename Visit>
  void for_each_changed(Move move, const Visit& visit) {
    const Index was = choices_[move.first];
    const Index will = choices_[move.second];
    for (std::size_t s = move.first; s < std::min(move.second, counts_.size()); ++s) {
      for (Index c = std::min(was, will); c < std::max(was, will); ++c)
        visit(counts_[s][c], problem_->steps[s].terms[c], will > was ? 1.0 : -1.0);
    }
  }

  const ShapeProblem* problem_;
  Annealing::Chain kind_;
  RandomStream random_;
  Choices choices_;
  std::vector<std::vector<double>> counts_;
  std::vector<Index> places_;
};

double mean_weight(const ShapeProblem& problem) {
  double sum = 0;
  double terms = 0;
  for (const ShapeProblem::Step& step : problem.steps) {
    for (const ShapeProblem::Term& term : step.terms) sum += term.weight;
    terms += static_cast<double>(step.terms.size());
  }
  return sum > 0 ? sum / terms : 1;
}

}  // namespace

Choices anneal(const ShapeProblem& problem, Choices start, const Annealing& options, double hottest,
               const Context& context) {
  constexpr double kColdest = 0.05;
  constexpr std::size_t kStepsPerReport = 1024;
  const double unit = mean_weight(problem);
  const auto steps = static_cast<double>(options.steps);
  Chain chain(problem, start, options);
  Choices best = std::move(start);
  double above_best = 0;
  for (std::size_t i = 0; i < options.steps; ++i) {
    if (i % kStepsPerReport == 0) {
      context.stop_if_asked();
      context.progress("annealing", i, options.steps);
    }
    const auto done = static_cast<double>(i);
    const double temperature = options.cooling == Annealing::Cooling::kExponential
                                   ? hottest * std::pow(kColdest / hottest, done / steps)
                                   : hottest / (1 + std::log1p(done));
    above_best += chain.step(unit * temperature);
    if (above_best >= -1e-12 * unit) continue;
    best = chain.choices();
    above_best = 0;
  }
  context.progress("annealing", 1, 1);
  return best;
}

std::vector<Genealogy> wander(const Genealogy& start, const Annealing& chain) {
  Alignment own;
  make_room(own, start);
  const ShapeProblem problem(start, own, f_matrix(start), false);
  Chain walker(problem, choices_of(start), chain);
  std::vector<Genealogy> states;
  while (states.size() < chain.steps) {
    walker.step(std::numeric_limits<double>::infinity());
    states.push_back(problem.tree_of(walker.choices()));
  }
  return states;
}

}  // namespace treeatlas::ranked
