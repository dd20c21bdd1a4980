// The distances of ranked unlabelled trees (Kim, Rosenberg & Palacios 2020): between F-matrices for
// shapes, and between F-matrices weighted by time for genealogies.

#include "metrics/leaf_pair_distance.hpp"
#include "ranked/f_matrix.hpp"

namespace treeatlas {
namespace {

struct Aligned {
  ranked::Events events;
  bool with_times;

  Index leaf_count() const { return static_cast<Index>(events.size()); }
};

template <typename T>
class Entries {
 public:
  explicit Entries(const MetricOptions& /*options*/) {}

  void assign(const Aligned& tree) { rows_.start(tree.events, tree.with_times); }
  void write_row(Index event, T* out) {
    if (event > 0) rows_.write(out);
  }

 private:
  ranked::MatrixRows<T> rows_;
};

template <typename T>
using Pair = LeafPairMetric<Entries<T>, T>;

template <typename T>
class PairwiseAligned final : public Distances {
 public:
  PairwiseAligned(std::vector<ranked::Genealogy> trees, bool with_times, Pair<T> pair)
      : trees_(std::move(trees)), with_times_(with_times), pair_(std::move(pair)) {}

  std::size_t size() const override { return trees_.size(); }
  std::size_t tile_side() const override {
    return std::clamp<std::size_t>(4096 / trees_.front().leaf_count(), 1, 128);
  }
  void fill(const Tile& tile) const override {
    Pair<T> pair = pair_;
    tile.fill_with([&](Index a, Index b) {
      ranked::Alignment alignment;
      ranked::make_room(alignment, trees_[a]);
      ranked::make_room(alignment, trees_[b]);
      return pair(Aligned{{trees_[a], alignment}, with_times_},
                  Aligned{{trees_[b], alignment}, with_times_});
    });
  }

 private:
  std::vector<ranked::Genealogy> trees_;
  bool with_times_;
  Pair<T> pair_;
};

template <typename T>
std::unique_ptr<Distances> prepare_f_matrices(const TreeSet& trees, bool with_times,
                                              const MetricOptions& options,
                                              const Context& context) {
  std::vector<ranked::Genealogy> all = ranked::from_trees(trees, options.reading, context.quiet());
  Pair<T> pair(options, most_leaves(trees));
  if (all.empty() ||
      (options.pairwise && !std::ranges::all_of(all, &ranked::Genealogy::is_isochronous)))
    return std::make_unique<PairwiseAligned<T>>(std::move(all), with_times, std::move(pair));
  ranked::Alignment alignment;
  for (const ranked::Genealogy& tree : all) ranked::make_room(alignment, tree);
  std::vector<Aligned> aligned;
  aligned.reserve(all.size());
  for (const ranked::Genealogy& tree : all) aligned.push_back({{tree, alignment}, with_times});
  return std::make_unique<LeafPairDistance<Entries<T>, T, Aligned>>(std::move(aligned),
                                                                    std::move(pair), context);
}

}  // namespace

std::unique_ptr<Distances> prepare_ranked(const TreeSet& trees, const MetricOptions& options,
                                          const Context& context) {
  return options.l1 || most_leaves(trees) > kLargestCountDifference
             ? prepare_f_matrices<double>(trees, false, options, context)
             : prepare_f_matrices<std::int16_t>(trees, false, options, context);
}

std::unique_ptr<Distances> prepare_genealogy(const TreeSet& trees, const MetricOptions& options,
                                             const Context& context) {
  return prepare_f_matrices<double>(trees, true, options, context);
}

std::string caveat_of_ranking(const TreeSet& trees, const MetricOptions& options) {
  check_rankable(trees);
  std::string caveat;
  const std::vector<ranked::Genealogy> all = ranked::from_trees(
      trees, options.reading,
      {.threads = 1, .on_notice = [&](const Notice& ties) { caveat = ties.text; }});
  if (options.pairwise && !std::ranges::all_of(all, &ranked::Genealogy::is_isochronous)) {
    caveat += caveat.empty() ? "" : "; ";
    caveat += "with --pairwise, distances of tip-dated trees may break the triangle inequality";
  }
  return caveat;
}

}  // namespace treeatlas
