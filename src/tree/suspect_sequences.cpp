#include "tree/suspect_sequences.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>

#include "tree/collapse.hpp"
#include "tree/least_length.hpp"
#include "tree/sample.hpp"
#include "tree/taxon_departures.hpp"

namespace treeatlas {
namespace {

// A displacement is suspect if it passes the upper quartile by a margin that one exchange of
// neighbours does not reach. In a small tree such an exchange changes more of a taxon's paths.
constexpr double kUsualDisplacement = 0.75;
constexpr double kDisplacementMargin = 0.22;
constexpr double kMarginInSmallTree = 0.6;

// A stretch is suspect if it is e^0.4, or half as much again, beyond a multiple of the upper
// decile. Deep coalescence gives lengths a long tail, which a quartile would not see.
constexpr double kUsualStretch = 0.9;
constexpr double kStretchMargin = 0.4;
constexpr double kStretchDeciles = 2.5;
/// In a gene that hardly varies one substitution is many times the usual distance, so an overlong
/// sequence must also reach this share of the distances in a typical gene.
constexpr double kLeastOverlongDistance = 0.5;

constexpr std::size_t kTreesScoredTogether = 32;

struct TreeScores {
  /// For each leaf.
  std::vector<TaxonId> taxa;
  std::vector<float> displacements;
  std::vector<float> stretches;
  double scale = kNA;
};

std::vector<TreeScores> score_sequences(const TreeSet& trees, const UsualPaths& usual,
                                        const Context& context) {
  std::vector<TreeScores> scores(trees.size());
  parallel_blocks(context, trees.size(), kTreesScoredTogether, [&](auto begin, auto end) {
    TaxonDepartures departures(usual);
    for (std::size_t tree = begin; tree < end; ++tree) {
      if (trees[tree].leaf_count() < TaxonDepartures::kFewestToBeOverlong) continue;
      departures.assign(trees[tree]);
      const std::span<const TaxonId> taxa = departures.paths().taxa();
      scores[tree] = {{taxa.begin(), taxa.end()},
                      std::vector<float>(taxa.size()),
                      departures.stretches(),
                      departures.scale()};
      for (std::size_t leaf = 0; leaf < taxa.size(); ++leaf)
        scores[tree].displacements[leaf] = static_cast<float>(departures.displacement(leaf));
    }
  });
  return scores;
}

/// For each taxon, its values that are not NA, or none if those are too few.
std::vector<std::vector<float>> scores_by_taxon(std::span<const TreeScores> scores,
                                                std::vector<float> TreeScores::* values,
                                                std::size_t taxa) {
  std::vector<std::vector<float>> of_taxon(taxa);
  for (const TreeScores& tree : scores) {
    for (std::size_t leaf = 0; leaf < tree.taxa.size(); ++leaf) {
      if (!std::isnan((tree.*values)[leaf]))
        of_taxon[tree.taxa[leaf]].push_back((tree.*values)[leaf]);
    }
  }
  for (std::vector<float>& own : of_taxon) {
    if (own.size() < kFewestTreesToJudge) own.clear();
  }
  return of_taxon;
}

/// For each taxon, the greater of its own quantile and that of all the taxa, which is steadier when
/// the trees are few. NA for a taxon without values.
std::vector<double> upper_quantiles(std::vector<std::vector<float>> of_taxon, double share) {
  std::vector<float> all;
  for (const std::vector<float>& own : of_taxon) all.insert(all.end(), own.begin(), own.end());
  const float pooled = order_statistic(all, share);
  std::vector<double> quantiles;
  quantiles.reserve(of_taxon.size());
  for (std::vector<float>& own : of_taxon)
    quantiles.push_back(own.empty() ? kNA : std::max(order_statistic(own, share), pooled));
  return quantiles;
}

/// How much each taxon varies among the trees, and so what is too much.
class SequenceLimits {
 public:
  SequenceLimits(std::span<const TreeScores> scores, std::size_t taxa)
      : displacement_(upper_quantiles(scores_by_taxon(scores, &TreeScores::displacements, taxa),
                                      kUsualDisplacement)) {
    auto stretches = scores_by_taxon(scores, &TreeScores::stretches, taxa);
    for (std::vector<float>& own : stretches) {
      const float median = order_statistic(own, 0.5);
      median_stretch_.push_back(median);
      for (float& stretch : own) stretch -= median;
    }
    stretch_ = upper_quantiles(std::move(stretches), kUsualStretch);
    std::vector<float> scales;
    for (const TreeScores& tree : scores) {
      if (!std::isnan(tree.scale)) scales.push_back(static_cast<float>(tree.scale));
    }
    typical_scale_ = order_statistic(scales, 0.5);
  }

  bool has_lengths() const {
    return std::ranges::any_of(stretch_, [](double decile) { return !std::isnan(decile); });
  }

  double misplacement(TaxonId taxon, double displacement, double paths) const {
    return displacement /
           (displacement_[taxon] + kDisplacementMargin + kMarginInSmallTree / (paths + 1));
  }

  double stretch(const TreeScores& tree, std::size_t leaf) const {
    return tree.stretches[leaf] - median_stretch_[tree.taxa[leaf]];
  }

  double overlength(const TreeScores& tree, std::size_t leaf) const {
    const double beyond_others = kStretchMargin + kStretchDeciles * stretch_[tree.taxa[leaf]];
    const double far_enough = std::log(kLeastOverlongDistance * typical_scale_ / tree.scale);
    return stretch(tree, leaf) / std::max(beyond_others, far_enough);
  }

  /// A bound on the severity that needs no count of paths, which are fewer than the leaves.
  double worst_case(const TreeScores& tree, std::size_t leaf) const {
    return std::fmax(misplacement(tree.taxa[leaf], tree.displacements[leaf],
                                  static_cast<double>(tree.taxa.size())),
                     overlength(tree, leaf));
  }

 private:
  std::vector<double> displacement_;
  std::vector<double> median_stretch_;
  std::vector<double> stretch_;
  double typical_scale_ = kNA;
};

/// A misplaced landmark displaces its old and new neighbours too, so the worst are set aside one
/// by one, and the other leaves are judged without them.
std::vector<double> misplacements_in_turn(TaxonDepartures& departures,
                                          const SequenceLimits& limits) {
  const LandmarkPaths& paths = departures.paths();
  const auto misplacement = [&](std::size_t leaf) {
    return limits.misplacement(paths.taxa()[leaf], departures.displacement(leaf),
                               departures.path_count(leaf));
  };
  std::vector<double> found(paths.taxa().size(), kNA);
  while (true) {
    std::optional<std::size_t> worst_row;
    double worst = 1;
    for (std::size_t row = 0; row < paths.rows(); ++row) {
      const std::size_t leaf = paths.leaf_of_row(row);
      if (!std::isnan(found[leaf]) || !(misplacement(leaf) > worst)) continue;
      worst = misplacement(leaf);
      worst_row = row;
    }
    if (!worst_row) break;
    found[paths.leaf_of_row(*worst_row)] = worst;
    departures.ignore_row(*worst_row);
  }
  for (std::size_t leaf = 0; leaf < found.size(); ++leaf) {
    if (std::isnan(found[leaf])) found[leaf] = misplacement(leaf);
  }
  return found;
}

/// Sets `beside` for the suspects of one tree, which are in the order of their taxa.
void find_sound_neighbours(const Tree& tree, const Taxa& taxa,
                           std::span<SuspectSequence> suspects) {
  // The distance is in halves of an edge, since the two edges at a root are one.
  using Nearest = std::tuple<Index, std::string_view, TaxonId>;
  const std::span<const Node> nodes = tree.nodes();
  std::vector<Nearest> nearest(nodes.size(), {kNone / 2, {}, kNone});
  const auto pass_on = [&](Index from, Index to) {
    Nearest further = nearest[from];
    std::get<0>(further) += std::max(from, to) == tree.root() && tree.root_degree() == 2 ? 1 : 2;
    nearest[to] = std::min(nearest[to], further);
  };
  const auto suspect_at = [&](Index node) {
    return std::ranges::equal_range(suspects, nodes[node].taxon, {}, &SuspectSequence::taxon);
  };
  for (Index node = 0; node < tree.root(); ++node) {
    if (nodes[node].is_leaf() && suspect_at(node).empty())
      nearest[node] = {0, taxa.name(nodes[node].taxon), nodes[node].taxon};
    pass_on(node, nodes[node].parent);
  }
  for (Index node = tree.root(); node-- > 0;) {
    pass_on(nodes[node].parent, node);
    for (SuspectSequence& suspect : suspect_at(node)) suspect.beside = std::get<2>(nearest[node]);
  }
}

std::vector<SuspectSequence> suspects_in_tree(const TreeSet& trees, Index tree,
                                              const TreeScores& scores, const UsualPaths& usual,
                                              const SequenceLimits& limits) {
  TaxonDepartures departures(usual);
  departures.assign(trees[tree]);
  const std::vector<double> misplacements = misplacements_in_turn(departures, limits);
  std::vector<SuspectSequence> suspects;
  for (std::size_t leaf = 0; leaf < scores.taxa.size(); ++leaf) {
    const SuspectSequence sequence{tree, scores.taxa[leaf], misplacements[leaf],
                                   limits.overlength(scores, leaf),
                                   std::exp(limits.stretch(scores, leaf))};
    if (sequence.severity() > 1) suspects.push_back(sequence);
  }
  std::ranges::sort(suspects, {}, &SuspectSequence::taxon);
  find_sound_neighbours(trees[tree], trees.taxa(), suspects);
  return suspects;
}

/// An edge at a program's least length is arbitrary, so crossing it is no misplacement.
TreeSet without_arbitrary_edges(const TreeSet& trees, const Context& context) {
  const std::optional<LeastLength> least = find_least_length(trees);
  return least ? collapse_short_edges(trees, least->limit, false, context.quiet()).collect()
               : trees;
}

}  // namespace

double SuspectSequence::severity() const { return std::fmax(misplacement, overlength); }

SequenceSearch find_suspect_sequences(const TreeSet& trees, const Context& context) {
  const TreeSet resolved = without_arbitrary_edges(trees, context);
  const UsualPaths usual(resolved, !sample_of(trees).dated, context);
  const std::vector<TreeScores> scores = score_sequences(resolved, usual, context);
  const SequenceLimits limits(scores, trees.taxa().size());
  SequenceSearch search{.has_lengths = limits.has_lengths()};
  std::vector<Index> doubtful;
  for (Index tree = 0; tree < trees.size(); ++tree) {
    search.unjudged += trees[tree].leaf_count();
    for (std::size_t leaf = 0; leaf < scores[tree].taxa.size(); ++leaf) {
      const double severity = limits.worst_case(scores[tree], leaf);
      search.judged += std::isnan(severity) ? 0 : 1;
      if (severity > 1 && (doubtful.empty() || doubtful.back() != tree)) doubtful.push_back(tree);
    }
  }
  search.unjudged -= search.judged;
  std::vector<std::vector<SuspectSequence>> found(doubtful.size());
  parallel_for(context, doubtful.size(), [&](std::size_t i) {
    found[i] = suspects_in_tree(resolved, doubtful[i], scores[doubtful[i]], usual, limits);
  });
  for (const auto& own : found)
    search.suspects.insert(search.suspects.end(), own.begin(), own.end());
  std::ranges::sort(search.suspects, {}, [&](const SuspectSequence& suspect) {
    return std::tuple(-suspect.severity(), suspect.tree,
                      std::string_view(trees.taxa().name(suspect.taxon)));
  });
  return search;
}

TreeSet without_sequences(const TreeSet& trees, std::span<const SuspectSequence> gone) {
  if (gone.empty()) return trees;
  std::vector<std::vector<TaxonId>> gone_from(trees.size());
  for (const SuspectSequence& sequence : gone) gone_from[sequence.tree].push_back(sequence.taxon);
  std::vector<TaxonId> renamed = all_indices(trees.taxa().size());
  TreeSet pruned = trees.empty_copy();
  for (std::size_t i = 0; i < trees.size(); ++i) {
    if (gone_from[i].size() == trees[i].leaf_count()) continue;
    for (const TaxonId taxon : gone_from[i]) renamed[taxon] = kNone;
    pruned.add(gone_from[i].empty() ? trees[i] : relabelled(trees[i], renamed), trees.info(i));
    for (const TaxonId taxon : gone_from[i]) renamed[taxon] = taxon;
  }
  return pruned;
}

}  // namespace treeatlas
