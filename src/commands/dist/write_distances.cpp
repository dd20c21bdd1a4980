#include "commands/dist/write_distances.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/digest.hpp"
#include "io/compression.hpp"
#include "points/undefined_pairs.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// The distinct values of a list in increasing order, and each entry's place among them.
std::pair<std::vector<Index>, std::vector<Index>> without_repeats(std::span<const Index> list) {
  std::vector<Index> distinct(list.begin(), list.end());
  std::ranges::sort(distinct);
  distinct.erase(std::ranges::unique(distinct).begin(), distinct.end());
  std::vector<Index> places;
  for (const Index value : list) {
    places.push_back(
        static_cast<Index>(std::ranges::lower_bound(distinct, value) - distinct.begin()));
  }
  return {std::move(distinct), std::move(places)};
}

std::string spelled_out(const MetricChoice& metric) {
  // These fail to compile when an option is added, which must then be spelled out too.
  const auto& [rooted, normalize, shared_taxa, lengths, lambda, pendants, l1, pairwise, reading] =
      metric.options;
  const auto& [time_tolerance, subsample_leaves, seed] = reading;
  return fmt::format("{} {} {} {} {} {} {} {} {} {} {} {} {}", version(), metric.name, rooted,
                     normalize, shared_taxa, lengths, lambda, pendants, l1, pairwise,
                     time_tolerance.value_or(-1), subsample_leaves,
                     subsample_leaves > 0 ? seed : 0);
}

/// It covers the trees as they were read, and not their files or names.
std::uint64_t key_of(const TreeSet& trees, const MetricChoice& metric, const Tiling& tiling) {
  std::uint64_t key = 0;
  const auto add = [&](const auto& items) { key = digest(std::as_bytes(std::span(items)), key); };
  add(spelled_out(metric));
  for (const std::string& name : trees.taxa().names()) add(name);
  for (std::size_t i = 0; i < trees.size(); ++i) {
    static_assert(sizeof(Node) == 2 * sizeof(Index) + sizeof(double), "padding would be digested");
    add(trees[i].nodes());
    const Index run = trees.info(i).run;
    add(std::array<std::size_t, 3>{trees[i].is_rooted() ? 1U : 0U, run,
                                   trees.runs()[run].file_number});
  }
  add(tiling.rows().points());
  add(tiling.cols().points());
  add(std::array<std::size_t, 3>{tiling.rows().pieces(), tiling.cols().pieces(), tiling.size()});
  return key;
}

/// What the budget leaves for distances, beside the trees and what a metric makes of them. It is
/// a quarter at least, since little is saved below that and much time lost.
double memory_for_distances(const TreeSet& trees, const Context& context) {
  constexpr double kCopies = 4;
  double held = 0;
  for (const Tree& tree : trees.trees())
    held += kCopies * static_cast<double>(tree.nodes().size_bytes());
  const double budget = context.memory_budget();
  return std::max(budget / 4, budget - held);
}

StoreOptions store_options(const TreeSet& trees, const PreparedPairs& prepared,
                           const DistanceOutput& output, const OutputFile& file,
                           const Context& context) {
  const bool is_file = !file.temporary_path().empty();
  const double cells =
      static_cast<double>(prepared.row_of.size()) * static_cast<double>(prepared.col_of.size());
  // Text takes a digit and a separator at least.
  const double bytes_per_cell = output.format == MatrixFormat::kNpy ? sizeof(double) : 2;
  return {.output = is_file ? file.path() : "",
          .memory = memory_for_distances(trees, context),
          .checkpoint_after = output.checkpoint_after,
          .output_bytes =
              without_compression_ending(file.path()) != file.path() ? 0 : cells * bytes_per_cell};
}

}  // namespace

PreparedPairs prepare_pairs(const TreeSet& trees, std::size_t rows, const MetricChoice& metric,
                            const Context& context) {
  const Topologies distinct = distinct_under(metric, trees, context);
  const auto compared = std::make_shared<const TreeSet>(trees.subset(distinct.first_tree));
  auto distances = find_metric(metric.name).prepare(*compared, metric.options, context);
  const bool is_square = rows == trees.size();
  const std::span<const Index> of_tree = distinct.of_tree;
  auto [row_points, row_of] = without_repeats(of_tree.first(rows));
  auto [col_points, col_of] = without_repeats(of_tree.subspan(is_square ? 0 : rows));
  const Tiling tiling = is_square
                            ? Tiling(*distances)
                            : Tiling(*distances, std::move(row_points), std::move(col_points));
  return {{std::move(distances), tiling, [=] { return key_of(*compared, metric, tiling); }},
          std::move(row_of),
          std::move(col_of)};
}

void write_distances(const TreeSet& trees, std::size_t rows, const MetricChoice& metric,
                     const DistanceOutput& output, OutputFile& file, const Context& context) {
  PreparedPairs prepared = prepare_pairs(trees, rows, metric, context);
  const bool is_square = rows == trees.size();
  StoreOptions options = store_options(trees, prepared, output, file, context);
  options.seeks_undefined = metric.options.shared_taxa || !is_square;
  TileStore store(prepared.pairs, std::move(options), context);
  fill_tiles(prepared.pairs, store, context, output.team);
  prepared.pairs.distances.reset();
  if (!store.saving_failure().empty())
    context.warn("this run cannot be resumed: " + store.saving_failure());
  if (store.has_undefined()) context.warn(std::string(kUndefinedPairs));

  const std::vector<std::string> names = trees.names();
  const MatrixNames sides{std::span(names).first(rows),
                          std::span(names).subspan(is_square ? 0 : rows), is_square};
  const std::unique_ptr<MatrixRows> matrix = store.rows(prepared.row_of, prepared.col_of);
  file.write(output.before);
  write_matrix(*matrix, sides, output.format, file.sink(), context);
  file.write(output.after);
  if (store.is_precious()) file.sync();
  file.commit();
  store.remove_checkpoint();
}

}  // namespace treeatlas
