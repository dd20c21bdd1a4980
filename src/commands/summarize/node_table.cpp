#include "commands/summarize/node_table.hpp"

#include <algorithm>
#include <functional>
#include <ranges>

namespace treeatlas {
namespace {

/// The taxa below each node, by name and between commas.
std::vector<std::string> taxa_below(const Tree& tree, const Taxa& taxa) {
  const std::span<const Node> nodes = tree.nodes();
  std::vector<std::vector<std::string_view>> names(nodes.size());
  std::vector<std::string> texts(nodes.size());
  for (Index i = 0; i < nodes.size(); ++i) {
    std::vector<std::string_view> own = std::move(names[i]);
    if (nodes[i].is_leaf()) own.emplace_back(taxa.name(nodes[i].taxon));
    for (const std::string_view name : own)
      texts[i].append(texts[i].empty() ? "" : ",").append(name);
    if (i == tree.root()) break;
    std::vector<std::string_view>& above = names[nodes[i].parent];
    above.append_range(own);
    std::ranges::inplace_merge(above, above.end() - std::ssize(own));
  }
  return texts;
}

class NodeColumns {
 public:
  NodeColumns(const AnnotatedTree& placed, std::span<const NodeSummary> summaries,
              const TimeScale& scale)
      : placed_(&placed),
        summaries_(summaries),
        scale_(&scale),
        rows_(all_indices(summaries.size())) {
    // The root of an unrooted tree has no split.
    if (!placed.tree.is_rooted()) rows_.pop_back();
    std::ranges::reverse(rows_);
    std::ranges::stable_partition(rows_,
                                  [&](Index node) { return !placed.tree.nodes()[node].is_leaf(); });
  }

  void add_clades(const Taxa& taxa) {
    const std::vector<Index> sizes = clade_sizes(placed_->tree);
    table_.add("taxa", pick(taxa_below(placed_->tree, taxa), rows_));
    add("size", [&](Index node) { return sizes[node]; });
    add("posterior", [&](Index node) { return summaries_[node].frequency; });
    add("length", [&](Index node) { return placed_->tree.nodes()[node].length; });
  }

  void add_ages(Heights rule) {
    add_heights("", [&](Index node) {
      Spread height = height_under(rule, summaries_[placed_->height_from[node]]);
      height.mean = placed_->heights[node];
      return height;
    });
    const auto is_ancestor = [](const NodeSummary& node) { return node.sampled_ancestor > 0; };
    if (std::ranges::none_of(summaries_, is_ancestor)) return;
    add("sampled_ancestor", [&](Index node) {
      return placed_->tree.nodes()[node].is_leaf() ? summaries_[node].sampled_ancestor : kNA;
    });
  }

  void add_run(std::size_t run, const std::string& name, Heights rule) {
    add("posterior:" + name, [&](Index node) { return summaries_[node].run_frequencies[run]; });
    if (placed_->heights.empty()) return;
    add_heights(":" + name, [&](Index node) {
      Spread height = summaries_[placed_->height_from[node]].run_heights[run];
      if (rule == Heights::kMedian) height.mean = height.median;
      return height;
    });
  }

  void add_annotations() {
    std::vector<std::string> traits;
    std::vector<std::string> numbers;
    for (const NodeSummary& node : summaries_) {
      for (const Trait& trait : node.annotations.traits) {
        if (!std::ranges::contains(traits, trait.name)) traits.push_back(trait.name);
      }
      for (const auto& [name, spread] : node.annotations.numbers) {
        if (!std::ranges::contains(numbers, name)) numbers.push_back(name);
      }
    }
    for (const std::string& name : traits) add_trait(name);
    for (const std::string& name : numbers) {
      add_spread(name, "", [&](Index node) {
        const auto& own = summaries_[node].annotations.numbers;
        const auto found = std::ranges::find(own, name, &std::pair<std::string, Spread>::first);
        return found == own.end() ? Spread() : found->second;
      });
    }
  }

  const Table& table() const { return table_; }

 private:
  using SpreadOf = std::function<Spread(Index node)>;

  void add(std::string name, const std::function<double(Index node)>& cell) {
    table_.add_each(unused(std::move(name)), rows_, cell);
  }

  /// An annotation may be called as one of the table's own columns is.
  std::string unused(std::string name) const {
    while (std::ranges::contains(table_.columns(), name, &Table::Column::name)) name += '_';
    return name;
  }

  void add_spread(const std::string& name, const std::string& run, const SpreadOf& spread) {
    add(name + run, [&](Index node) { return spread(node).mean; });
    add(name + "_lower" + run, [&](Index node) { return spread(node).hpd[0]; });
    add(name + "_upper" + run, [&](Index node) { return spread(node).hpd[1]; });
  }

  void add_heights(const std::string& run, const SpreadOf& height) {
    add_spread("height", run, height);
    if (scale_->has_dates())
      add_spread("date", run, [&](Index node) { return scale_->dates_of(height(node)); });
  }

  void add_trait(const std::string& name) {
    const auto trait_at = [&](Index node) {
      const std::vector<Trait>& own = summaries_[node].annotations.traits;
      const auto found = std::ranges::find(own, name, &Trait::name);
      return found == own.end() ? nullptr : &*found;
    };
    table_.add_each(unused(name), rows_, [&](Index node) {
      return trait_at(node) == nullptr ? std::string() : trait_at(node)->mode();
    });
    add(name + ".prob", [&](Index node) {
      return trait_at(node) == nullptr ? kNA : trait_at(node)->mode_probability();
    });
  }

  const AnnotatedTree* placed_;
  std::span<const NodeSummary> summaries_;
  const TimeScale* scale_;
  std::vector<Index> rows_;
  Table table_;
};

}  // namespace

Table node_table(const AnnotatedTree& placed, std::span<const NodeSummary> summaries, Heights rule,
                 const TimeScale& scale, const Survey& survey) {
  NodeColumns columns(placed, summaries, scale);
  columns.add_clades(survey.first.taxa());
  if (!placed.heights.empty()) columns.add_ages(rule);
  for (std::size_t run = 0; run < summaries.front().run_frequencies.size(); ++run) {
    if (survey.run_weights[run] > 0) columns.add_run(run, survey.first.runs()[run].name, rule);
  }
  columns.add_annotations();
  return columns.table();
}

}  // namespace treeatlas
