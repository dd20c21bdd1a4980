#include "commands/methods.hpp"

#include <fmt/core.h>

#include <fmt/format.h>
#include "treeatlas/analysis/compare.hpp"
#include "treeatlas/analysis/converge.hpp"
#include "treeatlas/analysis/explore.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

std::string cited(std::string_view name) {
  const Metric& metric = find_metric(name);
  std::string citation(metric.citation);
  std::erase_if(citation, [](char c) { return c == '(' || c == ')'; });
  return fmt::format("'{}' ({}; {})", metric.name, metric.title, citation);
}

std::string opening(const TreeSet& trees, std::size_t burnin, const MetricChoice& metric,
                    const Provenance& provenance) {
  return fmt::format(
      "We analysed {}{} with treeatlas {} (command: {}; seed {}). Trees were compared as {} under "
      "the distance {}{}{}.",
      counted(trees.size(), "tree"),
      burnin > 0 ? fmt::format(", after discarding {} as burn-in,", burnin) : "", version(),
      provenance.command, provenance.seed, metric.options.rooted ? "rooted" : "unrooted",
      cited(metric.name), metric.options.shared_taxa ? ", on the taxa that each pair shares" : "",
      metric.options.normalize ? ", normalised" : "");
}

std::size_t burnin_of(const TreeSet& trees) {
  std::size_t dropped = 0;
  for (const Run& run : trees.runs()) dropped += run.burnin;
  return dropped;
}

std::string on_map(const ScoredMap& map) {
  constexpr std::array kMethods{"principal coordinates (Gower 1966)",
                                "principal coordinates with the correction of Cailliez (1983)",
                                "the method of Sammon (1969)",
                                "non-metric scaling (Kruskal 1964)",
                                "curvilinear components (Demartines & Hérault 1997)",
                                "diffusion (Coifman & Lafon 2006)",
                                "Laplacian eigenmaps (Belkin & Niyogi 2003)",
                                "t-SNE (van der Maaten 2014)",
                                "distances to landmark trees",
                                "the embedding of Bourgain (1985)"};
  return fmt::format(
      " Trees were mapped by {}; in two dimensions, trustworthiness was {:.3f} and continuity "
      "{:.3f} (Venna & Kaski 2001).",
      kMethods.at(static_cast<std::size_t>(map.request.method)), map.score_in(2).trustworthiness,
      map.score_in(2).continuity);
}

std::string on_sample(const std::optional<Sampling>& sampling, std::string_view what) {
  if (!sampling) return {};
  std::string text = fmt::format(" {} a sample of {} of the {}.", what, sampling->points.size(),
                                 sampling->population);
  if (sampling->landmarks == 0) return text;
  return text + fmt::format(
                    " The others were placed by regression of the sample's principal coordinates "
                    "on the squared {}distances to {} landmark trees.",
                    sampling->guide.empty() ? "" : cited(sampling->guide) + " ",
                    sampling->landmarks);
}

std::string on_checks(const Structure& structure) {
  std::vector<std::string> required;
  for (const Check& check : structure.checks) required.push_back(check.requirement);
  const Check& deciding = structure.deciding_check();
  return fmt::format(" Clusters required {}. {} ({} {:.3g}, against {:.3g}).",
                     fmt::join(required, "; and "),
                     deciding.passed ? "These checks were passed" : "The last check failed",
                     deciding.name, deciding.statistic, deciding.limit);
}

}  // namespace

std::string methods_paragraph(const Exploration& result, const Provenance& provenance) {
  std::string text =
      opening(result.trees, burnin_of(result.trees), result.options.metric, provenance);
  if (!result.structure.search.trials.empty()) {
    text += fmt::format(
        " Following Smith (2022), the {} distinct trees, less {} far from their nearest "
        "neighbours, were clustered on those distances "
        "by k-medoids (Schubert & Rousseeuw 2021), k-means (Hartigan & Wong 1979), spectral "
        "clustering (Ng et al. 2002) and minimax "
        "linkage (Bien & Tibshirani 2011) for k from 2 to {}.{}",
        result.counts.size(),
        counted(static_cast<std::size_t>(std::ranges::count(result.labels, 0)), "outlier"),
        result.structure.search.trials.back().k, on_checks(result.structure));
  }
  text += on_sample(result.sampling, "Of the distinct trees, all pairs were compared only in");
  if (const auto& check = result.cross_check) {
    text += fmt::format(" The search was repeated under {}{}.", cited(check->metric),
                        check->is_sample ? fmt::format(", on {} trees", check->points.size()) : "");
  }
  return text + on_map(result.map);
}

std::string methods_paragraph(const Convergence& result, const Provenance& provenance) {
  const ConvergeOptions& limits = result.options;
  return opening(result.trees, result.burnin.size(), limits.metric, provenance) +
         fmt::format(
             " Convergence of {} required an average standard deviation of split frequencies below "
             "{} (over splits with a frequency of 0.1 "
             "or more in some run), a largest difference in split frequency below {}, and a "
             "Fréchet correlation effective sample size "
             "(Magee et al. 2024) and a pseudo-ESS of at least {} in each run. These criteria were "
             "{}met.",
             result.runs.size() > 1 ? counted(result.runs.size(), "run")
                                    : "the one run, its first half against its second,",
             limits.max_asdsf, limits.max_difference, limits.min_ess,
             result.converged() ? "" : "not ") +
         on_map(result.map);
}

std::string methods_paragraph(const Comparison& result, const Provenance& provenance) {
  const CompareOptions& options = result.options;
  std::string text =
      opening(result.cohort.trees, burnin_of(result.cohort.trees), options.metric, provenance) +
      fmt::format(
          " The {} groups were compared by PERMANOVA (Anderson 2001), a test of spread (Anderson "
          "2006) and the energy test (Székely & Rizzo "
          "2004), with {} permutations, and by the distance between their {}, with a {:g}% "
          "interval from {} {}.",
          result.groups.size(), options.permutations,
          result.has_means ? "Fréchet means" : "medoids", 100 * options.level,
          options.bootstrap.replicates,
          options.bootstrap.subsample > 0 ? "subsamples" : "bootstrap replicates");
  if (!options.cohort.unit.empty())
    text += fmt::format(" Trees with the same {} were permuted and resampled together.",
                        options.cohort.unit);
  if (!result.dependence.chains.empty())
    text += " MCMC traces were thinned to independence for the tests, and resampled in blocks.";
  text += on_sample(result.sampling, "Tests, centres and intervals used");
  return result.view.map ? text + on_map(*result.view.map) : text;
}

}  // namespace treeatlas
