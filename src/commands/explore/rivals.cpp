#include "commands/explore/rivals.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "structure/conflict_words.hpp"

namespace treeatlas {
namespace {

/// More colours than this are hard to tell apart on a map.
constexpr std::size_t kMostRivals = 6;

bool splits_contradict(const ConflictSplit& a, const ConflictSplit& b) {
  bool both = false;
  bool only_a = false;
  bool only_b = false;
  for (std::size_t part = 0; part < a.holds.size(); ++part) {
    both = both || (a.holds[part] && b.holds[part]);
    only_a = only_a || (a.holds[part] && !b.holds[part]);
    only_b = only_b || (!a.holds[part] && b.holds[part]);
  }
  return both && only_a && only_b;
}

}  // namespace

Rivals rivals_to_show(const Conflict& conflict) {
  Rivals rivals;
  double covered = 0;
  for (const Arrangement& arrangement : conflict.arrangements) {
    if (rivals.shown.size() == kMostRivals) break;
    // An arrangement that only one tree has is not common, however few the trees are.
    if (arrangement.trees > 1 || conflict.trees <= kMostRivals) covered += arrangement.frequency;
    if (!arrangement.splits.empty()) rivals.shown.push_back(arrangement);
  }
  if (covered >= 0.5) return rivals;

  rivals = {.are_whole = false};
  std::vector<Index> splits = all_indices(conflict.splits.size());
  const std::pair<Index, Index> pair = main_rival_splits(conflict);
  std::ranges::stable_partition(
      splits, [&](Index split) { return split == pair.first || split == pair.second; });
  for (const Index split : splits) {
    const auto contradicts = [&](const Arrangement& rival) {
      return splits_contradict(conflict.splits[split], conflict.splits[rival.splits.front()]);
    };
    if (rivals.shown.size() < kMostRivals && std::ranges::all_of(rivals.shown, contradicts))
      rivals.shown.push_back({{split}, conflict.splits[split].frequency});
  }
  std::ranges::stable_sort(rivals.shown, std::greater(), &Arrangement::frequency);
  return rivals;
}

std::size_t Rivals::of_tree(const Conflict& conflict, Index tree) const {
  const Index own = conflict.arrangement_of_tree[tree];
  if (own == kNone) return shown.size() + 1;
  const std::vector<Index>& splits = conflict.arrangements[own].splits;
  const auto is_own = [&](const Arrangement& rival) {
    return are_whole ? splits == rival.splits : std::ranges::includes(splits, rival.splits);
  };
  return static_cast<std::size_t>(std::ranges::find_if(shown, is_own) - shown.begin());
}

}  // namespace treeatlas
