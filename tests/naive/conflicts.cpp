#include "naive/conflicts.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace treeatlas::naive {
namespace {

TaxonGroup taxa_in_both(const TaxonGroup& a, const TaxonGroup& b) {
  TaxonGroup both;
  std::ranges::set_intersection(a, b, std::inserter(both, both.end()));
  return both;
}

TaxonGroup taxa_not_in(const TaxonGroup& all, const TaxonGroup& gone) {
  TaxonGroup rest;
  std::ranges::set_difference(all, gone, std::inserter(rest, rest.end()));
  return rest;
}

bool bipartitions_clash(const Bipartition& a, const Bipartition& b) {
  for (const TaxonGroup& one : a) {
    for (const TaxonGroup& other : b) {
      if (taxa_in_both(one, other).empty()) return false;
    }
  }
  return true;
}

std::set<TaxonGroup> undivided_groups(const Bipartitions& splits) {
  std::set<TaxonGroup> parts = *splits.begin();
  for (const Bipartition& split : splits) {
    std::set<TaxonGroup> finer;
    for (const TaxonGroup& part : parts) {
      for (const TaxonGroup& side : split) finer.insert(taxa_in_both(part, side));
    }
    finer.erase(TaxonGroup{});
    parts = finer;
  }
  return parts;
}

/// The sum of f (1 - f) over the splits that still divide the parts when some taxa are `gone`.
double variance_without_taxa(const DescribedConflict& conflict, const TaxonGroup& gone) {
  std::map<Bipartition, double> frequencies;
  for (const auto& [splits, frequency] : conflict.arrangements) {
    Bipartitions merged;
    for (const Bipartition& split : splits)
      merged.insert({taxa_not_in(*split.begin(), gone), taxa_not_in(*split.rbegin(), gone)});
    for (const Bipartition& split : merged) frequencies[split] += frequency;
  }
  double sum = 0;
  for (const auto& [split, f] : frequencies) {
    if (!conflict.parts.contains(*split.begin()) && !conflict.parts.contains(*split.rbegin()))
      sum += f * (1 - f);
  }
  return sum;
}

TaxonGroup moving_taxa(const DescribedConflict& conflict) {
  const double total = variance_without_taxa(conflict, {});
  std::multimap<double, TaxonGroup> removed;
  for (const TaxonGroup& part : conflict.parts)
    removed.emplace(total - variance_without_taxa(conflict, part), part);
  const auto best = removed.rbegin();
  const double most = best->first + 1e-9;
  return most >= 0.75 * total && most >= 1.5 * std::next(best)->first ? best->second : TaxonGroup{};
}

double variation_of_bipartition(const Bipartition& split, double f) {
  const auto a = static_cast<double>(split.begin()->size());
  const auto b = static_cast<double>(split.rbegin()->size());
  return f * (1 - f) * (a * std::log2((a + b) / a) + b * std::log2((a + b) / b)) / (a + b);
}

}  // namespace

TaxonGroup taxa_and_root(const Tree& tree, bool rooted) {
  const std::vector<TaxonId> taxa = tree.taxa();
  TaxonGroup all(taxa.begin(), taxa.end());
  if (rooted) all.insert(kNone);
  return all;
}

Bipartition bipartition_of(const TaxonGroup& side, const TaxonGroup& all) {
  return {taxa_in_both(side, all), taxa_not_in(all, side)};
}

Bipartitions bipartitions_of(const Tree& tree, bool rooted) {
  const TaxonGroup all = taxa_and_root(tree, rooted);
  std::vector<TaxonGroup> below(tree.nodes().size());
  Bipartitions splits;
  for (Index i = 0; i < tree.root(); ++i) {
    const Node& node = tree.nodes()[i];
    if (node.is_leaf()) below[i] = {node.taxon};
    below[node.parent].insert(below[i].begin(), below[i].end());
    if (below[i].size() >= 2 && below[i].size() + 2 <= all.size())
      splits.insert(bipartition_of(below[i], all));
  }
  return splits;
}

std::vector<Bipartitions> incompatible_groups(const Bipartitions& splits) {
  std::vector<Bipartitions> groups;
  for (const Bipartition& split : splits) {
    Bipartitions joined{split};
    for (Bipartitions& group : groups) {
      const auto clashes = [&](const Bipartition& other) {
        return bipartitions_clash(split, other);
      };
      if (std::ranges::any_of(group, clashes)) joined.merge(group);
    }
    std::erase(groups, Bipartitions{});
    groups.push_back(joined);
  }
  return groups;
}

DescribedConflict describe_conflict_of(const TreeSet& trees, bool rooted,
                                       const Bipartitions& splits) {
  DescribedConflict conflict{.parts = undivided_groups(splits)};
  double total = 0;
  for (std::size_t tree = 0; tree < trees.size(); ++tree) {
    const TaxonGroup taxa = taxa_and_root(trees[tree], rooted);
    const auto is_absent = [&](const TaxonGroup& part) { return taxa_in_both(part, taxa).empty(); };
    if (trees.info(tree).weight == 0 || std::ranges::any_of(conflict.parts, is_absent)) continue;
    total += trees.info(tree).weight;
    const Bipartitions own = bipartitions_of(trees[tree], rooted);
    Bipartitions& arrangement = conflict.arrangement_of_tree[tree];
    for (const Bipartition& split : splits) {
      if (own.contains(bipartition_of(*split.begin(), taxa))) arrangement.insert(split);
    }
  }
  for (const auto& [tree, arrangement] : conflict.arrangement_of_tree) {
    conflict.arrangements[arrangement] += trees.info(tree).weight / total;
    for (const Bipartition& split : arrangement)
      conflict.frequencies[split] += trees.info(tree).weight / total;
  }
  conflict.mover = moving_taxa(conflict);
  return conflict;
}

AgreementAndConflicts agreement_and_conflicts(const TreeSet& trees, bool rooted) {
  double total = 0;
  std::map<Bipartition, double> frequencies;
  for (std::size_t tree = 0; tree < trees.size(); ++tree) {
    total += trees.info(tree).weight;
    for (const Bipartition& split : bipartitions_of(trees[tree], rooted))
      frequencies[split] += trees.info(tree).weight;
  }
  double variation = 0;
  Bipartitions common;
  for (auto& [split, frequency] : frequencies) {
    frequency /= total;
    variation += variation_of_bipartition(split, frequency);
    if (frequency >= 0.1) common.insert(split);
  }
  AgreementAndConflicts found;
  for (const Bipartitions& group : incompatible_groups(common)) {
    for (const Bipartition& split : group) {
      if (group.size() > 1) {
        found.conflicts[group] += variation_of_bipartition(split, frequencies[split]) / variation;
      } else if (frequencies[split] > 0.5) {
        found.agreed[split] = frequencies[split];
      }
    }
  }
  return found;
}

}  // namespace treeatlas::naive
