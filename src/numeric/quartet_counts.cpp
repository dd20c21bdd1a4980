#include "numeric/quartet_counts.hpp"

#include <algorithm>
#include <cstdint>

#include "numeric/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "quartet_counts.cpp"
#include <hwy/foreach_target.h>  // must come first
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace treeatlas::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Doubles = hn::CappedTag<double, kLanes<double>>;
using Vector = hn::Vec<Doubles>;
constexpr std::size_t kNodes = NodeBlock::kNodes;

void add_lanes(const double* from, double* to, std::size_t count) {
  const Doubles d;
  for (std::size_t i = 0; i < count; i += hn::Lanes(d))
    hn::Store(hn::Add(hn::Load(d, to + i), hn::Load(d, from + i)), d, to + i);
}

/// How many of each set's tips lie in each direction from the nodes of one block. A set's row has
/// `kNodes` values for the whole genes, then as many for each entry of `NodeBlock::below`.
class TipTable {
 public:
  TipTable(std::span<const GeneTip> tips, const NestedSets& sets)
      : tips_(tips), sets_(&sets), in_gene_(sets.parents.size()), is_below_(in_gene_.size()) {}

  void fill(const NodeBlock& block) {
    clear(kNodes * (1 + block.below.size()));
    for (std::size_t first = 0, end = 0; first < kNodes; first = end) {
      while (end < kNodes && block.genes[end] == block.genes[first]) ++end;
      count_gene(block.genes[first]);
      set_totals(first, end);
    }
    for (std::size_t direction = 0; direction < block.below.size(); ++direction) {
      for (std::size_t lane = 0; lane < kNodes; ++lane)
        add_tips(block.below[direction][lane], kNodes * (direction + 1) + lane);
    }
    for (Index set = 1; set < last(); ++set) {
      if (is_below_[set] == 0) continue;
      const Index parent = sets_->parents[set];
      is_below_[parent] = 1;
      add_lanes(&values_[set * width_ + kNodes], &values_[parent * width_ + kNodes],
                width_ - kNodes);
    }
  }

  /// Makes a table in which a taxon counts for the square of its tips in each direction, with the
  /// direction upwards in the place of `below`'s first entry.
  void find_squares() {
    squares_.assign(values_.size(), 0);
    for (const Index set : sets_->of_taxon) {
      for (std::size_t i = kNodes; i < width_; ++i) {
        const double tips = i < 2 * kNodes ? row(set)[i - kNodes] - row(set)[i] : row(set)[i];
        squares_[set * width_ + i] = tips * tips;
      }
    }
    for (Index set = 1; set < last(); ++set)
      add_lanes(&squares_[set * width_], &squares_[sets_->parents[set] * width_], width_);
  }

  std::size_t width() const { return width_; }
  Index last() const { return static_cast<Index>(in_gene_.size() - 1); }
  const double* row(Index set) const { return values_.data() + set * width_; }
  const double* squares(Index set) const { return squares_.data() + set * width_; }
  /// A quartet is counted where the paths from a, b and c meet, so two of them are below that node.
  bool may_have(const QuartetGroups& groups) const {
    return is_below_[groups.a] + is_below_[groups.b] + is_below_[groups.outer] >= 2;
  }

 private:
  void clear(std::size_t width) {
    if (width != width_) {
      width_ = width;
      values_.assign(in_gene_.size() * width, 0);
    }
    for (std::size_t set = 0; set < is_below_.size(); ++set) {
      if (std::exchange(is_below_[set], 0) != 0)
        std::fill_n(&values_[set * width_ + kNodes], width_ - kNodes, 0.0);
    }
  }

  void count_gene(TipRange gene) {
    if (gene == std::exchange(gene_, gene)) return;
    std::ranges::fill(in_gene_, 0);
    for (Index i = gene.begin; i < gene.end; ++i)
      in_gene_[sets_->of_taxon[tips_[i].taxon]] += tips_[i].share;
    for (Index set = 1; set < last(); ++set) in_gene_[sets_->parents[set]] += in_gene_[set];
  }

  void set_totals(std::size_t first, std::size_t end) {
    const Doubles d;
    for (std::size_t lane = first - first % hn::Lanes(d); lane < end; lane += hn::Lanes(d)) {
      const auto is_own =
          hn::Ge(hn::Iota(d, static_cast<double>(lane)), hn::Set(d, static_cast<double>(first)));
      double* at = values_.data() + lane;
      for (const double tips : in_gene_) {
        hn::Store(hn::IfThenElse(is_own, hn::Set(d, tips), hn::Load(d, at)), d, at);
        at += width_;
      }
    }
  }

  void add_tips(TipRange range, std::size_t column) {
    const Index* const set_of = sets_->of_taxon.data();
    double* const values = values_.data() + column;
    const std::size_t width = width_;
    for (const GeneTip& tip : tips_.subspan(range.begin, range.end - range.begin)) {
      values[set_of[tip.taxon] * width] += tip.share;
      is_below_[set_of[tip.taxon]] = 1;
    }
  }

  std::span<const GeneTip> tips_;
  const NestedSets* sets_;
  std::size_t width_ = 0;
  AlignedVector<double> values_;
  AlignedVector<double> squares_;
  /// The last gene that was counted, and its tips in each set.
  TipRange gene_;
  std::vector<double> in_gene_;
  /// For each set, 1 if it has a tip below some node of the block.
  std::vector<std::uint16_t> is_below_;
};

/// One direction's terms for the quartets xw|yz, where `pairs` is the number of pairs xw in it.
HWY_INLINE void add_direction(Vector pairs, Vector y, Vector z, Vector all_y, Vector all_z,
                              Vector& sum, Vector& all_pairs, Vector& together) {
  const Vector both = hn::Mul(y, z);
  sum = hn::MulAdd(pairs, hn::MulAdd(hn::Sub(all_y, y), hn::Sub(all_z, z), both), sum);
  all_pairs = hn::Add(all_pairs, pairs);
  together = hn::Add(together, both);
}

/// Adds the quartets at one vector of nodes, from this `lane` on, to three sums.
template <FourthTaxon kFourth>
HWY_INLINE void add_nodes(const TipTable& table, const QuartetGroups& groups, std::size_t lane,
                          Vector weights, Vector& with_a, Vector& with_b, Vector& with_c) {
  const Doubles d;
  const auto tips = [&](Index set, std::size_t i)
                        HWY_ATTR { return hn::Load(d, table.row(set) + i); };
  const auto squares = [&](Index set, std::size_t i)
                           HWY_ATTR { return hn::Load(d, table.squares(set) + i); };
  const Vector all_a = tips(groups.a, lane);
  const Vector all_b = tips(groups.b, lane);
  const Vector all_c = hn::Sub(tips(groups.outer, lane), tips(groups.inner, lane));
  Vector sum_a = hn::Zero(d), sum_b = sum_a, sum_c = sum_a;
  Vector pairs_a = sum_a, pairs_b = sum_a, pairs_c = sum_a;
  Vector bc = sum_a, ac = sum_a, ab = sum_a;
  const auto add = [&](Vector a, Vector b, Vector c, Vector all, std::size_t i) HWY_ATTR {
    const auto pairs = [&](Vector own, Index set, Index less) HWY_ATTR {
      if constexpr (kFourth == FourthTaxon::kFromTheRest) {
        return hn::Mul(own, hn::Sub(hn::Sub(all, c), hn::Add(a, b)));
      } else {
        return hn::Mul(hn::Set(d, 0.5),
                       hn::MulAdd(own, own, hn::Sub(squares(less, i), squares(set, i))));
      }
    };
    add_direction(pairs(a, groups.a, 0), b, c, all_b, all_c, sum_a, pairs_a, bc);
    add_direction(pairs(b, groups.b, 0), a, c, all_a, all_c, sum_b, pairs_b, ac);
    add_direction(pairs(c, groups.outer, groups.inner), a, b, all_a, all_b, sum_c, pairs_c, ab);
  };
  std::size_t i = lane + kNodes;
  add(hn::Sub(all_a, tips(groups.a, i)), hn::Sub(all_b, tips(groups.b, i)),
      hn::Sub(all_c, hn::Sub(tips(groups.outer, i), tips(groups.inner, i))),
      hn::Sub(tips(table.last(), lane), tips(table.last(), i)), i);
  for (i += kNodes; i < table.width(); i += kNodes) {
    add(tips(groups.a, i), tips(groups.b, i), hn::Sub(tips(groups.outer, i), tips(groups.inner, i)),
        tips(table.last(), i), i);
  }
  with_a = hn::MulAdd(weights, hn::NegMulAdd(pairs_a, bc, sum_a), with_a);
  with_b = hn::MulAdd(weights, hn::NegMulAdd(pairs_b, ac, sum_b), with_b);
  with_c = hn::MulAdd(weights, hn::NegMulAdd(pairs_c, ab, sum_c), with_c);
}

template <FourthTaxon kFourth>
void add_block(const TipTable& table, const NodeBlock& block, std::span<const QuartetGroups> groups,
               std::span<const Index> chosen, std::span<QuartetCounts> counts) {
  const Doubles d;
  for (const Index i : chosen) {
    Vector with_a = hn::Zero(d), with_b = with_a, with_c = with_a;
    for (std::size_t lane = 0; lane < kNodes; lane += hn::Lanes(d)) {
      add_nodes<kFourth>(table, groups[i], lane, hn::LoadU(d, block.weights.data() + lane), with_a,
                         with_b, with_c);
    }
    counts[i][0] += hn::GetLane(hn::SumOfLanes(d, with_a));
    counts[i][1] += hn::GetLane(hn::SumOfLanes(d, with_b));
    counts[i][2] += hn::GetLane(hn::SumOfLanes(d, with_c));
  }
}

}  // namespace

void add_quartet_counts(std::span<const GeneTip> tips, std::span<const NodeBlock> blocks,
                        const NestedSets& sets, std::span<const QuartetGroups> groups,
                        FourthTaxon fourth, std::span<QuartetCounts> counts) {
  TipTable table(tips, sets);
  std::vector<Index> places(groups.size());
  for (const NodeBlock& block : blocks) {
    table.fill(block);
    std::size_t count = 0;
    for (Index i = 0; i < groups.size(); ++i) {
      places[count] = i;
      count += table.may_have(groups[i]) ? 1 : 0;
    }
    const std::span<const Index> chosen(places.data(), count);
    if (fourth == FourthTaxon::kFromTheRest) {
      add_block<FourthTaxon::kFromTheRest>(table, block, groups, chosen, counts);
    } else {
      table.find_squares();
      add_block<FourthTaxon::kFromSameGroup>(table, block, groups, chosen, counts);
    }
  }
}

}  // namespace treeatlas::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace treeatlas {

HWY_EXPORT(add_quartet_counts);

void add_quartet_counts(std::span<const GeneTip> tips, std::span<const NodeBlock> blocks,
                        const NestedSets& sets, std::span<const QuartetGroups> groups,
                        FourthTaxon fourth, std::span<QuartetCounts> counts) {
  HWY_DYNAMIC_DISPATCH(add_quartet_counts)(tips, blocks, sets, groups, fourth, counts);
}

}  // namespace treeatlas
#endif
