#include "ranked/beam_search.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <tuple>

#include "ranked/mean.hpp"
#include "tree/fingerprint.hpp"

namespace treeatlas::ranked {
namespace {

/// Energies this close are tied; and the bound, which is in floats, may be this much too high.
constexpr double kTied = 1e-11;
constexpr double kBoundError = 1e-5;

class Beam {
 public:
  Beam(const ShapeProblem& problem, const BandBound& bound, std::size_t width, double ceiling)
      : problem_(&problem),
        bound_(&bound),
        width_(width),
        ceiling_(ceiling * (1 + kBoundError) + 1e-300),
        states_{{problem.constant, {}}},
        live_{2} {
    for (std::size_t c = 0; c < problem.frame.code.size(); ++c)
      prints_.push_back(Fingerprint::of_leaf(c));
  }

  void advance(std::size_t step) {
    moves_.clear();
    cutoff_ = kInfinity;
    for (Index state = 0; state < states_.size(); ++state) {
      expand(step, state);
      if (moves_.size() > 6 * width_) keep_best(3 * width_);
    }
    settle(step);
  }

  BeamResult result() const {
    BeamResult found{{}, least_dropped_ * (1 - kBoundError)};
    if (states_.empty()) return found;
    const double least = std::ranges::min(states_, {}, &State::cost).cost;
    // Walks back along every tied way to each best state.
    std::vector<std::pair<Index, Choices>> paths;
    for (Index state = 0; state < states_.size() && paths.size() < kMostTiedMeans; ++state) {
      if (states_[state].cost <= least * (1 + kTied))
        paths.emplace_back(state, Choices(links_.size()));
    }
    for (std::size_t step = links_.size(); step-- > 0;) {
      std::vector<std::pair<Index, Choices>> earlier;
      for (auto& [state, choices] : paths) {
        for (const Link& link : std::ranges::equal_range(links_[step], state, {}, &Link::to)) {
          choices[step] = link.column;
          if (earlier.size() < kMostTiedMeans) earlier.emplace_back(link.from, choices);
        }
      }
      paths = std::move(earlier);
    }
    for (auto& [state, choices] : paths) found.best.push_back(std::move(choices));
    return found;
  }

 private:
  struct State {
    double cost;
    Fingerprint print;
  };
  struct Move {
    /// The cost with the bound on what follows, and what it is ranked by.
    double least;
    double rank;
    double cost;
    Index from;
    Index column;
  };
  struct Link {
    Index to;
    Index from;
    Index column;
  };

  /// Ending a branch of column a lowers every count from a on, so all moves follow from two sums:
  /// over the columns and bands below a as they are, and over the rest once lowered.
  void expand(std::size_t step, Index state) {
    const std::vector<ShapeProblem::Term>& terms = problem_->steps[step].terms;
    const std::size_t band_width = bound_->width() > 0 ? bound_->width() : terms.size();
    own_.assign(&live_[state * columns_], &live_[state * columns_] + columns_);
    own_.resize(terms.size(), 2);
    bands_.clear();
    double row = 0;
    double ahead = bound_->later(step);
    for (std::size_t c = 0, count = 0, power = 1; c < terms.size(); ++c, power *= 3) {
      if (c == bands_.size() * band_width) {
        bands_.push_back({count, 0});
        power = 1;
      }
      bands_.back().second += own_[c] * power;
      row += terms[c].at(static_cast<double>(count += own_[c]) - 1);
    }
    const auto lowered = [&](std::size_t band) {
      return bound_->width() > 0 && bands_[band].first > 0
                 ? bound_->at(band, step, bands_[band].first - 1, bands_[band].second)
                 : 0;
    };
    above_.assign(bands_.size(), 0);
    for (std::size_t band = bands_.size(); band-- > 1;)
      above_[band - 1] = above_[band] + lowered(band);

    for (std::size_t c = 0, count = 0, band = 0, power = 1; c < columns_; ++c, power *= 3) {
      if (c == (band + 1) * band_width) {
        ahead += bound_->at(band, step, bands_[band].first, bands_[band].second);
        ++band;
        power = 1;
      }
      if (own_[c] > 0) {
        const double so_far = states_[state].cost;
        const bool has_bands = bound_->width() > 0;
        const double least = so_far + ahead +
                             (has_bands ? above_[band] + bound_->at(band, step, bands_[band].first,
                                                                    bands_[band].second - power)
                                        : row);
        // Without bands, an error in this row is taken to last for a few more.
        offer({least, has_bands ? least : least + 4 * row, so_far + std::max(0.0, row), state,
               static_cast<Index>(c)});
      }
      count += own_[c];
      row += terms[c].weight * (2 * (static_cast<double>(count) - terms[c].target) - 1);
    }
  }

  void offer(const Move& move) {
    if (move.least > ceiling_) return;
    if (move.rank <= cutoff_) return moves_.push_back(move);
    least_dropped_ = std::min(least_dropped_, move.least);
  }

  static bool is_better(const Move& a, const Move& b) {
    return std::tie(a.rank, a.from, a.column) < std::tie(b.rank, b.from, b.column);
  }

  void keep_best(std::size_t count) {
    const auto end = moves_.begin() + static_cast<std::ptrdiff_t>(count);
    std::ranges::nth_element(moves_, end, is_better);
    cutoff_ = end->rank;
    for (auto move = end; move != moves_.end(); ++move)
      least_dropped_ = std::min(least_dropped_, move->least);
    moves_.resize(count);
  }

  /// Moves that reach one state are merged, and the best states become the next layer.
  void settle(std::size_t step) {
    const std::size_t columns = problem_->steps[step].terms.size();
    std::ranges::sort(moves_, is_better);
    boost::unordered_flat_map<Fingerprint, Index, Fingerprint::Hash> place_of;
    std::vector<State> states;
    std::vector<std::uint8_t> live;
    std::vector<std::pair<Link, double>> ways;
    for (const Move& move : moves_) {
      const Fingerprint print = states_[move.from].print - prints_[move.column];
      if (states.size() == width_ && !place_of.contains(print)) {
        least_dropped_ = std::min(least_dropped_, move.least);
        continue;
      }
      const auto [place, is_new] = place_of.try_emplace(print, static_cast<Index>(states.size()));
      if (is_new) {
        states.push_back({move.cost, print});
        live.insert(live.end(), &live_[move.from * columns_],
                    &live_[move.from * columns_] + columns_);
        live.resize(states.size() * columns, 2);
        --live[place->second * columns + move.column];
      }
      states[place->second].cost = std::min(states[place->second].cost, move.cost);
      ways.push_back({{place->second, move.from, move.column}, move.cost});
    }
    std::vector<Link>& links = links_.emplace_back();
    for (const auto& [link, cost] : ways) {
      if (cost <= states[link.to].cost * (1 + kTied)) links.push_back(link);
    }
    std::ranges::stable_sort(links, {}, &Link::to);
    std::tie(states_, live_, columns_) = std::tuple(std::move(states), std::move(live), columns);
  }

  const ShapeProblem* problem_;
  const BandBound* bound_;
  std::size_t width_;
  double ceiling_;
  double least_dropped_ = kInfinity;
  std::vector<Fingerprint> prints_;

  std::vector<State> states_;
  /// For each state and each branching so far, its live branches.
  std::vector<std::uint8_t> live_;
  std::size_t columns_ = 1;
  std::vector<std::vector<Link>> links_;

  std::vector<Move> moves_;
  double cutoff_ = kInfinity;
  std::vector<std::uint8_t> own_;
  /// Of the state in hand, each band's branches from before it and its digits.
  std::vector<std::pair<std::size_t, std::size_t>> bands_;
  std::vector<double> above_;
};

}  // namespace

BeamResult beam_search(const ShapeProblem& problem, const BandBound& bound, std::size_t width,
                       double ceiling, const Context& context) {
  Beam beam(problem, bound, width, ceiling);
  for (std::size_t step = 0; step < problem.steps.size(); ++step) {
    context.stop_if_asked();
    context.progress("beam search", step, problem.steps.size());
    beam.advance(step);
  }
  context.progress("beam search", 1, 1);
  return beam.result();
}

}  // namespace treeatlas::ranked
