#pragma once

// The one engine behind the metrics that give each pair of leaves a value, and take the Euclidean
// distance between those vectors. A metric supplies `Values<T>`, for T int16 or double:
//
//   Values(const MetricOptions&);
//   void assign(const Clades&);
//   void write_row(Index leaf, T* out);   its value with each leaf numbered below it
//
// Normalising divides by the square root of the number of pairs. The ranked metrics use it too,
// with a tree's events for its leaves, and may ask for the sum of absolute differences.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "metrics/metrics.hpp"
#include "metrics/shared_taxa.hpp"
#include "numeric/differences.hpp"
#include "numeric/simd.hpp"

namespace treeatlas {

/// The rows of some consecutive leaves. Vectors are made and compared a piece at a time, so that
/// memory is linear in the leaves.
struct LeafPiece {
  Index begin;
  Index end;
  /// Where it starts in the whole vector, and its padded length.
  std::size_t offset;
  std::size_t length;
};

/// `lanes` is what each piece is padded to a multiple of.
void cut_into_pieces(Index leaves, std::size_t lanes, std::vector<LeafPiece>& pieces);

template <typename Values, typename T>
class LeafPairMetric {
 public:
  LeafPairMetric(const MetricOptions& options, std::size_t largest)
      : normalize_(options.normalize),
        l1_(options.l1),
        largest_(largest),
        values_(2, Values(options)) {}

  const Values& blank_values() const { return values_.front(); }

  static void write(Values& values, const LeafPiece& piece, T* out) {
    T* const end = out + piece.length;
    for (Index leaf = piece.begin; leaf < piece.end; out += leaf++) values.write_row(leaf, out);
    std::fill(out, end, T{0});
  }

  void add(const VectorPairs<T>& pairs, std::span<double> sums) const {
    if constexpr (std::is_integral_v<T>) {
      add_squared_differences(pairs, largest_, sums);
    } else {
      l1_ ? add_absolute_differences(pairs, sums) : add_squared_differences(pairs, sums);
    }
  }

  double finish(double sum, Index leaves) const {
    if (normalize_ && sum > 0) sum /= leaves * (leaves - 1.0) / 2;
    return l1_ ? sum : std::sqrt(sum);
  }

  template <typename Item>
  double operator()(const Item& a, const Item& b) {
    values_[0].assign(a);
    values_[1].assign(b);
    cut_into_pieces(a.leaf_count(), kLanes<T>, pieces_);
    double sum = 0;
    for (const LeafPiece& piece : pieces_) {
      T* const first = room_for(scratch_, 2 * piece.length);
      T* const second = first + piece.length;
      write(values_[0], piece, first);
      write(values_[1], piece, second);
      add({{&first, 1}, {&second, 1}, piece.length}, {&sum, 1});
    }
    return finish(sum, a.leaf_count());
  }

 private:
  bool normalize_;
  bool l1_;
  std::size_t largest_;
  std::vector<Values> values_;
  std::vector<LeafPiece> pieces_;
  AlignedVector<T> scratch_;
};

template <typename Values, typename T, typename Item = Clades>
class LeafPairDistance final : public Distances {
 public:
  using Pair = LeafPairMetric<Values, T>;

  LeafPairDistance(std::vector<Item> trees, Pair pair, const Context& context)
      : trees_(std::move(trees)), pair_(std::move(pair)), leaves_(trees_.front().leaf_count()) {
    cut_into_pieces(leaves_, kLanes<T>, pieces_);
    const std::size_t length = pieces_.back().offset + pieces_.back().length;
    const std::size_t bytes = size() * length * sizeof(T);
    is_large_ = bytes > kMostStoredBytes;
    if (is_large_ || static_cast<double>(4 * bytes) > context.memory_budget()) return;
    stored_.resize(size() * length);
    parallel_for(context, size(), [&](std::size_t tree) {
      Values values = pair_.blank_values();
      values.assign(trees_[tree]);
      for (const LeafPiece& piece : pieces_)
        Pair::write(values, piece, &stored_[start(piece, tree)]);
    });
  }

  std::size_t size() const override { return trees_.size(); }
  std::size_t tile_side() const override {
    return is_large_ ? std::clamp<std::size_t>((1U << 19U) / leaves_, 16, 512) : 128;
  }

  void fill(const Tile& tile) const override {
    std::vector<Index> trees(tile.rows.begin(), tile.rows.end());
    if (!tile.upper_only) trees.insert(trees.end(), tile.cols.begin(), tile.cols.end());
    std::vector<Values> values(stored_.empty() ? trees.size() : 0, pair_.blank_values());
    for (std::size_t i = 0; i < values.size(); ++i) values[i].assign(trees_[trees[i]]);

    std::ranges::fill(tile.out, 0);
    AlignedVector<T> scratch;
    std::vector<const T*> vectors(trees.size());
    for (const LeafPiece& piece : pieces_) {
      T* const made = room_for(scratch, values.size() * piece.length);
      for (std::size_t i = 0; i < trees.size(); ++i) {
        if (stored_.empty()) Pair::write(values[i], piece, made + i * piece.length);
        vectors[i] = stored_.empty() ? made + i * piece.length : &stored_[start(piece, trees[i])];
      }
      pair_.add({std::span(vectors).first(tile.rows.size()),
                 std::span(vectors).last(tile.cols.size()), piece.length, tile.upper_only},
                tile.out);
    }
    for (double& value : tile.out) value = pair_.finish(value, leaves_);
  }

 private:
  /// Above this, each tile makes the vectors that it needs.
  static constexpr std::size_t kMostStoredBytes = std::size_t{256} << 20U;

  /// The trees' copies of one piece lie together.
  std::size_t start(const LeafPiece& piece, std::size_t tree) const {
    return piece.offset * size() + tree * piece.length;
  }

  std::vector<Item> trees_;
  Pair pair_;
  Index leaves_;
  std::vector<LeafPiece> pieces_;
  /// Tiles follow this and not the budget, so that a run can be resumed under another.
  bool is_large_ = false;
  AlignedVector<T> stored_;
};

/// Counts up to `largest` are compared as narrow integers, four times as many at once.
template <template <typename> class Values>
std::unique_ptr<Distances> prepare_leaf_pairs(const TreeSet& trees, const MetricOptions& options,
                                              std::size_t largest, const Context& context) {
  const bool with_lengths = options.lengths || options.lambda > 0;
  const auto prepare = [&]<typename T>(T) {
    return prepare_either<LeafPairDistance<Values<T>, T>>(
        trees, {options.rooted, with_lengths}, LeafPairMetric<Values<T>, T>(options, largest),
        context);
  };
  return with_lengths || largest > kLargestCountDifference ? prepare(0.0)
                                                           : prepare(std::int16_t{0});
}

/// A bound on the number of edges in any path of the trees, the root's own included.
std::size_t longest_path(const TreeSet& trees);

}  // namespace treeatlas
