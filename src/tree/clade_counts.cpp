#include "tree/clade_counts.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace treeatlas {
namespace {

using Counts = CladeMap<CladeCounts::Count>;

constexpr double kCredibilityUnit = 0x1p-32;
constexpr Credibility kWeightless = std::numeric_limits<Credibility>::min();

/// The clades whose place is from `begin` and below `begin + width`.
struct Slice {
  static constexpr std::uint64_t kEnd = std::uint64_t{1} << 63U;
  std::uint64_t begin = 0;
  std::uint64_t width = kEnd;

  bool has(Fingerprint clade) const { return (clade.high >> 1U) - begin < width; }
};

/// Narrows the `slice` whenever it has over `most` clades. Sets the `total` weight.
Counts count_slice(const CladeStream& stream, Slice& slice, std::size_t most, double& total) {
  Counts counts;
  total = 0;
  stream.for_each([&](std::span<const PrintedTree> trees) {
    for (const PrintedTree& tree : trees) {
      if (tree.weight == 0) continue;
      total += tree.weight;
      const std::span<const Fingerprint> prints = tree.splits();
      for (std::size_t i = 0; i < prints.size(); ++i) {
        if (!slice.has(prints[i])) continue;
        CladeCounts::Count& count = counts[prints[i]];
        count.weight += tree.weight;
        count.leaves = tree.clades.clades[i].size();
      }
      while (counts.size() > most) {
        slice.width /= 2;
        erase_if(counts, [&](const auto& entry) { return !slice.has(entry.first); });
      }
    }
  });
  return counts;
}

/// Adds the part of each tree's credibility that its clades in the `slice` make.
void score_slice(const CladeStream& stream, Slice slice, const Counts& counts, double total,
                 std::vector<Credibility>& scores) {
  constexpr std::size_t kTreesPerTask = 16;
  std::size_t first = 0;
  stream.for_each([&](std::span<const PrintedTree> trees) {
    scores.resize(std::max(scores.size(), first + trees.size()));
    parallel_blocks(stream.context(), trees.size(), kTreesPerTask,
                    [&](std::size_t begin, std::size_t end) {
                      for (std::size_t i = begin; i < end; ++i) {
                        if (trees[i].weight == 0) {
                          scores[first + i] = kWeightless;
                          continue;
                        }
                        for (const Fingerprint clade : trees[i].splits()) {
                          if (slice.has(clade))
                            scores[first + i] += credibility_of(counts.at(clade).weight / total);
                        }
                      }
                    });
    first += trees.size();
  });
}

/// Adds the clades of another slice, raising the floor so that no more than `most` are kept.
void keep_commonest(CladeCounts& kept, Counts more, std::size_t most) {
  if (kept.distinct == 0) {
    kept.clades = std::move(more);
    return;
  }
  std::vector<double> weights;
  for (const Counts* const counts : {&kept.clades, &more}) {
    for (const auto& entry : *counts) {
      if (entry.second.weight > kept.floor) weights.push_back(entry.second.weight);
    }
  }
  if (weights.size() > most) {
    const auto cut = weights.begin() + static_cast<std::ptrdiff_t>(most);
    std::ranges::nth_element(weights, cut, std::greater());
    kept.floor = *cut;
  }
  const auto is_rare = [&](const auto& entry) { return entry.second.weight <= kept.floor; };
  erase_if(kept.clades, is_rare);
  for (const auto& entry : more) {
    if (!is_rare(entry)) kept.clades.insert(entry);
  }
}

void find_best(const CladeStream& stream, std::span<const Credibility> scores,
               CladeCounts& counts) {
  const auto best = std::ranges::max_element(scores);
  std::vector<bool> chosen(scores.size());
  chosen[static_cast<std::size_t>(best - scores.begin())] = true;
  counts.best = stream.trees().subset(std::move(chosen)).collect(TreeStream::Notes::kNeedless);
  counts.best_credibility = *best;
  if (counts.floor == 0) return;
  const PrintedTree tree = stream.printed((*counts.best)[0]);
  const Matrix weights =
      stream.weights_by_run(tree.splits(), std::vector<Index>(counts.best->runs().size()), 1);
  for (std::size_t i = 0; i < weights.rows(); ++i)
    counts.clades[tree.splits()[i]] = {weights(i, 0), tree.clades.clades[i].size()};
}

}  // namespace

Credibility credibility_of(double frequency) {
  const double least = std::numeric_limits<double>::min();
  return static_cast<Credibility>(std::log(std::max(frequency, least)) / kCredibilityUnit - 0.5);
}

double log_of(Credibility credibility) {
  return static_cast<double>(credibility) * kCredibilityUnit;
}

CladeCounts count_clades(const CladeStream& stream, const CountOptions& options) {
  // Fewer than this are in over half of the trees, so none of those is ever left out.
  const std::size_t most = std::max(options.most_clades, 2 * stream.taxa().size());
  CladeCounts counts;
  std::vector<Credibility> scores;
  for (Slice slice; slice.begin < Slice::kEnd; slice.begin += slice.width) {
    Counts more = count_slice(stream, slice, most, counts.total);
    if (options.find_best) score_slice(stream, slice, more, counts.total, scores);
    const std::size_t found = more.size();
    keep_commonest(counts, std::move(more), most);
    counts.distinct += found;
  }
  if (options.find_best) find_best(stream, scores, counts);
  Index id = 0;
  for (auto& entry : counts.clades) entry.second.id = id++;
  return counts;
}

}  // namespace treeatlas
