#include "metrics/split_vector_distance.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "metrics/split_index.hpp"
#include "numeric/differences.hpp"
#include "numeric/simd.hpp"

namespace treeatlas {
namespace {

class SplitVectorPair {
 public:
  SplitVectorPair(SplitVector vector, bool normalize)
      : vector_(std::move(vector)), normalize_(normalize) {}

  const SplitVector& vector() const { return vector_; }
  bool is_l1() const { return vector_.norm == SplitVector::Norm::kL1; }
  double power(double difference) const {
    return is_l1() ? std::abs(difference) : difference * difference;
  }
  double root(double sum) const { return is_l1() ? sum : std::sqrt(sum); }

  double norm(std::span<const double> values) const {
    double sum = 0;
    for (const double value : values) sum += power(value);
    return root(sum);
  }

  double finish(double sum, double both_norms) const {
    return normalize_ && sum > 0 ? root(sum) / both_norms : root(sum);
  }

  double operator()(const Clades& a, const Clades& b) {
    vector_.values(a, first_);
    vector_.values(b, second_);
    const double both_norms = norm(first_) + norm(second_);
    const Index leaves = a.leaf_count();
    const std::span<const Index> equal = matcher_.match(a, b);
    double sum = 0;
    for (Index edge = 0; edge < second_.size(); ++edge) {
      if (edge < leaves) {
        first_[edge] -= second_[edge];
      } else if (equal[edge - leaves] != kNone) {
        first_[leaves + equal[edge - leaves]] -= second_[edge];
      } else {
        sum += power(second_[edge]);
      }
    }
    for (const double difference : first_) sum += power(difference);
    return finish(sum, both_norms);
  }

 private:
  SplitVector vector_;
  bool normalize_;
  SplitMatcher matcher_;
  std::vector<double> first_;
  std::vector<double> second_;
};

class SplitVectorDistance final : public Distances {
 public:
  SplitVectorDistance(std::vector<Clades> trees, SplitVectorPair pair, const Context& context)
      : trees_(std::move(trees)),
        pair_(std::move(pair)),
        index_(SplitTable(trees_, context), trees_.size(), kCommonShare),
        pendants_(pair_.vector().with_lengths ? trees_.front().leaf_count() : 0),
        width_(padded<double>(pendants_ + index_.common_count())),
        common_(trees_.size() * width_),
        summaries_(trees_.size()) {
    constexpr std::size_t kTreesPerTask = 64;
    parallel_blocks(context, size(), kTreesPerTask, [&](std::size_t begin, std::size_t end) {
      std::vector<double> values;
      for (std::size_t tree = begin; tree < end; ++tree) {
        pair_.vector().values(trees_[tree], values);
        store(tree, values);
      }
    });
  }

  std::size_t size() const override { return trees_.size(); }
  std::size_t tile_side() const override { return 256; }

  void fill(const Tile& tile) const override {
    // The rare splits are summed as if none were shared and then corrected, which cancels badly
    // for near-identical trees. Those are worked out again directly.
    constexpr double kCancelled = 1e-4;
    std::ranges::fill(tile.out, 0);
    const std::vector<const double*> rows = common_of(tile.rows);
    const std::vector<const double*> cols = common_of(tile.cols);
    const VectorPairs<double> pairs{rows, cols, width_, tile.upper_only};
    pair_.is_l1() ? add_absolute_differences(pairs, tile.out)
                  : add_squared_differences(pairs, tile.out);
    index_.for_each_shared_rare(tile, [&](std::size_t row, std::size_t col, Index i, Index j) {
      const double x = summaries_[tile.rows[row]].splits[i];
      const double y = summaries_[tile.cols[col]].splits[j];
      tile.at(row, col) -= 2 * (pair_.is_l1() ? std::min(x, y) : x * y);
    });
    SplitVectorPair direct = pair_;
    for (std::size_t row = 0; row < tile.rows.size(); ++row) {
      for (std::size_t col = tile.first_col(row); col < tile.cols.size(); ++col) {
        const Index a = tile.rows[row];
        const Index b = tile.cols[col];
        const double rare = summaries_[a].rare + summaries_[b].rare;
        const double sum = tile.at(row, col) + rare;
        tile.at(row, col) = a == b || sum < kCancelled * rare
                                ? direct(trees_[a], trees_[b])
                                : pair_.finish(sum, summaries_[a].norm + summaries_[b].norm);
      }
    }
  }

 private:
  /// Where a coordinate in every tree costs as much as index entries for the pairs that share it.
  static constexpr double kCommonShare = 1.0 / 6;

  struct Summary {
    std::vector<double> splits;
    double norm = 0;
    /// The summed powers of its rare splits.
    double rare = 0;
  };

  void store(std::size_t tree, std::span<const double> values) {
    double* const common = common_.data() + tree * width_;
    std::copy_n(values.begin(), pendants_, common);
    Summary& summary = summaries_[tree];
    summary.splits.assign(values.begin() + trees_[tree].leaf_count(), values.end());
    summary.norm = pair_.norm(values);
    const std::span<const SplitId> ids = index_.splits().of(tree);
    for (std::size_t i = 0; i < ids.size(); ++i) {
      if (const Index coordinate = index_.coordinate(ids[i]); coordinate != kNone) {
        common[pendants_ + coordinate] = summary.splits[i];
      } else {
        summary.rare += pair_.power(summary.splits[i]);
      }
    }
  }

  std::vector<const double*> common_of(std::span<const Index> trees) const {
    std::vector<const double*> vectors;
    for (const Index tree : trees) vectors.push_back(common_.data() + tree * width_);
    return vectors;
  }

  std::vector<Clades> trees_;
  SplitVectorPair pair_;
  SplitIndex index_;
  std::size_t pendants_;
  std::size_t width_;
  /// For each tree, the values of its pendant edges and of the common splits.
  AlignedVector<double> common_;
  std::vector<Summary> summaries_;
};

}  // namespace

std::unique_ptr<Distances> prepare_split_vectors(const TreeSet& trees, const MetricOptions& options,
                                                 const SplitVector& vector,
                                                 const Context& context) {
  return prepare_either<SplitVectorDistance>(trees, {options.rooted, vector.with_lengths},
                                             SplitVectorPair(vector, options.normalize), context);
}

}  // namespace treeatlas
