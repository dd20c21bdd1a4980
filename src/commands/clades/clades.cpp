#include "treeatlas/analysis/clades.hpp"

#include <fmt/core.h>

#include "load/dependence.hpp"
#include "points/measure.hpp"
#include "present/json_parts.hpp"
#include "structure/find_structure.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

TreeGroups clusters_of(const TreeSet& trees, const CladesOptions& options, std::string& caveat,
                       const Context& context) {
  Points points = measure_distinct(trees, options.metric, options.sample, options.seed,
                                   Incomparable::kLeaveOut, 0, context);
  const Points sample = points.sampling ? points : Points();
  Structure structure = find_structure(points, {.seed = options.seed}, context);
  if (points.sampling && structure.camps.empty()) {
    caveat = fmt::format(
        "the clusters are estimated from {} of the {} distinct trees, and the others placed by "
        "them; 'explore' says how well",
        sample.sample.size(), points.sampling->population);
    if (points.sampling->taxa_measured > 0) caveat += ". Their distances are estimates too";
  }
  if (!structure.has_clusters()) {
    context.notice(
        "no clusters were found, so the trees are one group; name others with --by, or give a file "
        "for each");
    return {{"all"}, Labels(trees.size())};
  }
  if (points.sampling) {
    ScoredMap map = draw_map(sample.distances,
                             {.dimensions = kMostDimensions, .seed = options.seed}, true, context);
    place_others(structure, points, sample, std::array{&map}, context);
  }
  order_by_weight(structure, points);
  return groups_of(structure, points.distinct);
}

/// One run is one set of trees, and so are three or more files of one tree each.
bool seeks_clusters(const TreeSet& trees, const CladesOptions& options) {
  if (options.clusters || !options.cohort.by.empty()) return options.clusters;
  const std::size_t runs = trees.runs().size();
  return options.cohort.meta.empty() && (runs == 1 || (runs > 2 && runs >= trees.size()));
}

CladeContrast contrast_groups(const TreeSet& trees, const TreeGroups& groups, std::string caveat,
                              const ContrastOptions& settings, const Context& context) {
  CladeContrast contrast = contrast_clades(trees, groups, settings, context);
  std::string sizes = on_effective_sizes(groups.chains, contrast.short_names);
  if (!sizes.empty()) contrast.caveats.push_back(sizes + " The intervals allow for that");
  if (!caveat.empty()) contrast.caveats.insert(contrast.caveats.begin(), std::move(caveat));
  return contrast;
}

CladeContrast contrast_clusters(const TreeSet& trees, const CladesOptions& options,
                                const ContrastOptions& settings, const Context& context) {
  std::string caveat;
  TreeGroups groups = clusters_of(trees, options, caveat, context);
  groups.chains = find_chains(trees, groups.of_tree, {.rooted = settings.rooted}, context);
  return contrast_groups(trees, groups, caveat, settings, context);
}

CladeContrast contrast_cohort(const TreeSet& trees, const CohortOptions& options,
                              const ContrastOptions& settings, const Context& context) {
  Cohort cohort = make_cohort(trees, options, context);
  const Dependence dependence = make_comparable(cohort, {.rooted = settings.rooted}, context);
  return contrast_groups(cohort.trees, groups_of(cohort, dependence.chains), cohort.on_gaps,
                         settings, context);
}

std::string on_taxa(const CladeContrast& contrast) {
  constexpr std::size_t kMostNamed = 3;
  const bool has_groups = contrast.groups.size() > 1;
  std::vector<std::string> names;
  for (const TaxonMovement& taxon : contrast.taxa) {
    if (names.size() < kMostNamed && (has_groups ? taxon.shift : taxon.instability) > 0)
      names.push_back(contrast.taxon_names[taxon.taxon]);
  }
  if (names.empty()) return {};
  return fmt::format("The taxa that move most {}: {}.",
                     has_groups ? "between the groups" : "among the trees",
                     listed(names, kMostNamed));
}

}  // namespace

CladeContrast find_clades(const TreeSet& trees, const CladesOptions& options,
                          const Context& context) {
  const ContrastOptions settings{rooted_as_sample(options.metric, trees).options.rooted, true};
  check_trees(trees, find_metric("rf"), {.rooted = settings.rooted, .shared_taxa = true});
  if (options.clusters && !options.cohort.by.empty())
    throw InputError("give either --by or --clusters");
  if (!options.cohort.unit.empty() && seeks_clusters(trees, options))
    throw InputError("--unit is for groups that are known beforehand; name those with --by");
  CladeContrast contrast = seeks_clusters(trees, options)
                               ? contrast_clusters(trees, options, settings, context)
                               : contrast_cohort(trees, options.cohort, settings, context);
  contrast.most_listed = options.top;
  return contrast;
}

std::vector<std::string> verdict(const CladeContrast& contrast) {
  std::vector<std::string> lines{on_clades(contrast), on_taxa(contrast)};
  for (const std::string& caveat : contrast.caveats) lines.push_back(as_sentence(caveat));
  std::erase(lines, "");
  return lines;
}

std::string to_json(const CladeContrast& contrast, const Provenance& provenance) {
  const std::vector<Index> groups = all_indices(contrast.groups.size());
  Json json = measured_document(provenance, std::nullopt, contrast.caveats);
  json["verdict"] = verdict(contrast);
  json["groups"] = array_of(groups, [&](Index group) {
    return Json{{"name", contrast.groups[group]}, {"trees", contrast.group_sizes[group]}};
  });
  json["named_clades"] = taxa_of_named_clades(contrast);
  json["clades"] = array_of(contrast.listed_clades(), [&](const CladeDifference& clade) {
    const bool is_told = clade.high != clade.low;
    return Json{{"taxa", pick(contrast.taxon_names, clade.side)},
                {"high", or_null(is_told, contrast.groups[clade.high])},
                {"low", or_null(is_told, contrast.groups[clade.low])},
                {"difference", clade.difference()},
                {"separation", or_null(is_told, clade.separation)},
                {"frequencies", clade.frequencies},
                {"informative", clade.informative},
                {"effective", clade.effective},
                {"intervals", array_of(groups, [&](Index group) {
                   return Json::array(
                       {interval_end(clade, group, false), interval_end(clade, group, true)});
                 })}};
  });
  json["taxa"] = json_of_table(taxon_table(contrast));
  return text_of(json);
}

}  // namespace treeatlas
