#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// Trees that may be too many for memory, and can be gone through any number of times. They come
/// in order, in batches that share their taxa and runs, are never empty, and depend on the data
/// alone. Copies cost nothing.
class TreeStream {
 public:
  enum class Notes : std::uint8_t { kNeedless, kNeeded };
  using Visitor = std::function<void(const TreeSet& batch)>;
  using Replay = std::function<void(const Visitor&, Notes)>;

  /// Trees in memory are a stream of one batch.
  TreeStream(TreeSet whole) : whole_(std::make_shared<const TreeSet>(std::move(whole))) {}
  explicit TreeStream(Replay replay) : replay_(std::move(replay)) {}

  void for_each(const Visitor& visit, Notes notes = Notes::kNeedless) const;
  /// With `change` applied to each batch: now if the trees are in memory, and else on every pass.
  /// `notes` says whether `change` needs them.
  TreeStream changed(const std::function<TreeSet(const TreeSet&)>& change,
                     Notes notes = Notes::kNeedless) const;
  /// The trees for which `chosen` is set; there is one at least.
  TreeStream subset(std::vector<bool> chosen) const;
  /// All of them, in memory.
  TreeSet collect(Notes notes = Notes::kNeeded) const;

 private:
  std::shared_ptr<const TreeSet> whole_;
  Replay replay_;
};

}  // namespace treeatlas
