// Each SIMD lane holds one column node v, and one pass climbs all the row nodes u. For a set S of
// leaves, let W(S) be the sum of the squared overlaps of S with the parts of a column partition.
// Then 2 P + n is the sum of W over the parts of the row partition.

#include "numeric/quartets.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "quartets.cpp"
#include <hwy/foreach_target.h>  // must come first
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace treeatlas::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Count = QuartetCounter::Count;
using Tag = hn::CappedTag<Count, kLanes<Count>>;
using Vector = hn::Vec<Tag>;

HWY_INLINE Vector square(Vector v) { return hn::Mul(v, v); }

class Sweep {
  static constexpr std::size_t kWidth = kLanes<Count>;

  /// What each row node holds: its overlaps with the two children of v in hand, and its W with
  /// the partition at v and with that at v's edge.
  enum Field : std::uint8_t { kLeft, kRight, kAtNode, kAtEdge, kFields };
  /// The same from v's other children: the overlap, and their share of W inside and outside u.
  enum Carried : std::uint8_t { kOverlap, kInside, kOutside };

  struct alignas(kVectorBytes) Sizes {
    std::array<Count, kWidth> left{}, right{}, down{}, has_edge{};
  };

 public:
  Sweep(const Hierarchy& rows, const Hierarchy& cols, QuartetCounter::Buffers& buffers)
      : rows_(&rows),
        cols_(&cols),
        buffers_(&buffers),
        leaves_(rows.leaf_count),
        node_count_(leaves_ + rows.clade_count()),
        nodes_(room_for(buffers.nodes, node_count_ * kFields * kWidth)),
        terms_(room_for(buffers.terms, rows.clade_count() * kWidth)) {}

  void run(std::span<std::uint64_t> shared) {
    // Nodes of like degree share a block, so that few blocks pay for polytomies.
    std::vector<Index>& order = buffers_->order;
    order.resize(cols_->clade_count());
    std::iota(order.begin(), order.end(), 0);
    const auto degree = [&](Index clade) { return cols_->children_of(clade).size(); };
    const auto binary = std::ranges::partition(order, [&](Index v) { return degree(v) > 2; });
    std::ranges::sort(order.begin(), binary.begin(), std::greater(), degree);

    const std::size_t stride = padded<Count>(order.size());
    Count* const totals = room_for(buffers_->totals, rows_->tree_count() * stride);
    for (std::size_t leaf = 0; leaf < leaves_; ++leaf) {
      std::fill_n(field(nodes_, leaf, kAtNode), 2 * kWidth, 1);
    }
    for (std::size_t first = 0; first < order.size(); first += kWidth) {
      climb_block(std::span(order).subspan(first, std::min(kWidth, order.size() - first)));
      add_up_rows(totals + first, stride);
    }
    add_up_columns(totals, stride, shared);
  }

 private:
  HWY_INLINE static Count* field(Count* table, std::size_t node, std::size_t which) {
    return table + (node * kFields + which) * kWidth;
  }

  /// Puts a column node's leaves into one lane of a field, and returns their number.
  Count mark(Index node, std::size_t which, std::size_t lane) {
    const std::span<const Index> leaves =
        node < leaves_ ? std::span<const Index>(&node, 1) : cols_->leaves[node - leaves_];
    for (const Index leaf : leaves) field(nodes_, leaf, which)[lane] = 1;
    return static_cast<Count>(leaves.size());
  }

  HWY_INLINE void clear_marks() {
    for (std::size_t leaf = 0; leaf < leaves_; ++leaf) {
      for (std::size_t j = 0; j < 2 * kWidth; j += hn::Lanes(Tag())) {
        hn::Store(hn::Zero(Tag()), Tag(), field(nodes_, leaf, kLeft) + j);
      }
    }
  }

  void climb_block(std::span<const Index> block) {
    const bool has_polytomy = cols_->children_of(block.front()).size() > 2;
    if (has_polytomy) carry_other_children(block);
    Sizes sizes;
    clear_marks();
    for (std::size_t lane = 0; lane < block.size(); ++lane) {
      const std::span<const Index> children = cols_->children_of(block[lane]);
      sizes.left[lane] = mark(children[0], kLeft, lane);
      sizes.right[lane] = mark(children[1], kRight, lane);
      sizes.down[lane] = static_cast<Count>(cols_->leaves[block[lane]].size());
      sizes.has_edge[lane] = sizes.down[lane] + 1 < leaves_ ? ~Count{0} : 0;
    }
    for (std::size_t j = 0; j < kWidth; j += hn::Lanes(Tag())) {
      has_polytomy ? climb<true>(sizes, j) : climb<false>(sizes, j);
    }
  }

  /// Children past the second: all the leaves among them in one pass, then a pass for each clade.
  void carry_other_children(std::span<const Index> block) {
    carried_ = room_for(buffers_->carried, node_count_ * kFields * kWidth);
    std::fill_n(carried_, node_count_ * kFields * kWidth, 0);
    std::array<std::span<const Index>, kWidth> others{};
    Sizes sizes;
    clear_marks();
    for (std::size_t lane = 0; lane < block.size(); ++lane) {
      others[lane] = cols_->children_of(block[lane]).subspan(2);
      for (const Index child : others[lane]) {
        if (child < leaves_) sizes.left[lane] += mark(child, kLeft, lane);
      }
    }
    carry<false>(sizes);
    while (true) {
      sizes = {};
      clear_marks();
      for (std::size_t lane = 0; lane < block.size(); ++lane) {
        for (auto& rest = others[lane]; !rest.empty() && sizes.left[lane] == 0;
             rest = rest.subspan(1)) {
          if (rest.front() >= leaves_) sizes.left[lane] = mark(rest.front(), kLeft, lane);
        }
      }
      if (sizes.left == sizes.right) return;
      carry<true>(sizes);
    }
  }

  /// Adds the leaves marked in `kLeft` as one part, or else as a part each.
  template <bool kOnePart>
  void carry(const Sizes& sizes) {
    const Tag d;
    for (std::size_t j = 0; j < kWidth; j += hn::Lanes(d)) {
      const Vector size = hn::Load(d, sizes.left.data() + j);
      for (std::size_t clade = 0; clade < rows_->clade_count(); ++clade) {
        const std::size_t node = leaves_ + clade;
        Vector overlap = hn::Zero(d);
        for (const Index child : rows_->children_of(clade)) {
          overlap = hn::Add(overlap, hn::Load(d, field(nodes_, child, kLeft) + j));
        }
        hn::Store(overlap, d, field(nodes_, node, kLeft) + j);
        const auto add = [&](Carried which, Vector value) HWY_ATTR {
          Count* const sum = field(carried_, node, which) + j;
          hn::Store(hn::Add(hn::Load(d, sum), value), d, sum);
        };
        const Vector outside = hn::Sub(size, overlap);
        add(kOverlap, overlap);
        add(kInside, kOnePart ? square(overlap) : overlap);
        add(kOutside, kOnePart ? square(outside) : outside);
      }
    }
  }

  /// Finds the term of each row node with the column nodes in lanes `j` onwards.
  template <bool kCarried>
  void climb(const Sizes& sizes, std::size_t j) {
    const Tag d;
    Count* const nodes = nodes_ + j;
    const Vector n = hn::Set(d, leaves_);
    const Vector left_size = hn::Load(d, sizes.left.data() + j);
    const Vector right_size = hn::Load(d, sizes.right.data() + j);
    const Vector down_size = hn::Load(d, sizes.down.data() + j);
    const Vector up_size = hn::Sub(n, down_size);
    const Vector has_edge = hn::Load(d, sizes.has_edge.data() + j);
    // P^2 at v's edge less P^2 at v, for one row partition.
    const auto term = [&](Vector at_edge, Vector at_node) HWY_ATTR {
      return hn::Sub(hn::And(has_edge, square(hn::ShiftRight<1>(at_edge))),
                     square(hn::ShiftRight<1>(at_node)));
    };
    const Index leaves = leaves_;
    const Index* child = rows_->children.data();
    const Index* const first_child = child;
    const std::span<const Index> child_starts = rows_->child_starts;
    const std::span<const std::span<const Index>> clades = rows_->leaves;
    Count* const terms = terms_ + j;
    for (std::size_t clade = 0; clade < clades.size(); ++clade) {
      const auto pair = [&](Field which) HWY_ATTR {
        return hn::Add(hn::Load(d, field(nodes, child[0], which)),
                       hn::Load(d, field(nodes, child[1], which)));
      };
      Vector left = pair(kLeft);
      Vector right = pair(kRight);
      Vector parts_at_node = pair(kAtNode);
      Vector parts_at_edge = pair(kAtEdge);
      for (child += 2; child != first_child + child_starts[clade + 1]; ++child) {
        left = hn::Add(left, hn::Load(d, field(nodes, *child, kLeft)));
        right = hn::Add(right, hn::Load(d, field(nodes, *child, kRight)));
        parts_at_node = hn::Add(parts_at_node, hn::Load(d, field(nodes, *child, kAtNode)));
        parts_at_edge = hn::Add(parts_at_edge, hn::Load(d, field(nodes, *child, kAtEdge)));
      }
      const std::size_t node = leaves + clade;
      const auto with_carried = [&](Carried which, Vector value) HWY_ATTR {
        return kCarried ? hn::Add(value, hn::Load(d, field(carried_, node, which) + j)) : value;
      };
      const auto size = static_cast<Count>(clades[clade].size());
      const Vector down = with_carried(kOverlap, hn::Add(left, right));
      const Vector up = hn::Sub(hn::Set(d, size), down);
      const Vector up_inside = square(up);
      const Vector up_outside = hn::Sub(square(hn::Sub(up_size, up)), n);
      const Vector inside_at_edge = hn::Add(square(down), up_inside);
      const Vector inside_at_node =
          with_carried(kInside, hn::Add(hn::Add(square(left), square(right)), up_inside));
      const Vector outside_at_edge = hn::Add(square(hn::Sub(down_size, down)), up_outside);
      const Vector outside_at_node = with_carried(
          kOutside,
          hn::Add(hn::Add(square(hn::Sub(left_size, left)), square(hn::Sub(right_size, right))),
                  up_outside));
      hn::Store(left, d, field(nodes, node, kLeft));
      hn::Store(right, d, field(nodes, node, kRight));
      hn::Store(inside_at_node, d, field(nodes, node, kAtNode));
      hn::Store(inside_at_edge, d, field(nodes, node, kAtEdge));
      const Vector edge_term = size + 1 == leaves ? hn::Zero(d)
                                                  : term(hn::Add(inside_at_edge, outside_at_edge),
                                                         hn::Add(inside_at_node, outside_at_node));
      const Vector node_term =
          term(hn::Add(parts_at_edge, outside_at_edge), hn::Add(parts_at_node, outside_at_node));
      hn::Store(hn::Sub(edge_term, node_term), d, terms + clade * kWidth);
    }
  }

  HWY_INLINE void add_up_rows(Count* totals, std::size_t stride) const {
    const Tag d;
    for (std::size_t tree = 0; tree < rows_->tree_count(); ++tree) {
      for (std::size_t j = 0; j < kWidth; j += hn::Lanes(d)) {
        Vector sum = hn::Zero(d);
        for (const Index clade : rows_->clades_of(tree)) {
          sum = hn::Add(sum, hn::Load(d, terms_ + clade * kWidth + j));
        }
        hn::Store(sum, d, totals + tree * stride + j);
      }
    }
  }

  void add_up_columns(const Count* totals, std::size_t stride, std::span<std::uint64_t> shared) {
    std::vector<Index>& lane_of = buffers_->lane_of;
    std::vector<Index>& lanes = buffers_->lanes;
    lane_of.resize(cols_->clade_count());
    for (Index lane = 0; lane < lane_of.size(); ++lane) lane_of[buffers_->order[lane]] = lane;
    lanes.resize(cols_->members.size());
    std::ranges::transform(cols_->members, lanes.begin(), [&](Index v) { return lane_of[v]; });
    for (std::size_t row = 0; row < rows_->tree_count(); ++row) {
      for (std::size_t col = 0; col < cols_->tree_count(); ++col) {
        Count twice = 0;
        for (Index i = cols_->member_starts[col]; i < cols_->member_starts[col + 1]; ++i) {
          twice += totals[row * stride + lanes[i]];
        }
        shared[row * cols_->tree_count() + col] = twice / 2;
      }
    }
  }

  const Hierarchy* rows_;
  const Hierarchy* cols_;
  QuartetCounter::Buffers* buffers_;
  Index leaves_;
  std::size_t node_count_;
  Count* nodes_;
  Count* terms_;
  Count* carried_ = nullptr;
};

}  // namespace

void sweep_quartets(const Hierarchy& rows, const Hierarchy& cols, QuartetCounter::Buffers& buffers,
                    std::span<std::uint64_t> out) {
  Sweep(rows, cols, buffers).run(out);
}

}  // namespace treeatlas::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace treeatlas {

HWY_EXPORT(sweep_quartets);

std::span<const std::uint64_t> QuartetCounter::count_shared(const Hierarchy& rows,
                                                            const Hierarchy& cols) {
  assert(rows.leaf_count == cols.leaf_count && rows.leaf_count <= kMostLeaves);
  shared_.resize(rows.tree_count() * cols.tree_count());
  HWY_DYNAMIC_DISPATCH(sweep_quartets)(rows, cols, buffers_, shared_);
  return shared_;
}

}  // namespace treeatlas
#endif
