// Trees on different taxa have no splits in common to count. So the splits of some of them, the
// donors, are extended to all the taxa: each taxon that a donor lacks goes to the side on which it
// lies in most of the donors that have the same split. Those belong to the same camp, if there are
// camps, so a minority's splits survive as they would not in a consensus.

#include <algorithm>
#include <array>
#include <bit>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <cstdint>
#include <functional>
#include <utility>

#include "structure/camps_splits.hpp"
#include "treeatlas/base/random.hpp"

namespace treeatlas::camp_search {
namespace {

/// A camp of a tenth of the trees then has about six donors.
constexpr std::size_t kMostDonors = 64;

struct LeafBits {
  static constexpr std::size_t kWords = kMostPartialLeaves / 64;
  std::array<std::uint64_t, kWords> words{};

  void add(Index leaf) { words[leaf / 64] |= std::uint64_t{1} << (leaf % 64); }
  bool has(Index leaf) const { return ((words[leaf / 64] >> (leaf % 64)) & 1) != 0; }
  template <typename Operation>
  LeafBits with(LeafBits other, Operation operation) const {
    for (std::size_t i = 0; i < kWords; ++i) other.words[i] = operation(words[i], other.words[i]);
    return other;
  }
  LeafBits operator&(const LeafBits& other) const { return with(other, std::bit_and()); }
  LeafBits operator|(const LeafBits& other) const { return with(other, std::bit_or()); }
  LeafBits operator^(const LeafBits& other) const { return with(other, std::bit_xor()); }
  auto operator<=>(const LeafBits&) const = default;

  bool has_two() const {
    int found = 0;
    for (const std::uint64_t word : words) found += int{word != 0} + int{(word & (word - 1)) != 0};
    return found >= 2;
  }
  template <typename Visit>
  void for_each(const Visit& visit) const {
    for (Index i = 0; i < kWords; ++i) {
      for (std::uint64_t rest = words[i]; rest != 0; rest &= rest - 1)
        visit(64 * i + static_cast<Index>(std::countr_zero(rest)));
    }
  }

  struct Hash {
    using is_avalanching = void;
    std::size_t operator()(const LeafBits& bits) const {
      std::uint64_t sum = 0;
      for (const std::uint64_t word : bits.words) sum = sum * 0x9e3779b97f4a7c15 + word;
      return mix_bits(sum);
    }
  };
};

/// Cuts splits down to some leaves. Of the two sides that are left, the lesser names the split.
struct CutSplit {
  CutSplit(const LeafBits& side, const LeafBits& leaves) : name(side & leaves) {
    const LeafBits other = name ^ leaves;
    is_trivial = !name.has_two() || !other.has_two();
    is_turned = other.words < name.words;
    if (is_turned) name = other;
  }

  LeafBits name;
  bool is_trivial = false;
  /// Whether `name` is what is left of the other side.
  bool is_turned = false;
};

struct PartialTree {
  LeafBits leaves;
  /// The names of its splits, in increasing order.
  std::vector<LeafBits> splits;
};

PartialTree partial_tree(const Tree& tree, std::span<const Index> leaf_of, Index root_leaf) {
  const std::span<const Node> nodes = tree.nodes();
  std::vector<LeafBits> below(nodes.size());
  for (Index i = 0; i < tree.root(); ++i) {
    if (nodes[i].is_leaf() && leaf_of[nodes[i].taxon] != kNone)
      below[i].add(leaf_of[nodes[i].taxon]);
    below[nodes[i].parent] = below[nodes[i].parent] | below[i];
  }
  PartialTree result{below.back(), {}};
  if (root_leaf != kNone) result.leaves.add(root_leaf);
  for (Index i = 0; i < tree.root(); ++i) {
    if (nodes[i].is_leaf()) continue;
    const CutSplit cut(below[i], result.leaves);
    if (!cut.is_trivial) result.splits.push_back(cut.name);
  }
  std::ranges::sort(result.splits);
  const auto repeats = std::ranges::unique(result.splits);
  result.splits.erase(repeats.begin(), repeats.end());
  return result;
}

/// The trees that resolve most, after any that are so heavy that they could be a camp alone. Ties
/// are broken by the splits, so that the order of the trees does not matter.
std::vector<Index> choose_donors(std::span<const PartialTree> trees,
                                 std::span<const double> counts) {
  std::vector<std::pair<double, std::uint64_t>> merits;
  for (std::size_t tree = 0; tree < trees.size(); ++tree) {
    std::uint64_t lot = 0;
    for (const LeafBits& split : trees[tree].splits) lot += LeafBits::Hash()(split);
    merits.emplace_back(counts[tree] * static_cast<double>(trees[tree].splits.size()), lot);
  }
  std::vector<Index> order = all_indices(trees.size());
  std::ranges::sort(order, std::greater(), [&](Index tree) { return merits[tree]; });
  const auto copies = std::ranges::unique(order, {}, [&](Index tree) { return merits[tree]; });
  order.erase(copies.begin(), copies.end());
  if (order.size() <= kMostDonors) return order;
  // One camp may lack more taxa than another, so half the donors come from all ranks.
  constexpr std::size_t kHalf = kMostDonors / 2;
  for (std::size_t i = 0; i < kHalf; ++i)
    order[kHalf + i] = order[kHalf + i * (order.size() - kHalf) / kHalf];
  order.resize(kMostDonors);
  return order;
}

/// Adds to `votes`, which has a row of leaves for each of the donor's splits, +1 where the other
/// tree has the split with the leaf on its named side and -1 where on the other.
void vote_on_sides(const PartialTree& donor, const PartialTree& other, std::size_t leaves,
                   std::span<int> votes) {
  const LeafBits shared = donor.leaves & other.leaves;
  const LeafBits lacking = other.leaves ^ shared;
  if (lacking == LeafBits()) return;
  // Several splits may be cut down to one. A leaf that they put on both sides gets no vote.
  boost::unordered_flat_map<LeafBits, std::array<LeafBits, 2>, LeafBits::Hash> sides_of;
  sides_of.reserve(other.splits.size());
  for (const LeafBits& split : other.splits) {
    const CutSplit cut(split, shared);
    if (cut.is_trivial) continue;
    std::array<LeafBits, 2>& sides = sides_of[cut.name];
    const LeafBits inside = (cut.is_turned ? split ^ other.leaves : split) & lacking;
    sides = {sides[0] | inside, sides[1] | (inside ^ lacking)};
  }
  for (std::size_t i = 0; i < donor.splits.size(); ++i) {
    const CutSplit cut(donor.splits[i], shared);
    const auto found = sides_of.find(cut.name);
    if (found == sides_of.end()) continue;
    const int vote = cut.is_turned ? -1 : 1;
    found->second[0].for_each([&](Index leaf) { votes[i * leaves + leaf] += vote; });
    found->second[1].for_each([&](Index leaf) { votes[i * leaves + leaf] -= vote; });
  }
}

/// The donor's splits on `all` the leaves. A leaf with no majority goes to the larger side.
std::vector<LeafBits> extended_splits(const PartialTree& donor, std::span<const PartialTree> trees,
                                      std::span<const Index> donors, const LeafBits& all,
                                      std::size_t leaves) {
  std::vector<int> votes(donor.splits.size() * leaves);
  for (const Index other : donors) vote_on_sides(donor, trees[other], leaves, votes);
  std::vector<LeafBits> extended;
  for (std::size_t i = 0; i < donor.splits.size(); ++i) {
    LeafBits side = donor.splits[i];
    int excess = 0;
    donor.leaves.for_each([&](Index leaf) { excess += side.has(leaf) ? 1 : -1; });
    (all ^ donor.leaves).for_each([&](Index leaf) {
      const int vote = votes[i * leaves + leaf];
      if (vote > 0 || (vote == 0 && excess > 0)) side.add(leaf);
    });
    extended.push_back(CutSplit(side, all).name);
  }
  return extended;
}

/// The extended splits of the donors, in increasing order.
std::vector<LeafBits> candidate_splits(std::span<const PartialTree> trees,
                                       std::span<const double> counts, std::size_t leaves,
                                       const Context& context) {
  LeafBits all;
  for (Index leaf = 0; leaf < leaves; ++leaf) all.add(leaf);
  const std::vector<Index> donors = choose_donors(trees, counts);
  std::vector<std::vector<LeafBits>> extended(donors.size());
  parallel_for(context, donors.size(), [&](std::size_t i) {
    extended[i] = extended_splits(trees[donors[i]], trees, donors, all, leaves);
  });
  std::vector<LeafBits> candidates;
  for (const auto& own : extended) candidates.insert(candidates.end(), own.begin(), own.end());
  std::ranges::sort(candidates);
  const auto repeats = std::ranges::unique(candidates);
  candidates.erase(repeats.begin(), repeats.end());
  return candidates;
}

/// Keeps the splits whose trees' counts sum to `least`, the commonest first.
std::vector<LeafBits> common_splits(const std::vector<LeafBits>& splits,
                                    std::span<const PartialTree> trees,
                                    std::span<const double> counts, double least,
                                    const Context& context) {
  constexpr std::size_t kSplitsPerTask = 1024;
  std::vector<double> totals(splits.size());
  parallel_blocks(context, splits.size(), kSplitsPerTask, [&](std::size_t begin, std::size_t end) {
    boost::unordered_flat_set<LeafBits, LeafBits::Hash> own;
    for (std::size_t tree = 0; tree < trees.size(); ++tree) {
      own.clear();
      own.insert(trees[tree].splits.begin(), trees[tree].splits.end());
      for (std::size_t i = begin; i < end; ++i) {
        if (own.contains(CutSplit(splits[i], trees[tree].leaves).name)) totals[i] += counts[tree];
      }
    }
  });
  std::vector<Index> order = all_indices(splits.size());
  std::erase_if(order, [&](Index i) { return totals[i] < least; });
  std::ranges::stable_sort(order, std::greater(), [&](Index i) { return totals[i]; });
  return pick(splits, order);
}

/// Several splits may be cut down to one on a tree's taxa. The tree speaks only to the first, or
/// else one uncertain node beside a missing clade would pass for many splits that go together.
void record_trees(TreeSplits& table, std::span<const LeafBits> splits,
                  std::span<const PartialTree> trees, const Context& context) {
  enum class Answer : std::uint8_t { kLacks, kHas, kGiven };
  boost::unordered_flat_map<LeafBits, Answer, LeafBits::Hash> answers;
  for (const PartialTree& tree : trees) {
    context.stop_if_asked();
    answers.clear();
    for (const LeafBits& split : tree.splits) answers.emplace(split, Answer::kHas);
    for (Index split = 0; split < splits.size(); ++split) {
      const CutSplit cut(splits[split], tree.leaves);
      const Answer answer =
          cut.is_trivial ? Answer::kGiven : std::exchange(answers[cut.name], Answer::kGiven);
      if (answer == Answer::kHas) table.held.add(split);
      if (answer == Answer::kGiven) table.unknown.add(split);
    }
    table.held.end_list();
    table.unknown.end_list();
  }
}

}  // namespace

void add_partial_splits(TreeSplits& table, const TreeSet& trees, std::span<const double> counts,
                        double least, const Context& context) {
  constexpr std::size_t kTreesPerTask = 64;
  std::vector<Index> leaf_of(trees.taxa().size(), kNone);
  for (Index leaf = 0; leaf < table.taxa.size(); ++leaf) leaf_of[table.taxa[leaf]] = leaf;
  const Index root_leaf = table.rooted ? static_cast<Index>(table.taxa.size()) : kNone;
  std::vector<PartialTree> partial(trees.size());
  parallel_blocks(context, trees.size(), kTreesPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      partial[i] = partial_tree(trees[i], leaf_of, root_leaf);
  });
  const std::vector<LeafBits> splits =
      common_splits(candidate_splits(partial, counts, table.leaf_count(), context), partial, counts,
                    least, context);
  for (const LeafBits& split : splits) {
    const std::size_t begin = table.sides.size();
    split.for_each([&](Index leaf) { table.sides.push_back(leaf); });
    table.splits.push_back({begin, table.sides.size()});
  }
  record_trees(table, splits, partial, context);
}

}  // namespace treeatlas::camp_search
