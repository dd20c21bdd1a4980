#include "commands/summarize/figure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "commands/summarize/figure_colours.hpp"
#include "load/taxon_sheet.hpp"
#include "present/axis_range.hpp"
#include "tree/labels.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

using DrawnSupports = SummaryFigureOptions::Supports;
using DrawnIntervals = SummaryFigureOptions::Intervals;

/// Beyond so many tips, numbers and a bar at every node would be too crowded to read.
constexpr std::size_t kMostTipsInDetail = 100;
/// Ages that differ by less than this share of the tree's height differ only by rounding.
constexpr double kRoundingOfAges = 1e-3;

/// A number in the comment before the tree, or NA.
double setting_of(const TreeInfo& info, std::string_view key) {
  std::vector<Annotation> settings;
  read_annotations(info.comments, settings);
  const auto found = std::ranges::find(settings, key, &Annotation::key);
  return found == settings.end() ? kNA : parse_number(found->value).value_or(kNA);
}

/// How far the nearest and the furthest tip are from the root.
AxisRange tip_depths(const Tree& tree) {
  std::vector<double> depths(tree.nodes().size());
  AxisRange range;
  for (Index node = tree.root(); node-- > 0;) {
    depths[node] = depths[tree.nodes()[node].parent] + tree.nodes()[node].length;
    if (tree.nodes()[node].is_leaf()) range.include(depths[node]);
  }
  return range;
}

/// Puts a dated tree on an axis of ages, or of dates if its tips have them.
void add_time_axis(TreeDrawing& drawing, const Summary& summary, std::size_t which,
                   const NodeAnnotations& annotations, DrawnIntervals intervals) {
  const TreeInfo& info = summary.tree.info(which);
  const AxisRange depths = tip_depths(summary.tree[which]);
  double root_height = setting_of(info, "root_height");
  // A medoid or a mean has no settings, and is as dated as the trees that it stands for.
  if (summary.metric && summary.tree.sample() && summary.tree.sample()->dated &&
      summary.tree[which].is_rooted())
    root_height = depths.high;
  if (!std::isfinite(root_height)) return;
  const double last_date = summary.last_date;
  const bool has_dates = !std::isnan(last_date);
  const double unit = has_dates ? summary.years_per_unit : 1;
  const auto on_axis = [&](double height) {
    return has_dates ? last_date - height * unit : height;
  };
  const double rounding = kRoundingOfAges * depths.high;
  const bool counts_from_tip = depths.width() > rounding && root_height - depths.high < rounding;
  drawing.scale = has_dates ? TreeDrawing::Scale::kDates : TreeDrawing::Scale::kAges;
  drawing.scale_title = has_dates ? "" : (counts_from_tip ? "Time before the youngest tip" : "Age");
  drawing.interval_title = fmt::format(
      "95% HPD interval of the {}{}", has_dates ? "date" : "age",
      intervals == DrawnIntervals::kMajority ? ", where the support is 0.5 or more" : "");
  drawing.root_time = on_axis(root_height);
  for (std::size_t i = 0; i < drawing.nodes.size(); ++i) {
    DrawnNode& node = drawing.nodes[i];
    node.length *= unit;
    const double as_ancestor = annotations.number(i, "sampled_ancestor");
    node.is_sampled_ancestor = as_ancestor > 0.5;
    if (as_ancestor > 0)
      node.hint += fmt::format("; an ancestor in {} of the trees", percent(as_ancestor));
    const double low = annotations.number(i, "height_95%_HPD", 0);
    const double high = annotations.number(i, "height_95%_HPD", 1);
    if (!(high - low > rounding)) continue;
    const auto [from, to] = std::minmax({on_axis(low), on_axis(high)});
    node.hint += has_dates ? fmt::format("; date {:.2f} to {:.2f}", from, to)
                           : fmt::format("; age {:.4g} to {:.4g}", from, to);
    const bool is_minority = annotations.number(i, "posterior") < 0.5;
    if (intervals == DrawnIntervals::kAll ||
        (intervals == DrawnIntervals::kMajority && !is_minority))
      node.interval = {from, to};
  }
}

void add_supports(TreeDrawing& drawing, const Tree& tree, DrawnSupports style) {
  const std::vector<LabelParts> labels = label_parts(tree);
  std::vector<double> supports(labels.size(), kNA);
  for (std::size_t i = 0; i + 1 < labels.size(); ++i) {
    const std::vector<double> fields = support_fields(labels[i].supports);
    if (!fields.empty() && !tree.nodes()[i].is_leaf()) supports[i] = fields.front();
  }
  // Only a medoid, which keeps the labels of its file, may have percentages.
  const double whole =
      std::ranges::any_of(supports, [](double each) { return each > 1; }) ? 100 : 1;
  for (std::size_t i = 0; i < supports.size(); ++i) {
    if (std::isnan(supports[i])) continue;
    const double share = supports[i] / whole;
    const std::string text = share == 1 ? "1" : fmt::format("{:.2f}", share);
    DrawnNode& node = drawing.nodes[i];
    node.hint += "; support " + text;
    if (style == DrawnSupports::kNumbers) node.support = text;
    if (style == DrawnSupports::kDots) node.support_dot = share;
  }
}

std::string meaning_of_supports(const Summary& summary) {
  if (summary.metric) return "Support in the tree's file";
  const bool is_posterior =
      std::ranges::any_of(summary.tree.runs(), [](const Run& run) { return !run.sampler.empty(); });
  return is_posterior ? "Posterior probability" : "Frequency among the trees";
}

ColourChoice choose_colours(const Summary& summary, const SummaryFigureOptions& options,
                            const Context& context) {
  const NodeAnnotations annotations(summary.tree[0]);
  ColourChoice choice{.tip_column = options.colour_tips};
  if (options.colour_branches.empty()) {
    const std::vector<std::string> traits = discrete_traits(annotations);
    if (traits.size() == 1) choice.branches = traits.front();
  } else if (lower_case(options.colour_branches) != "none") {
    choice.branches =
        find_annotation(annotations, options.colour_branches, "--colour-branches", false);
  }
  if (!options.pies.empty())
    choice.pies = find_annotation(annotations, options.pies, "--pies", true);
  if (!options.colour_tips.empty())
    choice.tips = taxon_factor(options.meta, options.colour_tips, summary.tree.taxa(), context);
  return choice;
}

TreeDrawing drawing_of(const Summary& summary, std::size_t which,
                       const SummaryFigureOptions& options, const ColourChoice& colours) {
  const Tree& tree = summary.tree[which];
  const NodeAnnotations annotations(tree);
  TreeDrawing drawing{.nodes = drawn_nodes(tree, summary.tree.taxa()),
                      .scale = TreeDrawing::Scale::kLengths,
                      .names = options.names,
                      .support_title = meaning_of_supports(summary)};
  const std::vector<Index> sizes = clade_sizes(tree);
  for (std::size_t i = 0; i < sizes.size(); ++i)
    drawing.nodes[i].hint =
        sizes[i] == 1 ? drawing.nodes[i].label : fmt::format("{} taxa", sizes[i]);
  const bool is_small = tree.leaf_count() <= kMostTipsInDetail;
  add_supports(
      drawing, tree,
      options.supports.value_or(is_small ? DrawnSupports::kNumbers : DrawnSupports::kDots));
  add_time_axis(
      drawing, summary, which, annotations,
      options.intervals.value_or(is_small ? DrawnIntervals::kAll : DrawnIntervals::kMajority));
  colour_drawing(drawing, tree, annotations, colours);
  if (options.cladogram) drawing.scale = TreeDrawing::Scale::kCladogram;
  if (!options.scale_title.empty()) drawing.scale_title = options.scale_title;
  if (!tree.is_rooted()) drawing.remarks.emplace_back("The tree is unrooted.");
  if (which == 0 && !summary.modes_from.empty())
    drawing.remarks.push_back(
        fmt::format("This tree pools {} that disagree.",
                    summary.modes_from == "runs" ? "runs" : "clusters of trees"));
  if (options.fold > 0) fold_to_rows(drawing, options.fold);
  return drawing;
}

}  // namespace

std::vector<TreeDrawing> summary_drawings(const Summary& summary,
                                          const SummaryFigureOptions& options,
                                          const Context& context) {
  const ColourChoice colours = choose_colours(summary, options, context);
  std::vector<TreeDrawing> drawings;
  drawings.reserve(summary.tree.size());
  for (std::size_t i = 0; i < summary.tree.size(); ++i)
    drawings.push_back(drawing_of(summary, i, options, colours));
  return drawings;
}

}  // namespace treeatlas
