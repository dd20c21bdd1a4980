#include "tree/quartet_search.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <utility>

#include "tree/clade_prints.hpp"
#include "tree/hanging.hpp"

namespace treeatlas {
namespace {

/// A detour takes the steps that keep this share of the quartets that they change: if the genes put
/// a subtree far away, they also favour each step towards there, or nearly. It also takes any step
/// towards the tree's centre, where far more quartets are at stake than were lost on the way.
constexpr double kLeastKeptOnDetour = 0.5;
/// Of the quartets along a path, a smaller share than this may be rounding.
constexpr double kQuartetRounding = 1e-13;

}  // namespace

/// A subtree's move. Edges are named by a node and a place among its neighbours, which other moves
/// leave valid.
struct Regraft {
  double gain = 0;
  /// The nodes that it passes, from the last to the first, and then the one that holds it.
  std::vector<Index> path;
  Index subtree_place = 0;
  Index target_place = 0;
};

/// An unrooted binary tree as each node's neighbours: its children, and then its parent.
class NeighbourLists {
 public:
  explicit NeighbourLists(const Tree& tree)
      : nodes_(tree.nodes().begin(), tree.nodes().end()),
        lists_(nodes_.size(), {kNone, kNone, kNone}) {
    for (Index i = 0; i < tree.root(); ++i) {
      replace(nodes_[i].parent, kNone, i);
      lists_[i][2] = nodes_[i].parent;
    }
  }

  const std::array<Index, 3>& operator[](Index node) const { return lists_[node]; }

  void apply(const Regraft& move) {
    const Index holder = move.path.back();
    Index& one = lists_[holder][(move.subtree_place + 1) % 3];
    Index& other = lists_[holder][(move.subtree_place + 2) % 3];
    replace(one, holder, other);
    replace(other, holder, one);
    one = move.path.front();
    other = lists_[one][move.target_place];
    replace(one, other, holder);
    replace(other, one, holder);
  }

  Tree tree() && {
    std::vector<Index> waiting{static_cast<Index>(nodes_.size() - 1)};
    while (!waiting.empty()) {
      const Index node = waiting.back();
      waiting.pop_back();
      for (const Index next : lists_[node]) {
        if (next != kNone && next != nodes_[node].parent)
          nodes_[waiting.emplace_back(next)].parent = node;
      }
    }
    return tree_from_parents(nodes_, false);
  }

 private:
  void replace(Index node, Index old, Index fresh) {
    *std::ranges::find(lists_[node], old) = fresh;
  }

  std::vector<Node> nodes_;
  std::vector<std::array<Index, 3>> lists_;
};

namespace {

/// A name for four groups that does not depend on their order.
struct GroupsKey {
  GroupsKey(const QuartetGroups& groups, std::span<const Fingerprint> prints) {
    const Fingerprint c =
        groups.inner == kNone ? prints[groups.outer] : prints[groups.outer] - prints[groups.inner];
    const std::array parts{prints[groups.a], prints[groups.b], c,
                           prints.back() - prints[groups.a] - prints[groups.b] - c};
    std::array<unsigned, 4> ranks{};
    for (std::size_t i = 0; i < parts.size(); ++i) {
      for (const Fingerprint& other : parts) ranks[i] += other.low < parts[i].low ? 1 : 0;
      constexpr std::array kFactors{mix_bits(0) | 1, mix_bits(1), mix_bits(2), mix_bits(3)};
      print += {parts[i].low * kFactors[ranks[i]], parts[i].high * kFactors[ranks[i]]};
    }
    // Ranks that pair up in the same way have the same exclusive or.
    for (std::size_t i = 0; i < places.size(); ++i) places[i] = (ranks[i] ^ ranks[3]) % 3;
  }

  Fingerprint print;
  /// Where each of the groups' `QuartetCounts` is kept.
  std::array<unsigned, 3> places{};
};

}  // namespace

/// Seeks the best move of every subtree of one tree, as far as the counts so far allow, and lists
/// the counts that it lacks.
class QuartetSearch::Round {
 public:
  Round(QuartetSearch& search, const Tree& tree, const Moves& allowed)
      : search_(&search),
        tree_(&tree),
        detours_(allowed.detours),
        neighbours_(tree),
        prints_(clade_prints(tree)),
        is_tied_(prints_.size()) {
    // For each node, the fixed taxa below it.
    std::vector<std::size_t> fixed(prints_.size());
    for (Index i = 0; i < tree.root(); ++i) {
      if (is_leaf(i) && std::ranges::binary_search(allowed.fixed, tree.nodes()[i].taxon))
        fixed[i] = 1;
      fixed[parent_of(i)] += fixed[i];
    }
    for (Index holder = 0; holder <= tree.root(); ++holder) {
      for (Index place = 0; place < 3 && !is_leaf(holder); ++place) {
        const Index subtree = neighbours_[holder][place];
        if (subtree == parent_of(holder) ? fixed[holder] == fixed.back() : fixed[subtree] == 0)
          try_subtree(holder, place);
      }
    }
  }

  bool is_at_peak() const { return moves_.empty() && lacking_.empty(); }
  std::size_t tied_branches() const {
    return static_cast<std::size_t>(std::ranges::count(is_tied_, true));
  }

  void count_lacking() {
    const std::vector<QuartetCounts> counts =
        search_->genes_->count(*tree_, lacking_, FourthTaxon::kFromTheRest, *search_->context_);
    for (std::size_t i = 0; i < lacking_.size(); ++i) {
      const GroupsKey key(lacking_[i], prints_);
      QuartetCounts& kept = search_->known_[key.print];
      for (std::size_t j = 0; j < kept.size(); ++j) kept[key.places[j]] = counts[i][j];
    }
    if (lacking_.empty()) return;
    search_->work_ += static_cast<double>((lacking_.size() + tree_->leaf_count()) *
                                          search_->genes_->block_count());
  }

  /// After the best moves whose paths share no node.
  Tree moved() && {
    if (moves_.empty()) return *tree_;
    std::ranges::stable_sort(moves_, std::greater(), &Regraft::gain);
    std::vector<bool> is_taken(prints_.size());
    for (const Regraft& move : moves_) {
      if (std::ranges::any_of(move.path, [&](Index node) { return is_taken[node]; })) continue;
      for (const Index node : move.path) is_taken[node] = true;
      neighbours_.apply(move);
    }
    return hung_from_centre(std::move(neighbours_).tree());
  }

 private:
  /// The subtree is on the edge between `from` and `node`.
  struct Step {
    Index node = 0;
    Index from = 0;
    /// The step before, or `kNone`.
    Index previous = kNone;
    double gain = 0;
    /// All the quartets that have been counted on the way.
    double quartets = 0;
  };
  /// The quartets that keep the subtree where it is, and that take it to each edge beyond the node.
  struct Pulls {
    double back = 0;
    std::array<double, 2> onwards{};
  };

  bool is_leaf(Index node) const { return tree_->nodes()[node].is_leaf(); }
  Index parent_of(Index node) const { return tree_->nodes()[node].parent; }

  std::optional<QuartetCounts> look_up(const QuartetGroups& groups) {
    const GroupsKey key(groups, prints_);
    const auto [found, is_new] = search_->known_.try_emplace(key.print, QuartetCounts{kNA});
    if (is_new) lacking_.push_back(groups);
    const QuartetCounts& kept = found->second;
    if (std::isnan(kept[0])) return std::nullopt;
    return QuartetCounts{kept[key.places[0]], kept[key.places[1]], kept[key.places[2]]};
  }

  /// Of the four groups, the one that holds the tree's top is left as the rest.
  std::optional<Pulls> pulls_at(const Step& step, Index holder, Index subtree, Index first,
                                Index second) {
    if (subtree == parent_of(holder)) {
      return look_up({first, second, holder, step.node}).transform([](const QuartetCounts& with) {
        return Pulls{with[2], {with[0], with[1]}};
      });
    }
    if (second == parent_of(step.node)) {
      return look_up({subtree, first, step.from, subtree}).transform([](const QuartetCounts& with) {
        return Pulls{with[1], {with[2], with[0]}};
      });
    }
    return look_up({first, second, subtree, kNone}).transform([](const QuartetCounts& with) {
      return Pulls{with[2], {with[1], with[0]}};
    });
  }

  /// The subtree is the one at this `place` among the neighbours of the `holder`.
  void try_subtree(Index holder, Index place) {
    const Index subtree = neighbours_[holder][place];
    steps_.clear();
    for (const Index next : neighbours_[holder]) {
      if (next != subtree && !is_leaf(next)) steps_.push_back({next, holder});
    }
    Regraft best{.subtree_place = place};
    Index last = kNone;
    bool is_complete = true;
    for (Index i = 0; i < steps_.size(); ++i) {
      const std::optional<Gain> gain = take_step(i, holder, subtree);
      is_complete = is_complete && gain.has_value();
      if (!gain || gain->gain <= best.gain) continue;
      best.gain = gain->gain;
      best.target_place = gain->place;
      last = i;
    }
    if (!is_complete || last == kNone) return;
    for (; last != kNone; last = steps_[last].previous) best.path.push_back(steps_[last].node);
    best.path.push_back(holder);
    moves_.push_back(std::move(best));
  }

  struct Gain {
    double gain = 0;
    Index place = 0;
  };

  /// Adds the steps that are worth taking after this one, and gives the better of its two edges.
  std::optional<Gain> take_step(Index index, Index holder, Index subtree) {
    const Step step = steps_[index];
    const std::array<Index, 3>& around = neighbours_[step.node];
    const std::array<Index, 2> places{around[0] == step.from ? 1U : 0U,
                                      around[2] == step.from ? 1U : 2U};
    const std::optional<Pulls> pulls =
        pulls_at(step, holder, subtree, around[places[0]], around[places[1]]);
    if (!pulls) return std::nullopt;
    const double quartets = step.quartets + pulls->back + pulls->onwards[0] + pulls->onwards[1];
    const double rounding = kQuartetRounding * std::max(1.0, quartets);
    Gain best;
    for (std::size_t way = 0; way < places.size(); ++way) {
      const double change = pulls->onwards[way] - pulls->back;
      const double gain = step.gain + change;
      if (gain > rounding && gain > best.gain) best = {gain, places[way]};
      if (step.previous == kNone && std::abs(change) <= rounding)
        is_tied_[std::min(holder, step.node)] = true;
      const Index next = around[places[way]];
      const bool is_detour = steps_.size() < detours_ &&
                             (next == parent_of(step.node) ||
                              pulls->onwards[way] + rounding >= kLeastKeptOnDetour * pulls->back);
      if (!is_leaf(next) && (change > rounding || is_detour))
        steps_.push_back({next, step.node, index, gain, quartets});
    }
    return best;
  }

  QuartetSearch* search_;
  const Tree* tree_;
  std::size_t detours_;
  NeighbourLists neighbours_;
  std::vector<Fingerprint> prints_;
  /// For the edge above each node.
  std::vector<bool> is_tied_;
  std::vector<Step> steps_;
  std::vector<Regraft> moves_;
  std::vector<QuartetGroups> lacking_;
};

QuartetSearch::Peak QuartetSearch::climb(Tree tree, const Moves& moves) {
  // Every move gains, so the climb ends. This bound is for gains that are only rounding.
  const std::size_t most_rounds = 1000 + 10 * tree.leaf_count();
  tree = hung_from_centre(tree);
  for (std::size_t rounds = 0;; ++rounds) {
    context_->stop_if_asked();
    Round round(*this, tree, moves);
    round.count_lacking();
    if (round.is_at_peak() || rounds == most_rounds) return {tree, round.tied_branches()};
    tree = std::move(round).moved();
  }
}

}  // namespace treeatlas
