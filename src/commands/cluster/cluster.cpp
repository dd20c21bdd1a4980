#include "treeatlas/analysis/cluster.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "load/metadata.hpp"
#include "points/measure.hpp"
#include "points/sample_plan.hpp"
#include "stats/centres.hpp"
#include "stats/embeddings.hpp"
#include "structure/find_structure.hpp"
#include "tree/weights.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

std::vector<std::size_t> possible_ks(const Points& points, std::vector<std::size_t> ks) {
  if (ks.empty()) ks = usual_ks(points.distances.rows());
  if (ks.empty()) ks = {std::min<std::size_t>(2, points.distances.rows())};
  const std::size_t apart = spread_landmarks(points.distances, std::ranges::max(ks)).size();
  std::erase_if(ks, [&](std::size_t k) { return k > apart; });
  if (!ks.empty()) return ks;
  throw InputError(
      fmt::format("there {} only {}{}; choose a smaller -k", apart == 1 ? "is" : "are",
                  counted(apart, "distinct tree"),
                  points.metric ? fmt::format(" under '{}'", points.metric->name) : ""));
}

/// The mean of each cluster of a finished `trial`, which gains their caveat.
std::vector<Tree> means_of_clusters(const Points& points, ClusterTrial& trial, const Labels& labels,
                                    const Context& context) {
  const TreeMeans means =
      find_metric(points.metric->name).means(*points.trees, points.metric->options, context);
  const Labels of_tree = pick(labels, points.distinct.of_tree);
  const std::vector<double> weights = weights_of(*points.trees);
  std::vector<std::unique_ptr<Centre>> centres(std::ranges::max(trial.labels) + std::size_t{1});
  const auto find = [&](std::size_t cluster) {
    std::vector<double> members = members_of(of_tree, static_cast<Index>(cluster));
    std::ranges::transform(members, weights, members.begin(), std::multiplies());
    centres[cluster] = means.find(members, nullptr);
  };
  parallel_for(context, centres.size(), find, "means");
  trial.caveat = means.caveat;
  std::vector<Tree> trees;
  for (const auto& centre : centres)
    trees.push_back(dynamic_cast<const TreeCentre&>(*centre).tree());
  return trees;
}

/// k-means with the metric's own means, which it keeps for each k. Repeats pull a mean towards
/// them, so each point has its count.
std::vector<ClusterTrial> by_true_means(const Points& points, std::span<const std::size_t> ks,
                                        std::uint64_t seed,
                                        std::map<std::size_t, std::vector<Tree>>& centres,
                                        const Context& context) {
  require_equal_weights(*points.trees, "k-means");
  const TreeMeans means = centres_of(points, context);
  std::vector<ClusterTrial> trials;
  for (const std::size_t k : ks) {
    const KMeans found = k_means(points.distances, points.counts, means.find, k, seed, context);
    const Labels& own = found.labels;
    trials.push_back(
        {ClusterMethod::kKMeans, k, in_order_of_appearance(own), found.cost, {}, means.caveat});
    for (std::size_t i = 0; i < own.size(); ++i) {
      if (trials.back().labels[i] == centres[k].size())
        centres[k].push_back(dynamic_cast<const TreeCentre&>(*found.centres[own[i]]).tree());
    }
  }
  return trials;
}

/// The best of the trials by this method, or by any.
std::size_t best_of(std::span<const ClusterTrial> trials, std::optional<ClusterMethod> method) {
  const auto merit = [&](const ClusterTrial& trial) {
    return std::tuple(trial.method == method.value_or(trial.method), trial.admissible,
                      std::isnan(trial.silhouette) ? -1 : trial.silhouette);
  };
  return static_cast<std::size_t>(std::ranges::max_element(trials, {}, merit) - trials.begin());
}

using NamedLabels = std::pair<std::string, Labels>;

/// Over the first tree of each point, as the silhouette is; `kNone` takes no part.
Table agreement_of(std::span<const NamedLabels> clusterings) {
  Table::Texts firsts;
  Table::Texts seconds;
  Table::Numbers bits;
  for (std::size_t a = 0; a < clusterings.size(); ++a) {
    for (const auto& [name, labels] : clusterings.subspan(a + 1)) {
      std::vector<Index> known = all_indices(labels.size());
      std::erase_if(known, [&, &own = labels](Index i) { return own[i] == kNone; });
      firsts.push_back(clusterings[a].first);
      seconds.push_back(name);
      bits.push_back(known.empty() ? kNA
                                   : variation_of_information(pick(clusterings[a].second, known),
                                                              pick(labels, known)));
    }
  }
  Table table;
  table.add("first", std::move(firsts));
  table.add("second", std::move(seconds));
  table.add("variation_of_information", std::move(bits));
  return table;
}

/// The camps, or their two clearest sides, if `ks` allows that many clusters.
std::optional<ClusterTrial> trial_of_camps(const Structure& structure, const Points& points,
                                           std::span<const std::size_t> ks,
                                           const Context& context) {
  if (structure.camps.empty()) return {};
  ClusterTrial trial{ClusterMethod::kCamps, structure.medoids.size(), structure.labels};
  if (!ks.empty() && std::ranges::count(ks, trial.k) == 0) {
    if (std::ranges::count(ks, 2) == 0) return {};
    trial.k = 2;
    Labels side_of_camp(structure.medoids.size());
    for (std::size_t tree = 0; tree < structure.camps.size(); ++tree) {
      if (structure.camps[tree] != kNone)
        side_of_camp[structure.camps[tree]] = structure.first_two_camps[tree];
    }
    trial.labels = pick(side_of_camp, trial.labels);
  }
  trial.labels = in_order_of_appearance(trial.labels);
  trial.silhouette = mean_silhouettes(points.distances, {&trial.labels, 1}, context).front();
  trial.admissible = true;
  return trial;
}

/// Gives every point a label under a division of the sample.
class Labeller {
 public:
  /// If the sample is not every point, this places the others, and tests that on the `best` trial.
  Labeller(Points& points, const Structure& structure, const ClusterTrial& best, std::uint64_t seed,
           const Context& context)
      : sample_(points.sample) {
    if (!points.sampling) return;
    const ScoredMap map =
        draw_map(points.distances, {.dimensions = kMostDimensions, .seed = seed}, false, context);
    places_ = place_every_point(points, best.labels, map.in(2).axes, map, context);
    if (!structure.camps.empty()) camps_ = pick(structure.camps, points.distinct.first_tree);
  }

  Labels operator()(const ClusterTrial& trial) const {
    if (places_.empty()) return trial.labels;
    Labels labels = labels_at(places_, trial.labels);
    if (trial.method != ClusterMethod::kCamps) return labels;
    // Camps are known for every tree, and need no placing.
    std::map<Index, Index> label_of_camp;
    for (const Index point : sample_) label_of_camp[camps_[point]] = labels[point];
    label_of_camp.erase(kNone);
    for (std::size_t point = 0; point < labels.size(); ++point) {
      if (const auto found = label_of_camp.find(camps_[point]); found != label_of_camp.end())
        labels[point] = found->second;
    }
    return labels;
  }

 private:
  std::vector<Index> sample_;
  std::vector<Place> places_;
  Labels camps_;
};

void describe(Clustering& result, const Points& points, const Labeller& labels_of,
              const ClusterOptions& options, const Context& context) {
  const std::vector<ClusterTrial>& trials = result.structure.search.trials;
  const auto add_labels = [&](std::string name, const Labels& labels) {
    result.labels.add_each(std::move(name), points.distinct.of_tree,
                           [&](Index point) { return labels[point] + 1; });
  };
  result.labels.add("tree", points.roster->names());
  add_labels("cluster", labels_of(trials[result.best]));
  if (points.sampling) {
    const bool are_camps = trials[result.best].method == ClusterMethod::kCamps;
    context.notice(result.caveats.emplace_back(on_sample_and_placing(
        points, are_camps ? "the silhouette and the centres are" : "the clusters are",
        !are_camps)));
    result.sampling = points.sampling;
  }
  std::vector<NamedLabels> clusterings;
  for (const ClusterMethod method : options.methods) {
    const ClusterTrial& trial = trials[best_of(trials, method)];
    clusterings.emplace_back(name_of(method), labels_of(trial));
    if (options.methods.size() > 1) add_labels(name_of(method), clusterings.back().second);
    if (!trial.caveat.empty()) context.notice(result.caveats.emplace_back(trial.caveat));
  }
  if (!options.against.empty()) {
    const Factor other = Metadata(*points.roster, {&options.against, 1}, {&options.by, 1}, context)
                             .factor(options.by, Metadata::Values::kCategories, context);
    clusterings.emplace_back(options.against, pick(other.of_tree, points.distinct.first_tree));
  }
  result.agreement = agreement_of(clusterings);
  const ClusterTrial& best = trials[result.best];
  const std::string_view objection = result.structure.deciding_check().objection;
  if (!result.structure.camps.empty()) {
    const std::size_t camps = result.structure.medoids.size();
    if (best.method == ClusterMethod::kCamps && best.k == camps) return;
    context.notice(result.caveats.emplace_back(fmt::format(
        "by their splits the trees form {} camps, which -k best gives if there is no --method",
        camps)));
  } else if (!objection.empty()) {
    context.warn(result.caveats.emplace_back(
        fmt::format("these clusters are no structure: their silhouette is {:.2f}, but {}",
                    best.silhouette, objection)));
  } else if (trials.size() > 1 && !best.admissible && best.k > 1) {
    context.warn(
        result.caveats.emplace_back("every clustering tried has a cluster of only a few trees, "
                                    "which are outliers rather than structure"));
  } else if (best.k > trials.front().k && best.k == trials.back().k) {
    context.notice(result.caveats.emplace_back(
        "the best k is the largest tried, so there may be more clusters"));
  }
}

}  // namespace

Strength Clustering::strength() const {
  const ClusterTrial& trial = structure.search.trials[best];
  const bool was_judged = structure.camps.empty() ? structure.search.best.has_value()
                                                  : trial.method == ClusterMethod::kCamps;
  return was_judged ? structure.strength() : strength_of(trial.silhouette);
}

Clustering cluster(Points points, ClusterOptions options, const Context& context) {
  const bool may_take_camps = options.methods.empty();
  if (may_take_camps) options.methods = {ClusterMethod::kKMedoids};
  constexpr std::size_t kAxes = 50;
  constexpr std::size_t kStarts = 10;
  const Matrix& distances = points.distances;
  const std::vector<std::size_t> ks = possible_ks(points, options.ks);
  std::map<std::size_t, std::vector<Tree>> means;
  const bool with_means = points.metric && has_means(*points.metric);
  // The mean of ranked trees takes a search, which is too slow for every round of k-means. Their
  // distances are Euclidean, so they are divided by their coordinates, and the means come last.
  const bool means_come_last = with_means && find_metric(points.metric->name).has_slow_mean;
  std::vector<ClusterTrial> trials;
  for (const ClusterMethod method : options.methods) {
    std::ranges::move(
        method == ClusterMethod::kKMeans && with_means && !means_come_last
            ? by_true_means(points, ks, options.seed, means, context)
            : run_clustering(distances, method, ks,
                             {options.seed, options.affinity, kAxes, kStarts}, context),
        std::back_inserter(trials));
  }
  Clustering result{
      .metric = points.metric,
      .caveats = points.caveats,
      .structure = find_structure(
          points, {.seed = options.seed, .sets_outliers_aside = false, .trials = std::move(trials)},
          context)};
  ClusterSearch& search = result.structure.search;
  result.best = search.best.value_or(best_of(search.trials, std::nullopt));
  if (auto camps = may_take_camps ? trial_of_camps(result.structure, points, options.ks, context)
                                  : std::nullopt) {
    options.methods = {ClusterMethod::kCamps};
    result.best = search.trials.size();
    search.trials.push_back(*std::move(camps));
  }
  ClusterTrial& best = search.trials[result.best];
  const Labeller labels_of(points, result.structure, best, options.seed, context);
  if (means_come_last && best.method == ClusterMethod::kKMeans)
    means[best.k] = means_of_clusters(points, best, labels_of(best), context);
  if (points.trees) result.centres = points.trees->empty_copy();
  for (Index label = 0; label <= std::ranges::max(best.labels); ++label) {
    if (best.method == ClusterMethod::kKMeans && !means.empty()) {
      result.centre_names.push_back(fmt::format("mean_{}", label + 1));
      result.centres->add(means[best.k][label], {.name = result.centre_names.back()});
      continue;
    }
    const Index point = best.medoids.empty() ? medoid(distances, members_of(best.labels, label))
                                             : best.medoids[label];
    const Index tree = points.distinct.first_tree[points.sample[point]];
    result.centre_names.push_back(points.roster->info(tree).name);
    if (points.trees)
      result.centres->add((*points.trees)[tree], {.name = result.centre_names.back()});
  }
  describe(result, points, labels_of, options, context);
  return result;
}

Table trial_table(std::span<const ClusterTrial> trials) {
  Table table;
  table.add_each("method", trials, [](const ClusterTrial& trial) { return name_of(trial.method); });
  table.add_each("k", trials, &ClusterTrial::k);
  table.add_each("silhouette", trials, &ClusterTrial::silhouette);
  table.add_each("admissible", trials, &ClusterTrial::admissible);
  table.add_each("cost", trials, &ClusterTrial::cost);
  return table;
}

}  // namespace treeatlas
