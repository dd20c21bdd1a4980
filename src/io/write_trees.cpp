#include "treeatlas/io/write_trees.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "io/newick_parser.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

constexpr std::string_view kNewickMarks = "()[]{}:;,='\"\\#";
constexpr std::string_view kNexusMarks = "()[]{}:;,='\"\\#/*`+-<>";

std::string in_quotes(std::string_view name) {
  std::string text = "'";
  for (const char c : name) text.append(c == '\'' ? 2 : 1, c);
  return text + '\'';
}

std::string word(std::string_view name, std::string_view marks) {
  const bool plain = std::ranges::none_of(
      name, [&](char c) { return is_space(c) || marks.find(c) != std::string_view::npos; });
  return plain ? std::string(name) : in_quotes(name);
}

std::string taxon_word(const Taxa& taxa, TaxonId taxon, std::string_view marks) {
  // Unquoted, its underscores could make it another taxon's name.
  std::string spaced = taxa.name(taxon);
  std::ranges::replace(spaced, '_', ' ');
  if (taxa.find(spaced).value_or(taxon) != taxon) return in_quotes(taxa.name(taxon));
  return word(taxa.name(taxon), marks);
}

/// Other programs find a tree's start, end and clades by their marks, even inside a NEXUS comment
/// or a quoted name. Those marks become underscores.
std::string without_marks(std::string text, std::string_view marks) {
  std::ranges::replace_if(
      text, [&](char c) { return marks.find(c) != std::string_view::npos; }, '_');
  return text;
}

/// The same for comments, in which brackets within brackets go too.
std::string nexus_comments(std::string text) {
  int depth = 0;
  for (char& c : text) {
    if (c == ']') --depth;
    const bool is_inner = (c == '[' || c == ']') && depth > 0;
    if (c == '[') ++depth;
    if (is_inner || c == '(' || c == ')' || c == ';') c = '_';
    if (is_space(c)) c = ' ';
  }
  return text;
}

bool is_beast_comment(std::string_view text) {
  return text.starts_with("[&") && !text.starts_with("[&&");
}

void append_newick_edge(std::string& out, const NodeNote& note, double length) {
  out += note.node_comments;
  // Biopython would take a length that follows a comment for the node's name.
  if (!std::isnan(length)) append_number(out += ':', length);
  out += note.edge_comments;
}

void append_nexus_edge(std::string& out, const NodeNote& note, double length) {
  std::string of_node = nexus_comments(note.node_comments);
  std::string of_edge = nexus_comments(note.edge_comments);
  // Biopython reads one comment to a node, and loses the length if there are two.
  if (is_beast_comment(of_node) && is_beast_comment(of_edge)) {
    of_node.back() = ',';
    of_node += std::exchange(of_edge, {}).substr(2);
  }
  // Annotations go between the colon and the length, as BEAST has them; NHX and RAxML's after.
  const bool leads = is_beast_comment(of_edge) && !std::isnan(length);
  out += of_node;
  if (!std::isnan(length)) append_number(out.append(":").append(leads ? of_edge : ""), length);
  if (!leads) out += of_edge;
}

/// Appends the tree and its semicolon, with `leaf_word(taxon)` for each leaf.
template <typename LeafWord>
void append_tree(std::string& out, const Tree& tree, const LeafWord& leaf_word,
                 decltype(append_newick_edge)* append_edge = append_newick_edge) {
  const std::span<const Node> nodes = tree.nodes();
  // A clade opens just before its first leaf.
  std::vector<Index> first_leaf(nodes.size(), kNone);
  std::vector<Index> openings(nodes.size());
  for (Index i = 0; i < nodes.size(); ++i) {
    if (nodes[i].is_leaf()) {
      first_leaf[i] = i;
    } else {
      ++openings[first_leaf[i]];
    }
    if (i != tree.root()) {
      first_leaf[nodes[i].parent] = std::min(first_leaf[nodes[i].parent], first_leaf[i]);
    }
  }
  // A bare name would not be taken for a tree.
  const bool is_alone = nodes.size() == 1;
  if (is_alone) openings[0] = 1;
  const NodeNote no_note;
  for (Index i = 0; i < nodes.size(); ++i) {
    const NodeNote& note = tree.notes().empty() ? no_note : tree.notes()[i];
    if (nodes[i].is_leaf()) {
      const auto& leaf = leaf_word(nodes[i].taxon);
      // Without a space, "A:1,2" would look like a decimal comma.
      const bool follows_number = i > 0 && openings[i] == 0 && is_digit(out.back()) &&
                                  !(nodes[i - 1].is_leaf() && std::isnan(nodes[i - 1].length));
      const bool needs_space = follows_number && std::isnan(nodes[i].length) && is_digit(leaf[0]);
      out.append(i > 0 ? 1 : 0, ',').append(needs_space ? 1 : 0, ' ');
      out.append(openings[i], '(').append(leaf);
    } else {
      out.append(")").append(word(note.label, kNewickMarks));
      // An empty label keeps such a comment from being read as the weight.
      if (i == tree.root() && note.label.empty() && std::isnan(nodes[i].length) &&
          phylip_weight(note.node_comments + note.edge_comments))
        out += "''";
    }
    append_edge(out, note, nodes[i].length);
  }
  out += is_alone ? ");" : ";";
}

std::string_view rooting_flag(const Tree& tree) { return tree.is_rooted() ? "[&R] " : "[&U] "; }

std::string_view flag_if_needed(const Tree& tree) {
  return tree.is_rooted() == (tree.root_degree() == 2) ? "" : rooting_flag(tree);
}

std::string tree_comments(const std::string& comments) {
  std::string text = nexus_comments(comments);
  // Biopython takes any annotation that starts with one of these letters for a flag.
  for (std::size_t at = 0; (at = text.find("[&", at)) != std::string::npos;) {
    at += 2;
    if (std::string_view("RUW").find(text[at]) != std::string_view::npos) text.insert(at, " ");
  }
  return text;
}

void append_weight(std::string& out, double weight) {
  if (weight == 1) return;
  out += "[&W ";
  append_number(out, weight);
  out += "] ";
}

}  // namespace

std::string newick_label(const Taxa& taxa, TaxonId taxon) {
  return taxon_word(taxa, taxon, kNewickMarks);
}

std::string to_newick(const Tree& tree, const Taxa& taxa, double weight) {
  std::string text(flag_if_needed(tree));
  append_weight(text, weight);
  append_tree(text, tree, [&](TaxonId taxon) { return newick_label(taxa, taxon); });
  return text;
}

void write_newick(const TreeSet& trees, const TextSink& out) {
  std::vector<std::string> words;
  for (TaxonId taxon = 0; taxon < trees.taxa().size(); ++taxon) {
    words.push_back(newick_label(trees.taxa(), taxon));
  }
  std::string line;
  for (std::size_t i = 0; i < trees.size(); ++i) {
    line = flag_if_needed(trees[i]);
    append_weight(line, trees.info(i).weight);
    append_tree(line, trees[i], [&](TaxonId taxon) -> const std::string& { return words[taxon]; });
    out(line += '\n');
  }
}

void write_nexus(const TreeSet& trees, const TextSink& out) {
  const std::vector<std::size_t> counts = trees.taxon_counts();
  std::vector<std::string> keys(counts.size());
  std::string labels;
  std::string translation;
  std::size_t used = 0;
  // ape gives each tree every taxon of a translate table, even those that it lacks.
  const bool translates = trees.all_have_same_taxa();
  for (TaxonId taxon = 0; taxon < counts.size(); ++taxon) {
    if (counts[taxon] == 0) continue;
    const std::string name = taxon_word(trees.taxa(), taxon, kNexusMarks);
    ++used;
    keys[taxon] = translates ? std::to_string(used) : name;
    labels += fmt::format("    {}\n", name);
    translation += fmt::format("{}    {} {}", used > 1 ? ",\n" : "", keys[taxon], name);
  }
  out(
      fmt::format("#NEXUS\n\nbegin taxa;\n  dimensions ntax={};\n  taxlabels\n{}  ;\nend;\n\n"
                  "begin trees;\n",
                  used, labels));
  if (translates) out(fmt::format("  translate\n{}\n  ;\n", translation));
  for (std::size_t i = 0; i < trees.size(); ++i) {
    const TreeInfo& info = trees.info(i);
    std::string line =
        fmt::format("  tree {} = {}", word(without_marks(info.name, "()[];="), kNexusMarks),
                    rooting_flag(trees[i]));
    append_weight(line, info.weight);
    // Biopython refuses a comment before the equals sign.
    if (!info.comments.empty()) line += tree_comments(info.comments) + ' ';
    append_tree(
        line, trees[i], [&](TaxonId taxon) -> const std::string& { return keys[taxon]; },
        append_nexus_edge);
    out(line += '\n');
  }
  out("end;\n");
}

}  // namespace treeatlas
