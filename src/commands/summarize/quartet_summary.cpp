#include "commands/summarize/quartet_summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "commands/summarize/clade_summary.hpp"
#include "load/remarks.hpp"
#include "tree/hanging.hpp"
#include "tree/partial_consensus.hpp"
#include "tree/quartet_median.hpp"
#include "tree/rooting.hpp"
#include "tree/sample.hpp"
#include "tree/several_tips.hpp"
#include "tree/tree_completion.hpp"
#include "treeatlas/analysis/inventory.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// The root joins the `median` as a missing taxon would, from a median of the rooted trees.
Tree rooted_as_the_trees(const Tree& median, const TreeSet& trees, const Context& context) {
  for (std::size_t i = 0; i < trees.size(); ++i) {
    if (!trees[i].is_rooted())
      throw trees.error(i, "is unrooted; root the trees with --outgroup, or leave out --rooted");
  }
  const auto root = static_cast<TaxonId>(trees.taxa().size());
  const Tree guide = with_root_as_taxon(rough_quartet_median(trees, {true}, context), root);
  return rooted_at_taxon(completed_from(median, guide, false), root);
}

/// As many draws of one tip of each taxon as there is time for, one after another.
TreeSet many_draws_of_tips(const TreeSet& trees, std::uint64_t seed) {
  constexpr std::size_t kMostDraws = 100;
  constexpr std::size_t kMostTips = 1'000'000;
  const std::size_t draws =
      std::clamp<std::size_t>(kMostTips / (trees.size() * most_leaves(trees)), 1, kMostDraws);
  TreeSet all = trees.empty_copy();
  RandomStream random(seed, 0);
  for (std::size_t i = 0; i < draws * trees.size(); ++i)
    all.add(with_one_tip_each(trees[i / draws], random), {.weight = trees.info(i / draws).weight});
  return all;
}

/// The trees are `drawn` down to one tip of each taxon.
std::vector<std::string> caveats_on_median(const QuartetMedian& median, const TreeSet& drawn,
                                           bool had_several_tips, const Context& context) {
  constexpr std::size_t kMostNamed = 5;
  std::vector<std::string> caveats;
  if (median.tied_branches > 0) {
    caveats.push_back(fmt::format("{} the trees no better than another would, and so {} arbitrary",
                                  counted(median.tied_branches, "branch fits", "branches fit"),
                                  median.tied_branches == 1 ? "is" : "are"));
  }
  if (had_several_tips) {
    caveats.emplace_back(
        "some species have several tips: the score is over all choices of one tip of each, and the "
        "branches' labels are estimates from random choices");
  }
  if (drawn.all_have_same_taxa()) return caveats;
  const Inventory inventory = take_inventory(drawn, context);
  caveats.push_back(
      fmt::format("the trees' taxa differ; most often missing (from how many trees): {}",
                  list_missing_taxa(inventory, kMostNamed)));
  for (const auto& [one, other] : inventory.alike_names)
    caveats.push_back(ask_about_spelling(one, other));
  return caveats;
}

std::string on_quartet_score(const QuartetMedian& median) {
  const auto rounded = [](double count) { return std::round(100 * count) / 100; };
  const std::string share =
      median.resolved > 0
          ? fmt::format("{:.15g} of the trees' {:.15g} quartets ({})", rounded(median.score),
                        rounded(median.resolved), percent(median.score / median.resolved))
          : fmt::format("{:.15g} of the trees' quartets", rounded(median.score));
  return fmt::format(
      "the best tree found agrees with {}; a branch's label is the share of trees "
      "that have it, and 'support' says how sure it is",
      share);
}

std::string settings_of_median(const Summary& summary) {
  AnnotationWriter out;
  out.text("program", fmt::format("treeatlas {}", version()));
  out.text("method", "quartet");
  out.text("heights", "none");
  out.number("trees", static_cast<double>(summary.trees));
  out.number("quartet_score", summary.quartet_score);
  for (std::size_t i = 0; i < summary.caveats.size(); ++i)
    out.text(fmt::format("caveat{}", i + 1), summary.caveats[i]);
  return out.comment();
}

}  // namespace

Summary summarize_quartets(const TreeSet& written, SummaryOptions options,
                           std::span<const std::string> outgroup, const Context& context) {
  const TreeSet trees = as_analysed(written);
  const bool has_copies = has_several_tips(trees);
  const TreeSet drawn = has_copies ? with_one_tip_each(trees, options.seed) : trees;
  require_connected(drawn, context);
  bool& rooted = options.metric.options.rooted;
  rooted = rooted || (sample_of(trees).rooted && !options.unrooted);
  // Edges of length 0 count here, as in other programs, or the scores could not be compared. They
  // are still no support for a branch's label.
  const QuartetMedian median = quartet_median(written, {}, context);
  Summary summary{options, trees.empty_copy(), trees.size()};
  summary.quartet_score = median.score;
  summary.caveats = caveats_on_median(median, drawn, has_copies, context);
  const auto node_count = [](const Tree& tree) { return tree.nodes().size(); };
  if (!std::ranges::equal(trees.trees(), written.trees(), {}, node_count, node_count)) {
    summary.caveats.emplace_back(
        "some inner edges have length 0, and their quartets count, as in ASTRAL, although they may "
        "be arbitrary; --collapse-length 0 leaves them out");
  }

  TreeSet one = trees.empty_copy();
  one.add(with_decisive_shares(
      rooted ? rooted_as_the_trees(median.tree, trees, context) : median.tree,
      has_copies ? many_draws_of_tips(trees, options.seed) : trees, !has_copies));
  const std::vector<std::string> shared =
      options.unrooted ? std::vector<std::string>() : shared_outgroup(trees);
  summary.tree.add(
      with_comments_on_nodes(with_outgroup_at_base(one, outgroup.empty() ? shared : outgroup)[0]),
      {.name = "quartet", .comments = settings_of_median(summary)});
  context.notice(on_quartet_score(median));
  for (const std::string& caveat : summary.caveats) context.notice(caveat);
  return summary;
}

}  // namespace treeatlas
