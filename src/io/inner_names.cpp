#include "io/inner_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>

#include "io/lexer.hpp"
#include "treeatlas/tree/support.hpp"
#include "treeatlas/tree/tree.hpp"

namespace treeatlas {
namespace {

/// Stand-ins are numbered from here, far above any taxon.
constexpr TaxonId kFirstStandIn = TaxonId{1} << 31U;

bool is_stand_in(const Node& node) { return node.is_leaf() && node.taxon >= kFirstStandIn; }

/// Whether a label says what the node is, as "Root" and "Node1" do, and not who was sampled.
bool names_root(std::string_view label) {
  const std::string name = lower_case(label);
  const std::string stem = name.substr(0, name.find_last_not_of("0123456789_ ") + 1);
  return stem == "root" || stem == "origin" || stem == "mrca" || stem == "node";
}

/// Supports such as "88.1/97" or "100/NA", ASTRAL's "[q1=0.9]", and MCMCTree's calibrations.
bool holds_only_values(std::string_view label) {
  static constexpr ByteSet kStartsValue("[<>@#$");
  if (kStartsValue.has(label.front()) || label.find('=') != std::string_view::npos) return true;
  if (label.size() > 3 && label[1] == '(' && (is_digit(label[2]) || label[2] == '.')) return true;
  if (label.find_first_not_of("0123456789./%*?- ") == std::string_view::npos) return true;
  if (label.find('/') == std::string_view::npos) return is_missing_number(label);
  return std::ranges::all_of(split(label, "/"), [](std::string_view field) {
    return field.empty() || parse_number(field) || is_missing_number(field);
  });
}

/// For each node, its children other than stand-ins.
std::vector<Index> own_child_counts(const Tree& tree) {
  std::vector<Index> counts(tree.nodes().size());
  for (const Node& node : tree.nodes().first(tree.root())) {
    if (!is_stand_in(node)) ++counts[node.parent];
  }
  return counts;
}

/// For each taxon or stand-in of a tree, the last leaf that has it and how many do.
class LeafIndex {
 public:
  explicit LeafIndex(std::span<const Node> nodes) {
    leaves_.reserve(nodes.size());
    for (Index i = 0; i < nodes.size(); ++i) {
      if (!nodes[i].is_leaf()) continue;
      auto& [leaf, count] = leaves_[nodes[i].taxon];
      leaf = i;
      ++count;
    }
  }

  Index count(TaxonId taxon) const {
    return leaves_.contains(taxon) ? leaves_.at(taxon).second : 0;
  }
  Index leaf(TaxonId taxon) const { return leaves_.at(taxon).first; }

 private:
  boost::unordered_flat_map<TaxonId, std::pair<Index, Index>> leaves_;
};

}  // namespace

bool is_missing_number(std::string_view word) {
  if (word.starts_with('-') || word.starts_with('+')) word.remove_prefix(1);
  if (word.size() > 4) return false;
  const std::string lower = lower_case(word);
  return lower == "na" || lower == "nan" || lower == "none";
}

bool may_name_taxon(std::string_view label, bool has_one_child, bool takes_all) {
  if (label.empty()) return false;
  if (is_whole_number(label)) return has_one_child || takes_all;
  // Clones are also numbered as "1.2", but "0.95" is a support.
  if (const auto number = parse_number(label)) return takes_all && *number > 1;
  return !holds_only_values(label);
}

bool marks_ancestor(std::string_view comments) {
  std::vector<Annotation> annotations;
  read_annotations(comments, annotations);
  return std::ranges::any_of(annotations, [](const Annotation& annotation) {
    std::string key = lower_case(annotation.key);
    std::erase_if(key, [](char c) { return c == '_' || c == '-' || c == '.' || c == ' '; });
    if (key != "sampledancestor" && key != "issampledancestor") return false;
    const std::string value = lower_case(unquote(annotation.value));
    return value == "true" || value == "yes" || parse_number(value) > 0;
  });
}

double stand_in_length(const Node& sibling) { return std::isnan(sibling.length) ? kNA : 0; }

std::size_t own_root_degree(const Tree& tree) {
  const std::vector<Index> counts = own_child_counts(tree);
  const auto root = std::find_if(counts.rbegin(), counts.rend(), [](Index n) { return n > 1; });
  return root == counts.rend() ? 0 : *root;
}

TaxonId InnerNames::stand_in(std::string_view name, Evidence evidence) {
  const Index number = spellings_.intern(name);
  names_.resize(spellings_.size());
  if (evidence.is_ancestor || takes_all_) names_[number].is_evident = true;
  if (evidence.is_listed) names_[number].is_listed = true;
  return kFirstStandIn + number;
}

void InnerNames::observe(const Tree& tree, const TreeInfo& info, const std::string& file,
                         const Taxa& taxa) {
  const std::span<const Node> nodes = tree.nodes();
  if (names_.empty() || std::ranges::none_of(nodes, is_stand_in)) return;
  const LeafIndex leaves(nodes);
  const std::vector<Index> children = own_child_counts(tree);
  for (const Node& node : nodes) {
    if (!is_stand_in(node)) continue;
    const Index number = node.taxon - kFirstStandIn;
    const std::string& spelling = spellings_.name(number);
    Name& name = names_[number];
    // Most names come in every tree, and need looking up only in the first.
    const bool is_known = name.stands_alone && !takes_all_;
    const TaxonId taxon = is_known ? kNone : taxa.find(spelling).value_or(kNone);
    const bool is_leaf = leaves.count(taxon) > 0;
    const bool is_repeated = leaves.count(node.taxon) > 1;
    // Some programs name a clone's node, and hang a leaf of the same name from it.
    if (takes_all_ && (is_repeated || (is_leaf && nodes[leaves.leaf(taxon)].parent != node.parent)))
      throw InputError({file, info.line},
                       fmt::format("{} has the name {} on two nodes; give each its own, or leave "
                                   "out --inner-taxa if the labels are supports or states",
                                   describe_tree(info.position, info.name), excerpt(spelling)));
    name.is_repeated = name.is_repeated || is_repeated;
    name.stands_alone = name.stands_alone || !(is_leaf || is_repeated);
    if (children[node.parent] == 1 && name.is_listed) name.is_evident = true;
    if (children[node.parent] == 1 && !is_whole_number(spelling) &&
        !(node.parent == tree.root() && names_root(spelling)))
      on_one_child_.emplace(info.run, number);
  }
}

void InnerNames::decide(Taxa& taxa, std::span<const Run> runs, const Context& context) {
  for (const auto& [run, number] : on_one_child_) {
    if (!runs[run].sampler.empty() && !names_[number].is_repeated) names_[number].is_evident = true;
  }
  for (Index number = 0; number < names_.size(); ++number) {
    Name& name = names_[number];
    const std::string& spelling = spellings_.name(number);
    if (name.stands_alone && (name.is_evident || taxa.find(spelling)))
      name.taxon = taxa.intern(spelling);
  }
  report(context);
}

void InnerNames::report(const Context& context) const {
  std::vector<std::string> taken;
  std::vector<std::string> left;
  for (Index number = 0; number < names_.size(); ++number) {
    const std::string& spelling = spellings_.name(number);
    if (names_[number].taxon != kNone) {
      taken.push_back(excerpt(spelling));
    } else if (!is_whole_number(spelling) &&
               (names_[number].stands_alone || names_[number].is_repeated)) {
      left.push_back(excerpt(spelling));
    }
  }
  if (taken.empty() && left.empty()) return;
  const auto some = [](std::span<const std::string> names) {
    return names.empty() ? "none" : fmt::format("{} ({})", names.size(), listed(names, 3));
  };
  context.notice(fmt::format(
      "of the names on inner nodes, took {} as taxa and left {}{}", some(taken), some(left),
      left.empty() ? "" : "; --inner-taxa takes them all, as in clone trees"));
}

Tree InnerNames::applied(const Tree& tree) const {
  if (names_.empty() || std::ranges::none_of(tree.nodes(), is_stand_in)) return tree;
  std::vector<Node> nodes(tree.nodes().begin(), tree.nodes().end());
  std::vector<NodeNote> notes(tree.notes().begin(), tree.notes().end());
  const std::vector<Index> children = own_child_counts(tree);
  std::vector<Index> stand_ins;
  bool any_taxon = false;
  for (Index i = 0; i < nodes.size(); ++i) {
    if (!is_stand_in(nodes[i])) continue;
    stand_ins.push_back(i);
    nodes[i].taxon = names_[nodes[i].taxon - kFirstStandIn].taxon;
    any_taxon = any_taxon || nodes[i].is_leaf();
  }
  const LeafIndex leaves(any_taxon ? nodes : std::span<const Node>());
  bool rooted = tree.is_rooted();
  for (const Index i : stand_ins) {
    if (leaves.count(nodes[i].taxon) > 1) nodes[i].taxon = kNone;
    const Index named = nodes[i].parent;
    // A tree that descends from a taxon has a direction.
    rooted = rooted || (nodes[i].is_leaf() && named == tree.root());
    if (notes.empty()) continue;
    // The label of a node that is merged away would pass to its child, which only a support may.
    const bool is_merged = children[named] == 1 && !support_in_label(notes[named].label);
    if (nodes[i].is_leaf() || is_merged) notes[named].label.clear();
  }
  return {std::move(nodes), rooted, std::move(notes)};
}

}  // namespace treeatlas
