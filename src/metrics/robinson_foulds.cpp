// Robinson & Foulds (1981): the number of non-trivial splits found in exactly one tree, not halved.
// Normalised by the two trees' summed numbers of splits.

#include <cstdint>
#include <vector>

#include "metrics/matched_splits.hpp"
#include "metrics/metrics.hpp"
#include "metrics/split_index.hpp"
#include "numeric/bits.hpp"
#include "numeric/simd.hpp"

namespace treeatlas {
namespace {

class RobinsonFouldsPair {
 public:
  explicit RobinsonFouldsPair(bool normalize) : normalize_(normalize) {}

  double finish(double splits_in_each, double shared) const {
    const double distance = splits_in_each - 2 * shared;
    return normalize_ && distance > 0 ? distance / splits_in_each : distance;
  }

  double operator()(const Clades& a, const Clades& b) {
    const auto unmatched = static_cast<double>(std::ranges::count(matcher_.match(a, b), kNone));
    return finish(a.split_count() + b.split_count(), b.split_count() - unmatched);
  }

 private:
  bool normalize_;
  SplitMatcher matcher_;
};

class RobinsonFoulds final : public Distances {
 public:
  RobinsonFoulds(const std::vector<Clades>& trees, RobinsonFouldsPair pair, const Context& context)
      : pair_(std::move(pair)),
        size_(trees.size()),
        index_(SplitTable(trees, context), size_, kCommonShare),
        words_((index_.common_count() + kWordBits - 1) / kWordBits),
        bits_(size_ * words_) {
    for (std::size_t tree = 0; tree < size_; ++tree) {
      for (const SplitId split : index_.splits().of(tree)) {
        const Index bit = index_.coordinate(split);
        if (bit == kNone) continue;
        bits_[tree * words_ + bit / kWordBits] |= std::uint64_t{1} << (bit % kWordBits);
      }
    }
  }

  std::size_t size() const override { return size_; }
  std::size_t tile_side() const override { return 256; }

  void fill(const Tile& tile) const override {
    const std::size_t width = padded<std::uint64_t>(tile.cols.size());
    AlignedVector<std::uint64_t> columns(words_ * width);
    AlignedVector<std::uint64_t> counts(width);
    std::vector<double> col_splits;
    for (std::size_t col = 0; col < tile.cols.size(); ++col) {
      const auto words = bits_of(tile.cols[col]);
      for (std::size_t i = 0; i < words_; ++i) columns[i * width + col] = words[i];
      col_splits.push_back(split_count(tile.cols[col]));
    }
    std::ranges::fill(tile.out, 0);
    index_.for_each_shared_rare(
        tile, [&](std::size_t row, std::size_t col, Index, Index) { ++tile.at(row, col); });
    for (std::size_t row = 0; row < tile.rows.size(); ++row) {
      count_common_bits(bits_of(tile.rows[row]), columns.data(), width, counts.data());
      const double row_splits = split_count(tile.rows[row]);
      for (std::size_t col = tile.first_col(row); col < tile.cols.size(); ++col) {
        double& cell = tile.at(row, col);
        // The index leaves out the splits that only one tree has.
        cell = tile.rows[row] == tile.cols[col]
                   ? 0
                   : pair_.finish(row_splits + col_splits[col],
                                  cell + static_cast<Index>(counts[col]));
      }
    }
  }

 private:
  static constexpr std::size_t kWordBits = 64;
  /// Where a bit in every tree costs as much as index entries for the pairs that share the split.
  static constexpr double kCommonShare = 1.0 / 25;

  std::span<const std::uint64_t> bits_of(Index tree) const {
    return {bits_.data() + tree * words_, words_};
  }
  double split_count(Index tree) const {
    return static_cast<double>(index_.splits().of(tree).size());
  }

  RobinsonFouldsPair pair_;
  std::size_t size_;
  SplitIndex index_;
  std::size_t words_;
  std::vector<std::uint64_t> bits_;
};

}  // namespace

std::unique_ptr<Distances> prepare_rf(const TreeSet& trees, const MetricOptions& options,
                                      const Context& context) {
  return prepare_either<RobinsonFoulds>(trees, {.rooted = options.rooted},
                                        RobinsonFouldsPair(options.normalize), context);
}

std::vector<MatchedSplits> match_rf(const TreeSet& trees, const MetricOptions& options) {
  return spell_out(trees, options, [](const Clades& a, const Clades& b) {
    return match_equal_splits(a, b, [](Index) { return 1.0; });
  });
}

}  // namespace treeatlas
