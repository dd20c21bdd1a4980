#include "tree/split_tracer.hpp"

#include <algorithm>
#include <utility>

#include "tree/clade_prints.hpp"

namespace treeatlas {

SplitTracer::SplitTracer(std::vector<Fingerprint> leaf_prints, std::span<const Fingerprint> splits,
                         bool rooted)
    : leaf_prints_(std::move(leaf_prints)), count_(splits.size()) {
  Fingerprint all;
  for (const Fingerprint print : leaf_prints_) all += print;
  for (Index split = 0; split < splits.size(); ++split) {
    split_of_.emplace(splits[split], split);
    if (!rooted) split_of_.emplace(all - splits[split], split);
  }
}

SplitTracer SplitTracer::of_sides(const Tree& example, std::span<const std::vector<TaxonId>> sides,
                                  bool rooted) {
  const std::vector<TaxonId> taxa = example.taxa();
  std::vector<Fingerprint> leaf_prints(taxa.back() + 1);
  for (const TaxonId taxon : taxa) leaf_prints[taxon] = Fingerprint::of_leaf(taxon);
  std::vector<Fingerprint> splits(sides.size());
  for (std::size_t i = 0; i < sides.size(); ++i) {
    for (const TaxonId taxon : sides[i]) splits[i] += leaf_prints[taxon];
  }
  return {std::move(leaf_prints), splits, rooted};
}

void SplitTracer::extend(BitTraces& traces, const TreeSet& trees, std::span<const Index> chosen,
                         const Context& context) const {
  constexpr std::size_t kBits = BitTraces::kWordBits;
  // A task writes whole words, and whole cache lines of them.
  constexpr std::size_t kStepsPerTask = 8 * kBits;
  const std::size_t before = traces.steps;
  const std::size_t start = before - before % kBits;
  traces.steps += chosen.size();
  traces.events.resize(count_);
  for (std::vector<std::uint64_t>& bits : traces.events)
    bits.resize((traces.steps + kBits - 1) / kBits);
  const auto trace_block = [&](std::size_t begin, std::size_t end) {
    std::vector<Fingerprint> prints;
    for (std::size_t step = std::max(before, start + begin); step < start + end; ++step) {
      const Tree& tree = trees[chosen[step - before]];
      find_clade_prints(tree, [&](TaxonId taxon) { return leaf_prints_[taxon]; }, prints);
      for (Index node = 0; node < tree.root(); ++node) {
        if (tree.nodes()[node].is_leaf()) continue;
        if (const auto split = split_of_.find(prints[node]); split != split_of_.end())
          traces.events[split->second][step / kBits] |= std::uint64_t{1} << step % kBits;
      }
    }
  };
  parallel_blocks(context, traces.steps - start, kStepsPerTask, trace_block);
}

}  // namespace treeatlas
