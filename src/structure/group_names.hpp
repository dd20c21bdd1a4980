#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "structure/find_conflicts.hpp"
#include "tree/fingerprint.hpp"

namespace treeatlas {

/// Names groups of taxa that are neighbours in a tree. A group that the user named, or the trees'
/// labels do, or that is a whole genus, takes that name. Any other is told by its far ends.
class GroupNamer {
 public:
  /// `taxa` are the tree's leaves from left to right.
  GroupNamer(const TreeSet& labelled, std::span<const NamedTaxa> groups,
             std::span<const TaxonId> taxa);

  /// Of each of those leaves: its name, shortened to what tells it apart.
  const std::vector<std::string>& short_names() const { return short_names_; }
  /// Of `size` leaves in a row from `first`, going round past the last.
  std::string name(Index first, Index size) const;

 private:
  std::vector<std::string> short_names_;
  std::map<Fingerprint, std::string> known_;
  /// For each leaf and for the end, the leaves before it.
  std::vector<Fingerprint> before_;
};

}  // namespace treeatlas
