#include "structure/conflict_movers.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <functional>
#include <map>
#include <utility>

#include "structure/split_census.hpp"
#include "tree/fingerprint.hpp"

namespace treeatlas {
namespace {

/// Leaving a mover out removes this much of its conflict's variation...
constexpr double kLeastRemovedByMover = 0.75;
/// ...and this many times what leaving out any other part does.
constexpr double kLeadOfMover = 1.5;

/// A conflict's splits as sets of parts, found by their fingerprints.
class PartSets {
 public:
  explicit PartSets(const Conflict& conflict) {
    for (Index part = 0; part < conflict.base(); ++part)
      all_ += of_part.emplace_back(Fingerprint::of_leaf(part));
    for (const ConflictSplit& split : conflict.splits) {
      Fingerprint print;
      Index size = 0;
      for (const Index part : parts_in(split)) {
        print += of_part[part];
        ++size;
      }
      split_of_.emplace(print, static_cast<Index>(of_split.size()));
      of_split.push_back(print);
      sizes.push_back(size);
    }
  }

  /// The split that holds the same parts but for this one, or `kNone`.
  Index without(Index split, Index part) const { return find(of_split[split] - of_part[part]); }
  /// The split that holds all the other parts but the base, or `kNone`.
  Index opposite(Index split) const { return find(all_ - of_split[split]); }

  std::vector<Fingerprint> of_part;
  std::vector<Fingerprint> of_split;
  std::vector<Index> sizes;

 private:
  Index find(Fingerprint print) const {
    const auto found = split_of_.find(print);
    return found == split_of_.end() ? kNone : found->second;
  }

  Fingerprint all_;
  boost::unordered_flat_map<Fingerprint, Index, Fingerprint::Hash> split_of_;
};

bool arrangement_has(const Arrangement& arrangement, Index split) {
  return std::ranges::binary_search(arrangement.splits, split);
}

double variance_of_presence(double frequency) { return frequency * (1 - frequency); }

/// How much of the sum of f (1 - f) goes when two splits become one.
double removed_by_merging(const Conflict& conflict, Index a, Index b) {
  double either = 0;
  for (const Arrangement& arrangement : conflict.arrangements) {
    if (arrangement_has(arrangement, a) || arrangement_has(arrangement, b))
      either += arrangement.frequency;
  }
  return variance_of_presence(conflict.splits[a].frequency) +
         variance_of_presence(conflict.splits[b].frequency) - variance_of_presence(either);
}

/// For each part, how much of the sum of f (1 - f) goes when it is left out. A split goes if one
/// of its sides is left with one part, and two splits merge if they differ in that part alone.
std::vector<double> removed_with_each_part(const Conflict& conflict) {
  const PartSets sets(conflict);
  std::vector<double> removed(conflict.parts.size());
  for (Index split = 0; split < conflict.splits.size(); ++split) {
    const Index inside = sets.sizes[split];
    const std::size_t outside = conflict.parts.size() - inside;
    for (Index part = 0; part < conflict.parts.size(); ++part) {
      const bool is_held = conflict.splits[split].holds[part];
      if ((is_held ? inside : outside) == 2) {
        removed[part] += variance_of_presence(conflict.splits[split].frequency);
        continue;
      }
      const Index twin = is_held ? sets.without(split, part) : kNone;
      if (twin != kNone) removed[part] += removed_by_merging(conflict, split, twin);
    }
    const Index twin = sets.opposite(split);
    if (twin < split) removed.back() += removed_by_merging(conflict, split, twin);
  }
  return removed;
}

/// A placement in brief: the split that it is read from, or `kNone` for all the parts but the
/// base, and whether it is a sister's.
using PlaceKey = std::pair<Index, bool>;

std::vector<Placement> placements_of_inner_part(const Conflict& conflict, Index part) {
  const PartSets sets(conflict);
  std::map<PlaceKey, double> frequencies;
  for (const Arrangement& arrangement : conflict.arrangements) {
    Index smallest = kNone;
    bool is_outside_all = false;
    for (const Index split : arrangement.splits) {
      if (!conflict.splits[split].holds[part]) {
        is_outside_all |= sets.sizes[split] + 1 == conflict.base();
      } else if (smallest == kNone || sets.sizes[split] < sets.sizes[smallest]) {
        smallest = split;
      }
    }
    if (is_outside_all) frequencies[{kNone, true}] += arrangement.frequency;
    if (smallest == kNone) continue;
    const bool is_sister =
        sets.sizes[smallest] == 2 || arrangement_has(arrangement, sets.without(smallest, part));
    frequencies[{smallest, is_sister}] += arrangement.frequency;
  }
  std::vector<Placement> placements;
  for (const auto& [key, frequency] : frequencies) {
    std::vector<Index> parts =
        key.first == kNone ? all_indices(conflict.base()) : parts_in(conflict.splits[key.first]);
    std::erase(parts, part);
    placements.push_back({std::move(parts), key.second, frequency});
  }
  return placements;
}

/// The base joins the edge between two groups that hold all the other parts; the smaller is given.
std::vector<Placement> placements_of_base(const Conflict& conflict) {
  const PartSets sets(conflict);
  std::vector<Placement> placements;
  for (Index split = 0; split < conflict.splits.size(); ++split) {
    const Index opposite = sets.opposite(split);
    const bool faces_one_part = sets.sizes[split] + 1 == conflict.base();
    const bool faces_smaller = opposite != kNone && std::pair(sets.sizes[opposite], opposite) <
                                                        std::pair(sets.sizes[split], split);
    if (!faces_one_part && !faces_smaller) continue;
    Placement placement;
    for (Index part = 0; part < conflict.base(); ++part) {
      if (!conflict.splits[split].holds[part]) placement.parts.push_back(part);
    }
    for (const Arrangement& arrangement : conflict.arrangements) {
      if (arrangement_has(arrangement, split) &&
          (faces_one_part || arrangement_has(arrangement, opposite)))
        placement.frequency += arrangement.frequency;
    }
    if (placement.frequency > 0) placements.push_back(std::move(placement));
  }
  return placements;
}

}  // namespace

std::vector<Index> parts_in(const ConflictSplit& split) {
  std::vector<Index> parts;
  for (Index part = 0; part < split.holds.size(); ++part) {
    if (split.holds[part]) parts.push_back(part);
  }
  return parts;
}

Index find_mover(const Conflict& conflict) {
  double total = 0;
  for (const ConflictSplit& split : conflict.splits) total += variance_of_presence(split.frequency);
  std::vector<double> removed = removed_with_each_part(conflict);
  const auto best = std::ranges::max_element(removed);
  const double most = std::exchange(*best, 0) + kFrequencyRounding;
  const bool stands_out =
      most >= kLeastRemovedByMover * total && most >= kLeadOfMover * std::ranges::max(removed);
  return stands_out ? static_cast<Index>(best - removed.begin()) : kNone;
}

std::vector<Placement> placements_of(const Conflict& conflict, Index part) {
  std::vector<Placement> placements = part == conflict.base()
                                          ? placements_of_base(conflict)
                                          : placements_of_inner_part(conflict, part);
  std::ranges::stable_sort(placements, std::greater{}, &Placement::frequency);
  return placements;
}

}  // namespace treeatlas
