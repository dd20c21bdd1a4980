#include "treeatlas/io/tree_assembler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/label_tags.hpp"
#include "io/lexer.hpp"
#include "io/limits.hpp"
#include "io/tags.hpp"
#include "io/tree_collector.hpp"

namespace treeatlas {
namespace {

bool has_tag_mark(std::string_view label) {
  return std::ranges::any_of(label, [](char c) { return c == '{' || c == '#' || c == '$'; });
}

}  // namespace

Index TreeAssembler::label(std::string_view name) {
  const auto [entry, is_new] =
      label_numbers_.try_emplace(std::string(name), static_cast<Index>(labels_.size()));
  if (is_new) {
    labels_.emplace_back(entry->first);
    taxon_of_label_.push_back(kNone);
    has_marked_label_ |= has_tag_mark(name);
  }
  return entry->second;
}

void TreeAssembler::fail(const Parts& parts, const std::string& complaint) const {
  throw InputError({source_}, describe_tree(trees_.size() + 1, parts.name) + " " + complaint);
}

void TreeAssembler::check_nodes(const Parts& parts) {
  const std::vector<Node>& nodes = parts.nodes;
  child_counts_.assign(nodes.size(), 0);
  std::size_t roots = 0;
  for (const Node& node : nodes) {
    if (std::isinf(node.length)) fail(parts, "has an infinite branch length; make it finite");
    if (node.parent == kNone) {
      ++roots;
    } else if (node.parent >= nodes.size() || nodes[node.parent].is_leaf()) {
      fail(parts, "has an edge from a leaf, or from a node that it lacks; rebuild it");
    } else {
      ++child_counts_[node.parent];
    }
  }
  if (roots != 1) fail(parts, fmt::format("has {} roots, not one; rebuild it", roots));
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (child_counts_[i] > 0) continue;
    if (nodes[i].taxon >= labels_.size() || labels_[nodes[i].taxon].empty())
      fail(parts, "has a leaf without a name; name every leaf");
  }
  if (!(parts.weight >= 0) || std::isinf(parts.weight))
    fail(parts, "has a weight that is not a finite number from 0 up; correct it");
}

void TreeAssembler::move_tags_to_notes(Parts& parts) {
  if (!has_marked_label_ && std::ranges::none_of(parts.notes, has_tag_mark, &NodeNote::label))
    return;
  std::vector<std::pair<std::size_t, TaggedLabel>> tagged;
  bool has_free = false;
  for (std::size_t i = 0; i < parts.nodes.size(); ++i) {
    const Node& node = parts.nodes[i];
    if (!node.is_leaf() && parts.notes.empty()) continue;
    const std::string_view written = node.is_leaf() ? labels_[node.taxon] : parts.notes[i].label;
    if (!has_tag_mark(written)) continue;
    has_free |= tagged.emplace_back(i, split_tags(written, node.is_leaf())).second.has_free_tag;
  }
  for (auto& [i, split] : tagged) {
    if (split.comments.empty() || (split.is_doubtful && !has_free)) continue;
    parts.notes.resize(parts.nodes.size());
    parts.notes[i].node_comments += split.comments;
    if (parts.nodes[i].is_leaf()) {
      parts.nodes[i].taxon = label(split.name);
    } else {
      parts.notes[i].label = std::move(split.name);
    }
  }
}

bool TreeAssembler::has_labelled_one_child_node(const Parts& parts) const {
  for (std::size_t i = 0; i < parts.notes.size(); ++i) {
    if (child_counts_[i] == 1 && !parts.notes[i].label.empty()) return true;
  }
  return false;
}

TaxonId TreeAssembler::intern(Index label, const Parts& parts) {
  TaxonId& taxon = taxon_of_label_[label];
  if (taxon != kNone) return taxon;
  if (const auto fault = fault_in_name(labels_[label])) fail(parts, *fault);
  // ape leaves a name in its Newick quotes.
  const std::string_view name = labels_[label];
  const bool is_quoted = name.size() > 2 && name.starts_with('\'') && name.ends_with('\'');
  taxon = taxa_->intern(is_quoted ? unquote(name) : std::string(name), is_quoted);
  last_tree_.resize(taxa_->size(), SIZE_MAX);
  return taxon;
}

/// In postorder, which most trees of a set need not be put in twice.
void TreeAssembler::intern_new_labels(const Parts& parts) {
  const auto is_new = [&](const Node& node) {
    return node.is_leaf() && taxon_of_label_[node.taxon] == kNone;
  };
  if (std::ranges::none_of(parts.nodes, is_new)) return;
  const Tree ordered = tree_from_parents(parts.nodes, false);
  for (const Node& node : ordered.nodes()) {
    if (node.is_leaf()) intern(node.taxon, parts);
  }
}

TaxonId TreeAssembler::taxon_of(Index label, const Parts& parts) {
  const TaxonId taxon = intern(label, parts);
  if (std::exchange(last_tree_[taxon], trees_.size()) == trees_.size())
    fail(parts, repeated_label(taxa_->name(taxon)));
  return taxon;
}

void TreeAssembler::add(Parts parts) {
  check_nodes(parts);
  for (const NodeNote& note : parts.notes) {
    if (marks_hybrid(note.label)) fail(parts, network_complaint(note.label));
  }
  if (!parts.has_plain_names) move_tags_to_notes(parts);
  const auto leaves = std::ranges::count_if(parts.nodes, &Node::is_leaf);
  if (std::cmp_greater(leaves, kMostLeaves))
    fail(parts, fmt::format("has over {} leaves, which is the limit", kMostLeaves));
  intern_new_labels(parts);
  for (Node& node : parts.nodes) {
    if (node.is_leaf()) node.taxon = taxon_of(node.taxon, parts);
  }
  const Tree tree = tree_from_parents(parts.nodes, false, parts.notes);
  if (std::cmp_not_equal(tree.leaf_count(), leaves))
    fail(parts, "has edges that make a loop; rebuild it");
  TreeInfo info{
      .name = std::move(parts.name), .weight = parts.weight, .comments = std::move(parts.comments)};
  if (has_labelled_one_child_node(parts)) {
    info.unmerged = std::make_shared<UnmergedTree>(
        UnmergedTree{std::move(parts.nodes), std::move(parts.notes)});
  }
  trees_.emplace_back(tree.with_rooting(parts.rooted.value_or(tree.root_degree() == 2)),
                      std::move(info));
}

TreeSet TreeAssembler::finish() && {
  TreeSet set(taxa_, {Run{.trees_read = trees_.size()}});
  for (auto& [tree, info] : trees_) set.add(std::move(tree), std::move(info));
  return set;
}

}  // namespace treeatlas
