#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "commands/clades/hypotheses.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

constexpr std::size_t kMostTaxaInAnswer = 4;
/// With more clades than this, each has one line and the table has the rest.
constexpr std::size_t kMostCladesInFull = 5;

std::string with_error(const MonteCarloMean& frequency) {
  constexpr double kPercent = 100;
  if (frequency.mean == 0) return fmt::format("none of the {}", counted(frequency.trees, "tree"));
  if (frequency.mean == 1) return fmt::format("all {}", counted(frequency.trees, "tree"));
  std::string share =
      fmt::format("{} of the {}", percent(frequency.mean), counted(frequency.trees, "tree"));
  if (std::isnan(frequency.error)) return share;
  return fmt::format("{} (Monte Carlo error {:.1f} points)", share, kPercent * frequency.error);
}

std::string on_age(const Spread& age, const TimeScale& scale) {
  if (!scale.has_dates())
    return fmt::format("{:.4g} (95%: {:.4g} to {:.4g})", age.median, age.hpd[0], age.hpd[1]);
  const Spread date = scale.dates_of(age);
  return fmt::format("{:.2f} (95%: {:.2f} to {:.2f})", date.median, date.hpd[0], date.hpd[1]);
}

std::string on_asked_clade(const AskedClade& clade, const HypothesisAnswers& answers) {
  const std::string name = clade.name.empty()
                               ? "(" + listed(clade.taxa, kMostTaxaInAnswer) + ")"
                               : fmt::format("The {} taxa of {}", clade.taxa.size(), clade.name);
  const MonteCarloMean& frequency = clade.pooled.frequency;
  if (frequency.trees == 0)
    return name + ": no tree has enough of these taxa, and of the others, to say.";
  std::string line = fmt::format(
      "{} {} in {}.", name,
      clade.taxa.size() == 1 ? "is" : (answers.rooted ? "form a clade" : "group together"),
      with_error(frequency));
  if (answers.scale && !std::isnan(clade.pooled.age.median)) {
    line += fmt::format(" {} {} is {}.", clade.taxa.size() == 1 ? "Its" : "Their common ancestor's",
                        answers.scale->has_dates() ? "date" : "age",
                        on_age(clade.pooled.age, *answers.scale));
  }
  return line;
}

std::string on_intruders(const AskedClade& clade) {
  constexpr std::size_t kMostNamed = 3;
  constexpr double kWorthNaming = 0.1;
  std::vector<std::string> named;
  for (const auto& [name, share] : clade.intruders) {
    if (share >= kWorthNaming && named.size() < kMostNamed)
      named.push_back(fmt::format("{} ({})", name, percent(share)));
  }
  if (named.empty()) return {};
  return fmt::format("  Most often among them: {}.", listed(named, kMostNamed));
}

void add_groups(std::vector<std::string>& lines, const AskedClade& clade,
                const HypothesisAnswers& answers) {
  constexpr std::size_t kMostGroups = 4;
  if (answers.groups.size() > kMostGroups) return;
  for (std::size_t group = 0; group < answers.groups.size(); ++group) {
    const CladeEstimate& own = clade.by_group[group];
    std::string line =
        fmt::format("  {}: {}", answers.groups[group],
                    own.frequency.trees == 0 ? "no tree can say" : with_error(own.frequency));
    if (answers.scale && !std::isnan(own.age.median))
      line += "; " + on_age(own.age, *answers.scale);
    lines.push_back(line + ".");
  }
}

std::string on_membership(const AskedTree& tree) {
  const TreeStanding& standing = tree.standing;
  if (std::isnan(standing.level))
    return "cannot be ranked among the sampled trees, since it or they are not fully resolved";
  if (!standing.is_credible)
    return "ranks below the sampled trees, but they are too few to put it outside the 95% credible "
           "set";
  std::string text =
      fmt::format("is {} the 95% credible set: ", *standing.is_credible ? "in" : "outside");
  if (standing.is_counted && standing.frequency == 0)
    return text + "no sampled tree has its topology";
  if (standing.is_counted)
    return text + percent(standing.frequency) + " of the sampled trees have its topology";
  if (*standing.is_credible && standing.level > kCredibleMass)
    return text + "it ties with trees at the set's edge, so more trees could change that";
  text += percent(standing.level) +
          " of the sampled trees are at least as probable, judged by their clades";
  const bool is_close = std::abs(standing.level - kCredibleMass) < 2 * tree.level_error;
  return is_close ? text + ", which is too close to 95% to be sure" : text;
}

void add_tree_lines(std::vector<std::string>& lines, const AskedTree& tree,
                    const HypothesisAnswers& answers) {
  constexpr std::size_t kMostNamed = 3;
  const auto names = [&](const std::vector<TaxonId>& taxa) {
    return listed(pick(answers.trees.taxa().names(), taxa), kMostTaxaInAnswer);
  };
  const std::vector<CladeStanding>& clades = tree.standing.clades;
  const auto rejected =
      static_cast<std::size_t>(std::ranges::count_if(clades, &CladeStanding::is_rejected));
  const auto rare = static_cast<std::size_t>(std::ranges::count_if(
      clades, [](const CladeStanding& clade) { return clade.frequency < CladeStanding::kRare; }));
  lines.push_back(fmt::format("{} {}.",
                              answers.asked_trees.size() == 1 ? "The tree" : "Tree " + tree.name,
                              on_membership(tree)));
  lines.push_back(fmt::format(
      "  The sample rejects {} of its {}{}{}.", rejected == 0 ? "none" : std::to_string(rejected),
      counted(clades.size(), tree.rooted ? "clade" : "split"),
      rejected == 0 || tree.standing.usually_rejected < 1
          ? ""
          : fmt::format(", and about {:.0f} in each of its own trees",
                        tree.standing.usually_rejected),
      rare == rejected ? ""
                       : fmt::format("; {} in under 5% of the trees, with no strong rival",
                                     counted(rare - rejected, "other is", "others are"))));
  for (std::size_t named = 0; const CladeStanding& clade : clades) {
    if (!clade.is_rejected() || ++named > kMostNamed) continue;
    lines.push_back(fmt::format("  ({}) is in {} of the trees, against {} for ({}).",
                                names(clade.taxa),
                                clade.frequency == 0 ? "none" : percent(clade.frequency),
                                percent(clade.rival_frequency), names(clade.rival)));
  }
}

std::string on_topologies(const RankedTopologies& ranked) {
  const std::size_t trees = ranked.of_tree.size();
  if (ranked.unrepeated == 1) {
    return fmt::format(
        "No topology repeats among the {}, so the 95% credible set cannot be listed; --tree says "
        "whether a given tree is in it.",
        counted(trees, "tree"));
  }
  const std::string start = fmt::format("The {} trees have {}; the commonest has {}.", trees,
                                        counted(ranked.shares.size(), "topology", "topologies"),
                                        percent(ranked.shares.front()));
  if (ranked.credible > 0)
    return fmt::format("{} The 95% credible set has {}.", start, ranked.credible);
  return fmt::format(
      "{} It takes {} to hold 95% of them. The 95% credible set is larger and cannot be listed, "
      "since {} of the trees have a topology seen only once; --tree says whether a given tree is "
      "in it.",
      start, ranked.holding_most, percent(ranked.unrepeated));
}

}  // namespace

std::vector<std::string> verdict(const HypothesisAnswers& answers) {
  std::vector<std::string> lines;
  for (const AskedClade& clade : answers.clades) {
    lines.push_back(on_asked_clade(clade, answers));
    if (answers.clades.size() > kMostCladesInFull) continue;
    add_groups(lines, clade, answers);
    lines.push_back(on_intruders(clade));
  }
  if (!answers.clades.empty() && !answers.rooted)
    lines.emplace_back(
        "The trees are taken as unrooted, so taxa group together if one branch parts them from all "
        "the others.");
  if (answers.scale && !answers.scale->has_dates() && answers.scale->anchor == kNone)
    lines.emplace_back(
        "Ages are medians over all the trees, with or without the clade, and count back from the "
        "youngest tip.");
  for (const AskedTree& tree : answers.asked_trees) add_tree_lines(lines, tree, answers);
  if (answers.topologies) lines.push_back(on_topologies(*answers.topologies));
  for (const std::string& caveat : answers.caveats) lines.push_back(as_sentence(caveat));
  std::erase(lines, "");
  return lines;
}

}  // namespace treeatlas
