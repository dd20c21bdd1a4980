#include "tree/weighted_sample.hpp"

#include <optional>
#include <utility>

namespace treeatlas {

TreeSet sample_by_weight(const TreeStream& trees, double total, std::size_t count,
                         RandomStream random) {
  const auto place_in = [&](std::size_t slice) {
    return total * (static_cast<double>(slice) + random.uniform()) / static_cast<double>(count);
  };
  std::optional<TreeSet> sample;
  double next = place_in(0);
  double passed = 0;
  trees.for_each([&](const TreeSet& batch) {
    if (!sample) sample = batch.empty_copy();
    for (std::size_t i = 0; i < batch.size(); ++i) {
      passed += batch.info(i).weight;
      while (sample->size() < count && next < passed) {
        sample->add(batch[i]);
        next = place_in(sample->size());
      }
    }
  });
  return std::move(sample).value();
}

}  // namespace treeatlas
