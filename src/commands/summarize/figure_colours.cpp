#include "commands/summarize/figure_colours.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include "present/canvas.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// A column of numbers with no more distinct values than this is taken for categories.
constexpr std::size_t kMostNumberedCategories = 6;

/// Deals out the colours of a drawing, so that a name in two keys has the same one in both.
class ColourDealer {
 public:
  /// Fills in the key for states of these weights, and gives each state's place in it. The heaviest
  /// have the clearest colours, and those for which none is left share a grey.
  std::map<std::string, std::size_t> deal(const std::map<std::string, double>& weights,
                                          ColourKey& key) {
    std::vector<std::pair<std::string, double>> states(weights.begin(), weights.end());
    std::ranges::stable_sort(states, std::greater(), &std::pair<std::string, double>::second);
    std::map<std::string, std::size_t> places;
    std::vector<std::string> rest;
    for (const auto& [state, weight] : states) {
      const std::size_t colour = dealt_.try_emplace(plain_form(state), dealt_.size()).first->second;
      if (colour >= kMostCategories) {
        rest.push_back(state);
        continue;
      }
      places[state] = key.names.size();
      key.names.push_back(state);
      key.colours.push_back(category_colour(colour));
    }
    if (rest.empty()) return places;
    for (const std::string& state : rest) places[state] = key.names.size();
    key.names.push_back(rest.size() == 1 ? rest.front() : counted(rest.size(), "other"));
    key.colours.emplace_back(kGreyColour);
    return places;
  }

 private:
  std::map<std::string, std::size_t> dealt_;
};

/// Sets each node's `colour` by its state, where an empty state is unknown.
void colour_by_states(TreeDrawing& drawing, std::span<const std::string> states,
                      double DrawnNode::* colour, ColourKey& key, ColourDealer& dealer) {
  std::map<std::string, double> counts;
  for (const std::string& state : states) {
    if (!state.empty()) ++counts[state];
  }
  const std::map<std::string, std::size_t> places = dealer.deal(counts, key);
  for (std::size_t i = 0; i < states.size(); ++i) {
    if (!states[i].empty()) drawing.nodes[i].*colour = static_cast<double>(places.at(states[i]));
  }
}

void colour_branches(TreeDrawing& drawing, const NodeAnnotations& annotations,
                     const std::string& name, ColourDealer& dealer) {
  drawing.branches.title = name;
  std::vector<std::string> states;
  bool is_discrete = false;
  for (std::size_t i = 0; i < drawing.nodes.size(); ++i) {
    // The commonest state is first in its set. The trait's own value joins those that tie.
    std::vector<std::string_view> items = annotations.items(i, name + ".set");
    is_discrete = is_discrete || !items.empty();
    if (items.empty()) items = annotations.items(i, name + "_median");
    if (items.empty()) items = annotations.items(i, name);
    states.emplace_back(items.empty() ? "" : items.front());
    is_discrete = is_discrete || (!items.empty() && !parse_number(items.front()));
    if (!items.empty()) drawing.nodes[i].hint += fmt::format("; {} {}", name, items.front());
  }
  if (is_discrete) {
    colour_by_states(drawing, states, &DrawnNode::branch_colour, drawing.branches, dealer);
    return;
  }
  for (std::size_t i = 0; i < states.size(); ++i)
    drawing.nodes[i].branch_colour = parse_number(states[i]).value_or(kNA);
}

/// Adds the categories that only the `other` key has, so that one line of the legend explains both.
void add_to_key(ColourKey& key, const ColourKey& other) {
  for (std::size_t i = 0; i < other.names.size(); ++i) {
    if (std::ranges::contains(key.colours, other.colours[i])) continue;
    key.names.push_back(other.names[i]);
    key.colours.push_back(other.colours[i]);
  }
}

/// Only nodes whose state is in doubt get a pie, if the branches show the state anyway.
void add_pies(TreeDrawing& drawing, const NodeAnnotations& annotations, const std::string& trait,
              ColourDealer& dealer) {
  constexpr double kSureState = 0.95;
  const bool only_doubtful = drawing.branches.title == trait;
  std::vector<std::map<std::string, double>> shares(drawing.nodes.size());
  std::map<std::string, double> totals;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    if (only_doubtful && annotations.number(i, trait + ".set.prob") >= kSureState) continue;
    std::size_t item = 0;
    for (const std::string_view state : annotations.items(i, trait + ".set")) {
      const double share = std::fmax(0, annotations.number(i, trait + ".set.prob", item++));
      shares[i][std::string(state)] = share;
      totals[std::string(state)] += share;
    }
  }
  drawing.has_pies_at_nodes = true;
  const std::map<std::string, std::size_t> places = dealer.deal(totals, drawing.pies);
  if (only_doubtful) {
    add_to_key(drawing.branches, drawing.pies);
    drawing.remarks.push_back(
        fmt::format("Pies: Probabilities of {}, where none reaches {}", trait, kSureState));
  } else {
    drawing.pies.title = "Probability of " + trait;
  }
  for (std::size_t i = 0; i < shares.size(); ++i) {
    if (!shares[i].empty()) drawing.nodes[i].pie.resize(drawing.pies.names.size());
    for (const auto& [state, share] : shares[i]) drawing.nodes[i].pie[places.at(state)] += share;
  }
}

void colour_tips(TreeDrawing& drawing, const Tree& tree, const Factor& factor,
                 const std::string& column, ColourDealer& dealer) {
  drawing.tips.title = column;
  std::vector<std::string> states(drawing.nodes.size());
  for (std::size_t i = 0; i < states.size(); ++i) {
    const Node& node = tree.nodes()[i];
    if (!node.is_leaf() || factor.of_tree[node.taxon] == kNone) continue;
    states[i] = factor.levels[factor.of_tree[node.taxon]];
    drawing.nodes[i].hint += fmt::format("; {} {}", column, states[i]);
  }
  const auto is_number = [](const std::string& level) { return parse_decimal(level).has_value(); };
  if (factor.levels.size() <= kMostNumberedCategories ||
      !std::ranges::all_of(factor.levels, is_number)) {
    colour_by_states(drawing, states, &DrawnNode::tip_colour, drawing.tips, dealer);
    return;
  }
  for (std::size_t i = 0; i < states.size(); ++i)
    drawing.nodes[i].tip_colour = parse_decimal(states[i]).value_or(kNA);
}

}  // namespace

NodeAnnotations::NodeAnnotations(const Tree& tree) : of_node_(tree.nodes().size()) {
  for (std::size_t i = 0; i < tree.notes().size(); ++i) {
    read_annotations(tree.notes()[i].node_comments, of_node_[i]);
    read_annotations(tree.notes()[i].edge_comments, of_node_[i]);
  }
}

std::vector<std::string_view> NodeAnnotations::items(std::size_t node, std::string_view key) const {
  const auto found = std::ranges::find(of_node_[node], key, &Annotation::key);
  std::vector<std::string_view> items;
  if (found == of_node_[node].end()) return items;
  for (const std::string_view item : split(found->value, "{},\"")) {
    if (!trim(item).empty()) items.push_back(trim(item));
  }
  return items;
}

double NodeAnnotations::number(std::size_t node, std::string_view key, std::size_t item) const {
  const std::vector<std::string_view> all = items(node, key);
  return item < all.size() ? parse_number(all[item]).value_or(kNA) : kNA;
}

std::vector<std::string> NodeAnnotations::keys() const {
  std::set<std::string_view> seen;
  std::vector<std::string> keys;
  for (const std::vector<Annotation>& annotations : of_node_) {
    for (const Annotation& each : annotations) {
      if (seen.insert(each.key).second) keys.emplace_back(each.key);
    }
  }
  return keys;
}

std::vector<std::string> discrete_traits(const NodeAnnotations& annotations) {
  constexpr std::string_view kEnding = ".set.prob";
  std::vector<std::string> traits;
  for (const std::string& key : annotations.keys()) {
    if (key.ends_with(kEnding)) traits.push_back(key.substr(0, key.size() - kEnding.size()));
  }
  return traits;
}

std::string find_annotation(const NodeAnnotations& annotations, const std::string& name,
                            std::string_view option, bool must_be_discrete) {
  constexpr std::size_t kMostNamed = 12;
  std::vector<std::string> keys =
      must_be_discrete ? discrete_traits(annotations) : annotations.keys();
  if (std::ranges::contains(keys, name)) return name;
  if (const auto found = find_column(keys, name)) return keys[*found];
  std::erase_if(keys, [](const std::string& key) {
    return std::ranges::any_of(std::array{"_median", "_HPD", "_range", "_by_run", ".set", ".prob"},
                               [&](const char* ending) { return key.ends_with(ending); });
  });
  throw InputError(fmt::format(
      "the summary tree has no {} {}; {}", must_be_discrete ? "discrete trait" : "annotation",
      excerpt(name),
      keys.empty() ? fmt::format("it has none at all, so leave out {}", option)
                   : fmt::format("give {} one of {}", option, listed(keys, kMostNamed))));
}

void colour_drawing(TreeDrawing& drawing, const Tree& tree, const NodeAnnotations& annotations,
                    const ColourChoice& choice) {
  ColourDealer dealer;
  if (!choice.branches.empty()) colour_branches(drawing, annotations, choice.branches, dealer);
  if (choice.tips) colour_tips(drawing, tree, *choice.tips, choice.tip_column, dealer);
  if (!choice.pies.empty()) add_pies(drawing, annotations, choice.pies, dealer);
}

}  // namespace treeatlas
