#include "present/methods.hpp"

#include <fmt/format.h>

#include <array>

#include "treeatlas/base/text.hpp"

namespace treeatlas {

std::string cite_metric(std::string_view name) {
  const Metric& metric = find_metric(name);
  std::string citation(metric.citation);
  std::erase_if(citation, [](char c) { return c == '(' || c == ')'; });
  return fmt::format("'{}' ({}; {})", metric.name, metric.title, citation);
}

std::size_t burnin_of(const TreeSet& trees) {
  std::size_t dropped = 0;
  for (const Run& run : trees.runs()) dropped += run.burnin;
  return dropped;
}

std::string methods_opening(const TreeSet& trees, std::size_t burnin, const MetricChoice& metric,
                            const Provenance& provenance) {
  return fmt::format(
      "We analysed {}{} with treeatlas {} (command: {}; seed {}). Trees were compared as {} under "
      "the distance {}{}{}.",
      counted(trees.size(), "tree"),
      burnin > 0 ? fmt::format(", after discarding {} as burn-in,", burnin) : "", version(),
      provenance.command, provenance.seed, metric.options.rooted ? "rooted" : "unrooted",
      cite_metric(metric.name),
      metric.options.shared_taxa ? ", on the taxa that each pair shares" : "",
      metric.options.normalize ? ", normalised" : "");
}

std::string methods_of_map(const ScoredMap& map) {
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

std::string methods_of_sample(const std::optional<Sampling>& sampling, std::string_view what) {
  if (!sampling) return {};
  std::string text = fmt::format(" {} a sample of {} of the {}.", what, sampling->points.size(),
                                 sampling->population);
  if (sampling->taxa_measured > 0) {
    text += fmt::format(
        " Each distance was estimated as a weighted sum of that on {} random taxa and the "
        "Robinson-Foulds distance on all, with a root mean square error of {:.1f}%.",
        sampling->taxa_measured, 100 * sampling->distance_error);
  }
  if (sampling->landmarks == 0 || sampling->points.size() == sampling->population) return text;
  return text + fmt::format(
                    " The others were placed by regression of the sample's principal coordinates "
                    "on the squared {}distances to {} landmark trees.",
                    sampling->guide.empty() ? "" : cite_metric(sampling->guide) + " ",
                    sampling->landmarks);
}

}  // namespace treeatlas
