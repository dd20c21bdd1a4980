#include "commands/dist/explain_distances.hpp"

#include <algorithm>
#include <cmath>

#include "points/shuffled_names.hpp"
#include "treeatlas/base/random.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas {
namespace {

std::string spell(std::span<const TaxonId> side, const Taxa& taxa) {
  std::string text;
  for (const TaxonId taxon : side)
    text.append(text.empty() ? "" : ",").append(newick_label(taxa, taxon));
  return text;
}

/// The random distances of one pair so far, summed as differences from its true one.
struct Tally {
  double sum = 0;
  double squares = 0;
  double smaller = 0;
  double tied = 0;

  void add(double random, double observed) {
    constexpr double kRounding = 1e-10;
    const double excess = random - observed;
    sum += excess;
    squares += excess * excess;
    if (std::abs(excess) <= kRounding * observed) {
      ++tied;
    } else if (excess < 0) {
      ++smaller;
    }
  }
};

std::vector<Tally> tally_relabellings(const TreeSet& trees, const Matrix& observed,
                                      const MetricChoice& metric, std::size_t replicates,
                                      std::uint64_t seed, const Context& context) {
  // Copies are made and measured a batch at a time, so memory does not grow with the replicates.
  constexpr std::size_t kBatch = 1024;
  const std::size_t rows = observed.rows();
  const std::size_t copies = observed.cols() * replicates;
  const Context quiet = context.quiet();
  std::vector<Tally> tallies(observed.values().size());
  for (std::size_t first = 0; first < copies; first += kBatch) {
    context.progress("relabelling", first, copies);
    TreeSet batch = trees.subset(all_indices(rows));
    for (std::size_t copy = first; copy < std::min(copies, first + kBatch); ++copy) {
      RandomStream stream(seed, copy);
      batch.add(with_names_shuffled(trees[rows + copy / replicates], stream));
    }
    const Matrix random = distances_against(batch, rows, metric, quiet);
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t i = 0; i < random.cols(); ++i) {
        const std::size_t col = (first + i) / replicates;
        tallies[row * observed.cols() + col].add(random(row, i), observed(row, col));
      }
    }
  }
  context.progress("relabelling", copies, copies);
  return tallies;
}

}  // namespace

Table matching_table(const TreeSet& trees, const MetricChoice& metric) {
  const std::vector<MatchedSplits> rows = match_splits(trees, metric.name, metric.options);
  Table table;
  table.add("split1", rows.size(),
            [&](std::size_t i) { return spell(rows[i].first, trees.taxa()); });
  table.add("split2", rows.size(),
            [&](std::size_t i) { return spell(rows[i].second, trees.taxa()); });
  table.add("score", rows.size(), [&](std::size_t i) { return rows[i].score; });
  table.add("distance", rows.size(), [&](std::size_t i) { return rows[i].distance; });
  return table;
}

Table relabelling_table(const TreeSet& trees, std::size_t rows, const MetricChoice& metric,
                        std::size_t replicates, std::uint64_t seed, const Context& context) {
  if (find_metric(metric.name).unlabelled)
    throw InputError(
        "this metric ignores the names, so --relabel would change nothing; leave it out");
  const Matrix observed = distances_against(trees, rows, metric, context);
  const std::vector<Tally> tallies =
      tally_relabellings(trees, observed, metric, replicates, seed, context);
  const std::span<const double> values = observed.values();
  const auto count = static_cast<double>(replicates);
  Table table;
  const auto add = [&](std::string name, const auto& value) {
    table.add(std::move(name), values.size(), [&](std::size_t i) {
      return std::isnan(values[i]) ? kNA : value(tallies[i], values[i]);
    });
  };
  table.add("tree1", values.size(),
            [&](std::size_t i) { return trees.info(i / observed.cols()).name; });
  table.add("tree2", values.size(),
            [&](std::size_t i) { return trees.info(rows + i % observed.cols()).name; });
  add("distance", [](const Tally&, double distance) { return distance; });
  add("random_mean", [&](const Tally& t, double distance) { return distance + t.sum / count; });
  add("random_sd", [&](const Tally& t, double) {
    return count > 1 ? std::sqrt(std::max(0.0, t.squares - t.sum * t.sum / count) / (count - 1))
                     : kNA;
  });
  add("percentile", [&](const Tally& t, double) { return 100 * (t.smaller + t.tied / 2) / count; });
  add("p_value", [&](const Tally& t, double) { return (1 + t.smaller + t.tied) / (1 + count); });
  return table;
}

}  // namespace treeatlas
