#include "commands/dist/write_distances.hpp"

#include <algorithm>

#include "io/compression.hpp"

namespace treeatlas {
namespace {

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
