#include "commands/summarize/clade_summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "commands/summarize/annotate.hpp"
#include "commands/summarize/modes.hpp"
#include "commands/time_scale.hpp"
#include "load/remarks.hpp"
#include "tree/consensus.hpp"
#include "tree/hipstr.hpp"
#include "tree/rooting.hpp"
#include "treeatlas/analysis/inventory.hpp"
#include "treeatlas/base/text.hpp"
#include "treeatlas/tree/tree.hpp"

namespace treeatlas {
namespace {

constexpr double kMajority = 0.5;

std::vector<std::string> caveats_of_partial_consensus(const TreeSet& trees,
                                                      const Context& context) {
  constexpr std::size_t kMostNamed = 5;
  const Inventory inventory = take_inventory(trees, context);
  std::vector<std::string> caveats{
      fmt::format("the trees' taxa differ; most often missing (from how many trees): {}",
                  list_missing_taxa(inventory, kMostNamed)),
      "a branch's support is its share of the decisive trees, which have taxa from the groups at "
      "both its ends; they may be few (--format nexus gives their number), and a majority branch "
      "can be missed"};
  if (inventory.taxa.size() > kMostTaxaInPartialConsensus) {
    caveats.push_back(fmt::format("the consensus has only the {} commonest of the {} taxa",
                                  kMostTaxaInPartialConsensus, inventory.taxa.size()));
  }
  for (const auto& [one, other] : inventory.alike_names)
    caveats.push_back(ask_about_spelling(one, other));
  return caveats;
}

/// Fills in what was left to the trees to decide, and refuses what they cannot give.
SummaryOptions settle(SummaryOptions options, const Survey& survey, const Sample& sample,
                      bool rerooted, const Context& context) {
  const bool is_consensus = options.method == SummaryMethod::kConsensus;
  if (is_consensus && !options.threshold) options.threshold = kMajority;
  const bool dated = !options.unrooted && sample.dated && sample.rooted;
  const Heights heights = options.heights.value_or(
      dated && !survey.with_other_taxa ? Heights::kCommonAncestor : Heights::kNotDated);
  options.heights = heights;
  if (survey.with_other_taxa && (!is_consensus || heights != Heights::kNotDated)) {
    TreeSet both = survey.first;
    both.add((*survey.with_other_taxa)[0], survey.with_other_taxa->info(0));
    throw both.error(1,
                     with_spelling_questions(
                         fmt::format("differs in taxa from {}, and such trees have only "
                                     "a consensus and a quartet median; "
                                     "leave out --method and --heights, or give --method quartet",
                                     both.describe(0)),
                         both, context));
  }
  if (survey.with_other_taxa && options.node_table) {
    throw InputError(
        "--nodes is for trees that all have the same taxa; leave it out, or prune the trees with "
        "--keep-taxa");
  }
  bool& rooted = options.metric.options.rooted;
  // Clade credibility is defined on clades, so it uses any roots that the files have.
  const bool keeps_roots =
      !options.unrooted && !rerooted && (sample.shares_root || (!is_consensus && !survey.unrooted));
  rooted =
      rooted || (sample.rooted && !options.unrooted) || heights < Heights::kKeep || keeps_roots;
  if (rooted && survey.unrooted) {
    throw survey.unrooted->error(0,
                                 "is unrooted, so it has no clades or heights; root the trees with "
                                 "--outgroup TAXON, or leave out --rooted and --heights");
  }
  if (heights < Heights::kKeep && survey.without_lengths)
    throw survey.without_lengths->error(
        0, "lacks branch lengths, so it has no heights; leave out --heights");
  return options;
}

/// Without a root of two edges, which are one split.
Tree unrooted_form(const Tree& tree) {
  std::vector<Node> nodes(tree.nodes().begin(), tree.nodes().end());
  std::vector<bool> goes(nodes.size());
  if (tree.root_degree() == 2 && tree.leaf_count() > 2) {
    auto other =
        static_cast<Index>(std::ranges::find(nodes, tree.root(), &Node::parent) - nodes.begin());
    Index inner = tree.root() - 1;
    if (nodes[inner].is_leaf()) std::swap(inner, other);
    nodes[other].length += nodes[inner].length;
    goes[inner] = true;
  }
  return contract_edges(std::move(nodes), goes, false);
}

SummaryPart find_topology(const CladeStream& stream, const CladeCounts& counts,
                          const SummaryOptions& options) {
  const std::string shortage = fmt::format(
      "the {} distinct clades and their forks are too many to hold, so rare ones were left out of "
      "the search",
      counts.distinct);
  if (options.method == SummaryMethod::kConsensus) {
    SummaryPart part{consensus(stream, counts, *options.threshold)};
    if (counts.floor > *options.threshold * counts.total && part.tree.has_polytomy(stream.rooted()))
      part.caveats = {shortage + "; the tree may lack some"};
    return part;
  }
  if (options.method == SummaryMethod::kMcc) {
    const Tree& best = (*counts.best)[0];
    return {stream.rooted() ? best : unrooted_form(best), log_of(counts.best_credibility),
            counts.best->info(0).name};
  }
  const Hipstr found = hipstr(stream, counts,
                              {.pairs_clades = options.method == SummaryMethod::kCcd0,
                               .keeps_majority = options.method == SummaryMethod::kMrHipstr});
  SummaryPart part{
      .tree = found.tree, .log_credibility = log_of(found.credibility), .entropy = found.entropy};
  if (!found.is_exact)
    part.caveats = {shortage +
                    "; the tree scores at least as high as the MCC tree, but may not be the best, "
                    "and the entropy is unknown"};
  if (options.method == SummaryMethod::kMrHipstr && found.majority_lacked > 0) {
    part.caveats.push_back(
        fmt::format("no tree of the sampled clades has all those of the majority, and this one "
                    "lacks {}; --threshold greedy has them all",
                    found.majority_lacked));
  }
  return part;
}

/// Sets the `modes` of the runs too, if given, while the counts are at hand.
SummaryPart summarize_part(const TreeStream& trees, const Survey& survey,
                           const SummaryOptions& options, const TimeScale& scale, Modes* modes,
                           const Context& context) {
  const bool rooted = options.metric.options.rooted;
  if (survey.with_other_taxa) {
    SummaryPart part{consensus(trees.collect(TreeStream::Notes::kNeedless),
                               {*options.threshold, rooted, true}, context)};
    if (modes != nullptr) leave_out_annotations(part, trees);
    return part;
  }
  const CladeStream stream(trees, survey.first, rooted, context);
  SummaryPart part = [&] {
    const CladeCounts counts =
        count_clades(stream, {.find_best = options.method != SummaryMethod::kConsensus});
    if (modes != nullptr) *modes = modes_of_runs(stream, counts, survey);
    return find_topology(stream, counts, options);
  }();
  annotate(part, stream, survey, options, scale);
  return part;
}

std::vector<Run> runs_in(const Survey& survey) {
  std::vector<Run> runs;
  for (std::size_t run = 0; run < survey.run_weights.size(); ++run) {
    if (survey.run_weights[run] > 0) runs.push_back(survey.first.runs()[run]);
  }
  return runs;
}

std::string settings_of(const SummaryPart& part, const Survey& survey, const Summary& summary,
                        std::span<const std::string> outgroup) {
  const SummaryOptions& options = summary.options;
  AnnotationWriter out;
  out.text("program", fmt::format("treeatlas {}", version()));
  out.text("method", kSummaryMethodNames[static_cast<std::size_t>(options.method)]);
  if (options.threshold) out.number("threshold", *options.threshold);
  out.text("heights", kHeightsNames[static_cast<std::size_t>(*options.heights)]);
  out.text("counted", options.metric.options.rooted ? "clades" : "splits");
  out.number("trees", static_cast<double>(survey.trees));
  if (!std::isnan(part.log_credibility)) out.number("log_clade_credibility", part.log_credibility);
  if (!std::isnan(part.entropy)) out.number("entropy", part.entropy);
  if (!std::isnan(part.root_height)) out.number("root_height", part.root_height);
  if (!options.dating.tip_age.empty()) out.text("tip_age", options.dating.tip_age);
  if (!std::isnan(summary.last_date)) {
    out.number("last_date", summary.last_date);
    out.number("years_per_unit", summary.years_per_unit);
  }
  if (!part.source.empty()) out.text("source", part.source);
  for (std::size_t i = 0; i < outgroup.size(); ++i)
    out.text(fmt::format("outgroup{}", i + 1), outgroup[i]);
  const std::vector<Run> runs = runs_in(survey);
  for (std::size_t i = 0; i < runs.size() && runs.size() <= kMostRunsCompared; ++i) {
    out.text(fmt::format("run{}", i + 1), runs[i].name);
    out.number(fmt::format("run{}_burnin", i + 1), static_cast<double>(runs[i].burnin));
  }
  for (std::size_t i = 0; i < part.caveats.size(); ++i)
    out.text(fmt::format("caveat{}", i + 1), part.caveats[i]);
  return out.comment();
}

void add_tree(Summary& summary, const std::string& name, const SummaryPart& part,
              const Survey& survey, std::span<const std::string> outgroup) {
  TreeSet one = summary.tree.empty_copy();
  one.add(part.tree);
  for (const std::string& caveat : part.caveats)
    summary.caveats.push_back(summary.tree.size() == 0 ? caveat
                                                       : fmt::format("in {}, {}", name, caveat));
  summary.tree.add(with_comments_on_nodes(with_outgroup_at_base(one, outgroup)[0]),
                   {.name = name, .comments = settings_of(part, survey, summary, outgroup)});
}

void add_modes(Summary& summary, const TreeStream& trees, const Modes& modes, double weight,
               const TimeScale& scale, std::span<const std::string> outgroup,
               const Context& context) {
  SummaryOptions options = summary.options;
  options.node_table = false;
  constexpr std::size_t kMostNamed = 3;
  for (Index mode = 0; mode < modes.count; ++mode) {
    std::vector<bool> chosen;
    for (const Index own : modes.of_tree) chosen.push_back(own == mode);
    const TreeStream own = trees.subset(std::move(chosen));
    const Survey survey = survey_of(own);
    const SummaryPart part = summarize_part(own, survey, options, scale, nullptr, context);
    Mode& added = summary.modes.emplace_back(
        Mode{survey.trees, survey.weight / weight, {}, part.log_credibility});
    for (const Run& run : runs_in(survey)) added.runs.push_back(run.name);
    const std::string name = fmt::format("mode_{}", mode + 1);
    context.notice(fmt::format("{} stands for {} ({}) of {}", name, counted(added.trees, "tree"),
                               percent(added.share), listed(added.runs, kMostNamed)));
    add_tree(summary, name, part, survey, outgroup);
  }
}

std::vector<std::string> caveats_on_input(const TreeStream& trees, const Survey& survey,
                                          const SummaryOptions& options, const Context& context) {
  if (survey.with_other_taxa) {
    const TreeSet all = trees.collect(TreeStream::Notes::kNeedless);
    require_connected(all, context);
    return caveats_of_partial_consensus(all, context);
  }
  if (options.method == SummaryMethod::kConsensus || !survey.has_polytomies) return {};
  return {
      "some trees have polytomies, and a product of frequencies favours the trees with the fewest "
      "clades; a consensus does not"};
}

void take_results(Summary& summary, const SummaryPart& pooled, const TimeScale& scale) {
  summary.log_credibility = pooled.log_credibility;
  summary.source = pooled.source;
  summary.entropy = pooled.entropy;
  summary.last_date = scale.last_date;
  summary.years_per_unit = scale.years_per_unit;
  summary.left_out = pooled.left_out;
  summary.nodes = pooled.nodes;
}

std::string on_root_date(const SummaryPart& pooled, const TimeScale& scale) {
  const Spread dates = scale.dates_of(pooled.root_heights);
  return fmt::format("the root is at {:.2f} (95%: {:.2f} to {:.2f}), and height 0 at {:.2f}",
                     scale.date_of(pooled.root_height), dates.hpd[0], dates.hpd[1],
                     scale.last_date);
}

}  // namespace

void require_connected(const TreeSet& trees, const Context& context) {
  std::vector<std::vector<Index>> trees_with(trees.taxa().size());
  std::vector<std::size_t> needed;
  for (Index tree = 0; tree < trees.size(); ++tree) {
    for (const TaxonId taxon : trees[tree].taxa()) trees_with[taxon].push_back(tree);
    needed.push_back(std::min<std::size_t>(2, trees[tree].leaf_count()));
  }
  const auto largest = static_cast<Index>(
      std::ranges::max_element(trees.trees(), {}, &Tree::leaf_count) - trees.trees().begin());
  needed[largest] = 0;
  std::vector<Index> joined{largest};
  for (std::size_t next = 0; next < joined.size(); ++next) {
    for (const TaxonId taxon : trees[joined[next]].taxa()) {
      for (const Index tree : std::exchange(trees_with[taxon], {})) {
        if (needed[tree] == 0) continue;
        if (--needed[tree] == 0) joined.push_back(tree);
      }
    }
  }
  const auto apart = std::ranges::find_if(needed, [](std::size_t count) { return count > 0; });
  if (apart == needed.end()) return;
  throw trees.error(
      static_cast<std::size_t>(apart - needed.begin()),
      with_spelling_questions(
          fmt::format(
              "shares under 2 taxa with tree {} and the trees connected to it, so they have no "
              "consensus; give the same taxon the same name in every tree, or summarize "
              "sets of related trees apart",
              trees.info(largest).name),
          trees, context));
}

Tree with_comments_on_nodes(const Tree& tree) {
  std::vector<NodeNote> notes(tree.notes().begin(), tree.notes().end());
  for (NodeNote& note : notes) note.node_comments = std::exchange(note.edge_comments, {});
  return {{tree.nodes().begin(), tree.nodes().end()}, tree.is_rooted(), std::move(notes)};
}

Summary summarize_clades(const TreeStream& trees, const SummaryOptions& options,
                         std::span<const std::string> outgroup, const Context& context) {
  const Survey survey = survey_of(trees);
  const Sample sample = survey.first.sample() ? *survey.first.sample() : decide_sample(trees);
  Summary summary{settle(options, survey, sample, !outgroup.empty(), context),
                  survey.first.empty_copy(), survey.trees};
  const std::vector<std::string> caveats =
      caveats_on_input(trees, survey, summary.options, context);
  const TimeScale scale =
      time_scale(options.dating, survey.first, has_heights(summary.options, survey), context);
  Modes modes;
  SummaryPart pooled = summarize_part(trees, survey, summary.options, scale, &modes, context);
  pooled.caveats.append_range(pooled.input_caveats);
  pooled.caveats.insert(pooled.caveats.begin(), caveats.begin(), caveats.end());
  if (modes.count == 0)
    modes = modes_of_clusters(trees, survey, summary.options.metric.options.rooted, options.seed,
                              context);
  if (modes.count > 0) {
    modes.remark +=
        options.pooled
            ? "; this tree pools them, and without --pooled each mode gets its own"
            : fmt::format("; the first tree pools them, and one for each of {} modes follows",
                          modes.count);
  }
  if (!modes.remark.empty()) pooled.caveats.push_back(modes.remark);
  take_results(summary, pooled, scale);
  summary.modes_from = modes.from;
  add_tree(summary, kSummaryMethodNames[static_cast<std::size_t>(options.method)], pooled, survey,
           outgroup);
  if (scale.has_dates()) context.notice(on_root_date(pooled, scale));
  for (const std::string& caveat : summary.caveats) context.notice(caveat);
  if (!options.pooled) add_modes(summary, trees, modes, survey.weight, scale, outgroup, context);
  for (std::size_t i = pooled.caveats.size(); i < summary.caveats.size(); ++i)
    context.notice(summary.caveats[i]);
  return summary;
}

}  // namespace treeatlas
