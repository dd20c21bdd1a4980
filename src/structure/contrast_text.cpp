// A contrast of clades in words, tables and JSON.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>

#include "treeatlas/base/text.hpp"
#include "treeatlas/structure/contrast.hpp"

namespace treeatlas {
namespace {

constexpr std::size_t kMostNamed = 3;

}  // namespace

/// Of the clades that tell about as much as the first, the smallest, since those can be read; one
/// move of a subtree changes a whole chain of larger ones. None repeats most of another's taxa.
std::vector<const CladeDifference*> named_clades(const CladeContrast& contrast) {
  constexpr double kBand = 0.1;
  std::vector<const CladeDifference*> clear;
  for (const CladeDifference& clade : contrast.clades) {
    if (clade.is_clear) clear.push_back(&clade);
  }
  std::ranges::stable_sort(clear, {}, [&](const CladeDifference* clade) {
    return std::pair(
        std::floor((1 - clade->separation / contrast.clades.front().separation) / kBand),
        clade->side.size());
  });
  std::vector<const CladeDifference*> chosen;
  for (const CladeDifference* const clade : clear) {
    const auto repeats = [&](const CladeDifference* other) {
      std::vector<TaxonId> shared;
      std::ranges::set_intersection(clade->side, other->side, std::back_inserter(shared));
      return clade->high == other->high && 2 * shared.size() > clade->side.size();
    };
    if (chosen.size() < kMostNamed && std::ranges::none_of(chosen, repeats))
      chosen.push_back(clade);
  }
  return chosen;
}

std::vector<std::vector<std::string>> taxa_of_named_clades(const CladeContrast& contrast) {
  std::vector<std::vector<std::string>> all;
  for (const CladeDifference* const clade : named_clades(contrast))
    all.push_back(pick(contrast.taxon_names, clade->side));
  return all;
}

std::string on_effective_sizes(std::span<const TreeChain> chains,
                               std::span<const std::string> names) {
  constexpr std::size_t kMostGroups = 4;
  std::vector<std::string> parts;
  for (Index group = 0; group < names.size(); ++group) {
    std::size_t trees = 0;
    double effective = 0;
    for (const TreeChain& chain : chains) {
      if (chain.group != group || chain.lag == 1) continue;
      trees += chain.trees.size();
      effective += chain.effective_size();
    }
    if (trees > 0)
      parts.push_back(fmt::format("{:.0f} for {} of {}", effective, trees, names[group]));
  }
  if (parts.empty()) return {};
  return fmt::format("Neighbouring trees are alike, so they count as fewer: about {}.",
                     listed(parts, kMostGroups));
}

double interval_end(const CladeDifference& clade, std::size_t group, bool upper) {
  const double share = clade.frequencies[group];
  if (std::isnan(share) || share == (upper ? 1 : 0)) return share;
  const double trees = clade.effective[group];
  using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  const double end = boost::math::ibeta_inv(share * trees + 0.5, (1 - share) * trees + 0.5,
                                            upper ? 0.975 : 0.025, InDoubles());
  // A share of much less than one tree can lie beyond the quantile.
  return upper ? std::max(end, share) : std::min(end, share);
}

std::string on_clades(const CladeContrast& contrast) {
  constexpr std::size_t kMostTaxa = 4;
  if (contrast.groups.size() < 2 || contrast.clades.empty()) return {};
  const std::vector<std::string>& groups = contrast.short_names;
  std::vector<std::string> parts;
  for (const CladeDifference* const clade : named_clades(contrast)) {
    parts.push_back(fmt::format("({}) group together in {} of {} but {} of {}",
                                listed(pick(contrast.taxon_names, clade->side), kMostTaxa),
                                percent(clade->frequencies[clade->high]), groups[clade->high],
                                percent(clade->frequencies[clade->low]), groups[clade->low]));
  }
  if (parts.empty()) return "No clade is clearly commoner in one group than in another.";
  return fmt::format("What differs: {}.", fmt::join(parts, "; "));
}

Table clade_table(const CladeContrast& contrast) {
  Table table;
  const auto add = [&](std::string name, const auto& cell) {
    table.add_each(std::move(name), contrast.listed_clades(), cell);
  };
  using Clade = const CladeDifference&;
  add("taxa", [&](Clade clade) {
    return fmt::format("{}", fmt::join(pick(contrast.taxon_names, clade.side), ","));
  });
  add("size", [](Clade clade) { return clade.side.size(); });
  add("high",
      [&](Clade clade) { return clade.high == clade.low ? "NA" : contrast.groups[clade.high]; });
  add("low",
      [&](Clade clade) { return clade.high == clade.low ? "NA" : contrast.groups[clade.low]; });
  add("difference", &CladeDifference::difference);
  add("separation", [](Clade clade) { return clade.high == clade.low ? kNA : clade.separation; });
  for (std::size_t group = 0; group < contrast.groups.size(); ++group) {
    const std::string& name = contrast.groups[group];
    add("frequency:" + name, [&](Clade clade) { return clade.frequencies[group]; });
    add("informative:" + name, [&](Clade clade) { return clade.informative[group]; });
    add("lower:" + name, [&](Clade clade) { return interval_end(clade, group, false); });
    add("upper:" + name, [&](Clade clade) { return interval_end(clade, group, true); });
  }
  for (std::size_t group = 0; group < contrast.groups.size(); ++group)
    add("effective:" + contrast.groups[group], [&](Clade clade) { return clade.effective[group]; });
  return table;
}

Table taxon_table(const CladeContrast& contrast) {
  Table table;
  table.add_each("taxon", contrast.taxa,
                 [&](const TaxonMovement& taxon) { return contrast.taxon_names[taxon.taxon]; });
  table.add_each("shift", contrast.taxa, &TaxonMovement::shift);
  table.add_each("instability", contrast.taxa, &TaxonMovement::instability);
  return table;
}

}  // namespace treeatlas
