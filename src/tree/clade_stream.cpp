#include <algorithm>
#include <utility>

#include "tree/clade_counts.hpp"

namespace treeatlas {

CladeStream::CladeStream(TreeStream trees, const TreeSet& first, bool rooted, Context context)
    : trees_(std::move(trees)),
      context_(std::move(context)),
      rooted_(rooted),
      taxa_(first[0].taxa()),
      leaf_of_(first.taxa().size(), kNone) {
  std::vector<Index> by_name = all_indices(taxa_.size());
  for (const Index leaf : by_name) leaf_of_[taxa_[leaf]] = leaf;
  std::ranges::sort(by_name, {}, [&](Index leaf) -> const std::string& {
    return first.taxa().name(taxa_[leaf]);
  });
  if (rooted) {
    by_name.push_back(static_cast<Index>(taxa_.size()));
    taxa_.push_back(kNone);
  }
  leaf_prints_.resize(taxa_.size());
  for (Index rank = 0; rank < by_name.size(); ++rank)
    all_ += leaf_prints_[by_name[rank]] = Fingerprint::of_leaf(rank);
}

void CladeStream::print(const Tree& tree, CladeBuilder& builder, PrintedTree& out) const {
  builder.build(tree, leaf_of_, static_cast<Index>(tree.leaf_count()), out.clades);
  if (out.prints.empty()) out.prints = leaf_prints_;
  out.prints.resize(leaf_prints_.size() + out.clades.clades.size());
  std::size_t node = leaf_prints_.size();
  for (const Clade& clade : out.clades.clades) {
    Fingerprint leaves;
    for (const Index child : out.clades.children_of(clade)) leaves += out.prints[child];
    out.prints[node++] = leaves;
  }
}

PrintedTree CladeStream::printed(const Tree& tree) const {
  CladeBuilder builder({.rooted = rooted_});
  PrintedTree out;
  print(tree, builder, out);
  return out;
}

std::size_t CladeStream::trees_per_round() const {
  constexpr std::size_t kLeavesPerRound = 1U << 17U;
  return std::max<std::size_t>(1, kLeavesPerRound / taxa_.size());
}

void CladeStream::for_each(const std::function<void(std::span<const PrintedTree>)>& visit) const {
  constexpr std::size_t kTasksPerRound = 16;
  std::vector<PrintedTree> round;
  trees_.for_each([&](const TreeSet& batch) {
    round.resize(std::max(round.size(), std::min(batch.size(), trees_per_round())));
    for (std::size_t first = 0; first < batch.size(); first += round.size()) {
      const std::size_t count = std::min(round.size(), batch.size() - first);
      parallel_blocks(context_, count, trees_per_round() / kTasksPerRound + 1,
                      [&](std::size_t begin, std::size_t end) {
                        CladeBuilder builder({.rooted = rooted_});
                        for (std::size_t i = begin; i < end; ++i) {
                          print(batch[first + i], builder, round[i]);
                          round[i].weight = batch.info(first + i).weight;
                          round[i].run = batch.info(first + i).run;
                        }
                      });
      visit(std::span(round).first(count));
    }
  });
}

Matrix CladeStream::weights_by_run(std::span<const Fingerprint> clades,
                                   std::span<const Index> column_of_run,
                                   std::size_t columns) const {
  CladeMap<Index> row_of;
  for (Index row = 0; row < clades.size(); ++row) row_of.emplace(clades[row], row);
  Matrix weights(clades.size(), columns);
  for_each([&](std::span<const PrintedTree> trees) {
    for (const PrintedTree& tree : trees) {
      if (column_of_run[tree.run] == kNone) continue;
      for (const Fingerprint clade : tree.splits()) {
        if (const auto row = row_of.find(clade); row != row_of.end())
          weights(row->second, column_of_run[tree.run]) += tree.weight;
      }
    }
  });
  return weights;
}

}  // namespace treeatlas
