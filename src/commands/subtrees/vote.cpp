// Classification by the vote of a cloud.

#include <fmt/core.h>

#include <algorithm>

#include "commands/subtrees/parts.hpp"
#include "load/dependence.hpp"
#include "points/held_out.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// The fold of each tree of the cohort. The blocks of a chain stay together.
Labels folds_of(Cohort cohort, std::size_t wanted, std::uint64_t seed, const Context& context) {
  return deal_folds(make_comparable(cohort, {.taxa = false}, context).units, wanted, seed);
}

/// For each tree, the winning group and its share of the classifiers. A tie goes to the group whose
/// classifiers were the surer.
std::vector<Vote> poll(const Clouds& clouds, const Cohort& cohort, const Labels& folds,
                       const Voting& voting, const Context& context) {
  const std::size_t sets = clouds.clouds.front().trees.size();

  using Tally = std::pair<std::size_t, double>;
  std::vector<std::vector<Tally>> tallies(clouds.clouds.size(),
                                          std::vector<Tally>(cohort.group_names.size()));
  for (std::size_t set = 0; set < sets; ++set) {
    Matrix distances = distances_on_set(clouds, set, context);
    parallel_for(context, tallies.size(), [&](std::size_t tree) {
      const std::span<double> row = distances.row(tree).first(folds.size());
      for (std::size_t other = 0; tree < folds.size() && other < folds.size(); ++other) {
        if (folds[other] == folds[tree]) row[other] = kNA;
      }
      const Vote cast = vote(row, cohort.groups, voting);
      // The metric may be undefined on this subtree.
      if (cast.label == kNone) return;
      ++tallies[tree][cast.label].first;
      tallies[tree][cast.label].second += cast.share;
    });
    context.progress("voting", set + 1, sets);
  }
  std::vector<Vote> votes;
  for (const std::vector<Tally>& tally : tallies) {
    const auto best = std::ranges::max_element(tally);
    votes.push_back(best->first == 0
                        ? Vote()
                        : Vote{static_cast<Index>(best - tally.begin()),
                               static_cast<double>(best->first) / static_cast<double>(sets)});
  }
  return votes;
}

Table vote_table(const TreeSet& trees, const Cohort& cohort, std::span<const Vote> votes,
                 bool with_groups) {
  Table table;
  table.add("tree", trees.names());
  if (with_groups) table.add("group", pick(cohort.group_names, cohort.groups));
  add_votes(table, cohort, votes);
  return table;
}

void score(CloudReport& report, const Cohort& cohort, std::span<const Vote> votes,
           std::size_t classifiers) {
  const double accuracy = accuracy_of(votes, cohort.groups);
  const double baseline = baseline_of(cohort.groups);
  report.numbers = {{"accuracy", accuracy}, {"baseline", baseline}};
  report.findings = {
      fmt::format("The vote of {} names {} of held-out trees rightly; always naming "
                  "the largest group gives {}.",
                  counted(classifiers, "subtree"), percent(accuracy), percent(baseline))};
  report.findings.push_back(
      on_chance(accuracy, baseline, cluster_sizes(cohort.units).size(), "clouds"));
  std::erase(report.findings, "");
}

}  // namespace

CloudReport classify_by_clouds(const TreeSet& trees, std::size_t known, const CloudOptions& options,
                               const CloudVoting& voting, const Context& context) {
  const std::vector<Index> all = all_indices(trees.size());
  const Cohort cohort =
      make_cohort(trees.subset(std::span(all).first(known)), voting.cohort, context);
  const TreeSet fresh = trees.subset(std::span(all).subspan(known));
  TreeSet both = cohort.trees;
  for (std::size_t i = 0; i < fresh.size(); ++i) both.add(fresh[i], fresh.info(i));
  const Clouds clouds = clouds_of(both, options, context);
  require_few_distances(clouds, static_cast<double>(clouds.clouds.front().trees.size()));
  const Labels folds = folds_of(cohort, voting.folds, options.seed, context);
  Voting with_neighbours = voting.voting;
  settle_neighbours(with_neighbours, "--neighbours", folds, context);
  const std::vector<Vote> votes = poll(clouds, cohort, folds, with_neighbours, context);

  CloudReport report = report_on(clouds);
  score(report, cohort, votes, clouds.clouds.front().trees.size());
  const std::size_t smallest = std::ranges::min(cluster_sizes(cohort.groups));
  if (2 * (smallest - 1) <= with_neighbours.neighbours && with_neighbours.neighbours > 1) {
    report.caveats.push_back(fmt::format(
        "a group of {} is easily outvoted; choose fewer --neighbours", counted(smallest, "tree")));
  }
  if (fresh.size() > 0) {
    report.tables.push_back(
        {"predictions", vote_table(fresh, cohort, std::span(votes).last(fresh.size()), false)});
  }
  report.tables.push_back(
      {"trees", vote_table(cohort.trees, cohort, std::span(votes).first(folds.size()), true)});
  return report;
}

}  // namespace treeatlas
