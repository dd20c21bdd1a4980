#include "treeatlas/tree/tree_set.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace treeatlas {

void TreeStream::for_each(const Visitor& visit, Notes notes) const {
  whole_ ? visit(*whole_) : replay_(visit, notes);
}

TreeStream TreeStream::changed(const std::function<TreeSet(const TreeSet&)>& change,
                               Notes notes) const {
  if (whole_) return change(*whole_);
  return TreeStream([source = *this, change, notes](const Visitor& visit, Notes asked) {
    source.for_each([&](const TreeSet& batch) { visit(change(batch)); }, std::max(notes, asked));
  });
}

TreeStream TreeStream::subset(std::vector<bool> chosen) const {
  return TreeStream(
      [source = *this, chosen = std::move(chosen)](const Visitor& visit, Notes notes) {
        std::size_t first = 0;
        const auto filter = [&](const TreeSet& batch) {
          std::vector<Index> kept = all_indices(batch.size());
          std::erase_if(kept, [&](Index tree) { return !chosen[first + tree]; });
          first += batch.size();
          if (!kept.empty()) visit(batch.subset(kept));
        };
        source.for_each(filter, notes);
      });
}

TreeSet TreeStream::collect(Notes notes) const {
  if (whole_) return *whole_;
  std::optional<TreeSet> all;
  const auto append = [&](const TreeSet& batch) {
    if (!all) all = batch.empty_copy();
    for (std::size_t i = 0; i < batch.size(); ++i) all->add(batch[i], batch.info(i));
  };
  for_each(append, notes);
  return std::move(*all);
}

}  // namespace treeatlas
