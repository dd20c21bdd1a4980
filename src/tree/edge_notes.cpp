#include "tree/edge_notes.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "tree/annotations.hpp"
#include "treeatlas/base/text.hpp"
#include "treeatlas/tree/tree.hpp"

namespace treeatlas {
namespace {

/// In lower case, with the one to prefer first.
constexpr std::array<std::string_view, 16> kSupportKeys{
    "posterior", "prob", "pp1", "localpp", "support", "bootstrap",  "b",    "ufboot",
    "ufbs",      "boot", "bs",  "bp",      "pp",      "confidence", "conf", "label"};
/// Other measures of an edge, from BEAST, MrBayes, IQ-TREE and ASTRAL.
constexpr std::array<std::string_view, 34> kEdgeKeys{
    "length", "rate", "brlen",    "sh",       "alrt",     "abayes",      "tbe",      "gcf", "gdf1",
    "gdf2",   "gdfp", "gn",       "scf",      "sdf1",     "sdf2",        "sn",       "q1",  "q2",
    "q3",     "f1",   "f2",       "f3",       "pp2",      "pp3",         "qc",       "en",  "ic",
    "ica",    "lpp",  "decisive", "culength", "sulength", "concordance", "frequency"};
constexpr std::array<std::string_view, 10> kNodeKeys{"height", "caheight", "age", "date",  "time",
                                                     "name",   "!name",    "id",  "index", "label"};

/// Each comment, with its brackets.
std::vector<std::string_view> each_comment(std::string_view text) {
  std::vector<std::string_view> comments;
  int depth = 0;
  for (std::size_t at = 0, begin = 0; at < text.size(); ++at) {
    if (text[at] == '[') {
      if (depth == 0) begin = at;
      ++depth;
    } else if (text[at] == ']' && depth > 0) {
      --depth;
      if (depth == 0) comments.push_back(text.substr(begin, at + 1 - begin));
    }
  }
  return comments;
}

/// The text of a comment such as RAxML's [95], if it is all supports.
std::string_view bare_supports(std::string_view comment) {
  const std::string_view inside = comment.substr(1, comment.size() - 2);
  return support_fields(inside).empty() ? std::string_view() : inside;
}

/// The supports after `key=`, in any of the ways that annotations are parted from each other.
std::string_view supports_under(std::string_view key, std::string_view text,
                                std::string_view lowered) {
  for (std::size_t at = 0; (at = lowered.find(key, at + 1)) != std::string_view::npos;) {
    std::string_view value = trim(text.substr(at + key.size()));
    if (std::string_view("[&,;: ").find(text[at - 1]) == std::string_view::npos ||
        !value.starts_with('='))
      continue;
    value = trim(value.substr(1));
    const bool is_quoted = value.starts_with('"') || value.starts_with('\'');
    if (is_quoted) value.remove_prefix(1);
    value = value.substr(0, value.find_first_of(is_quoted ? "\"'" : ",;:]"));
    if (const LabelParts parts = label_parts(value); !parts.supports.empty()) return parts.supports;
  }
  return {};
}

std::string_view supports_in_comments(std::string_view text) {
  if (text.find('[') == std::string_view::npos) return {};
  for (const std::string_view comment : each_comment(text)) {
    if (const std::string_view bare = bare_supports(comment); !bare.empty()) return bare;
  }
  const std::string lowered = lower_case(text);
  for (const std::string_view key : kSupportKeys) {
    if (const auto supports = supports_under(key, text, lowered); !supports.empty())
      return supports;
  }
  return {};
}

/// An annotation's key tells whose it is, as "height_median" and "prob(percent)" do by their first
/// words. For any other key, its place does.
bool describes_edge(const Annotation& annotation, bool is_in_edges_place) {
  const std::string key = lower_case(annotation.key);
  if (key == "label") return !label_parts(without_quotes(annotation.value)).supports.empty();
  const std::string_view stem = std::string_view(key).substr(0, key.find_first_of("_.(+-/"));
  if (std::ranges::contains(kNodeKeys, stem)) return false;
  return is_in_edges_place || std::ranges::contains(kSupportKeys, stem) ||
         std::ranges::contains(kEdgeKeys, stem) || key.ends_with(".rate");
}

/// Gathers the comments for one side of the colon, with one comment for each style of annotation.
class GatheredComments {
 public:
  explicit GatheredComments(bool after_colon) : after_colon_(after_colon) {}

  /// Takes what the `text` says of the edge, or else what it says of the node.
  void take(std::string_view text, bool of_edge) {
    for (const std::string_view comment : each_comment(text)) {
      std::vector<Annotation> annotations;
      read_annotations(comment, annotations);
      if (annotations.empty() &&
          of_edge == (after_colon_ || !supports_in_comments(comment).empty()))
        others_ += comment;
      for (const Annotation& annotation : annotations)
        take(annotation, comment.starts_with("[&&"), of_edge);
    }
  }

  std::string text() const {
    return (plain_.empty() ? "" : "[&" + plain_.substr(1) + ']') +
           (nhx_.empty() ? "" : "[&&NHX" + nhx_ + ']') + others_;
  }

 private:
  void take(const Annotation& annotation, bool is_nhx, bool of_edge) {
    const auto add = [&](std::string_view key, std::string_view value) {
      (is_nhx ? nhx_ += ':' : plain_ += ',').append(key).append("=").append(value);
    };
    // NHX puts everything after the colon, so there the place says nothing.
    const bool is_edges = describes_edge(annotation, after_colon_ && !is_nhx);
    const LabelParts parts = label_parts(without_quotes(annotation.value));
    if (is_edges && annotation.key == "label" && !parts.name.empty()) {
      const std::string quote = is_nhx ? "" : "\"";
      add(of_edge ? "label" : "name",
          quote + std::string(of_edge ? parts.supports : parts.name) + quote);
    } else if (is_edges == of_edge) {
      add(annotation.key, annotation.value);
    }
  }

  bool after_colon_;
  std::string plain_;
  std::string nhx_;
  std::string others_;
};

std::string joined_comments(std::string_view of_node, std::string_view of_edge, bool after_colon) {
  GatheredComments comments(after_colon);
  comments.take(of_node, false);
  comments.take(of_edge, true);
  return comments.text();
}

std::string joined_label(std::string_view name, const LabelParts& edge) {
  if (name.empty())
    return std::string(edge.name.empty() || edge.supports.empty() ? edge.after : edge.supports);
  const bool needs_joint =
      edge.name.empty() && !edge.supports.empty() && !edge.after.starts_with('/');
  return std::string(edge.before).append(name).append(needs_joint ? "/" : "").append(edge.after);
}

}  // namespace

std::string_view support_text(const NodeNote& note, const LabelParts& label) {
  std::string_view text = label.supports;
  for (const std::string* const place : {&note.label, &note.node_comments, &note.edge_comments}) {
    if (text.empty()) text = supports_in_comments(*place);
  }
  return text;
}

NodeNote with_edge_of(const NodeNote& node, const LabelParts& node_label, const NodeNote& edge,
                      const LabelParts& edge_label) {
  return {joined_label(node_label.name, edge_label),
          joined_comments(node.node_comments, edge.node_comments, false),
          joined_comments(node.edge_comments, edge.edge_comments, true)};
}

}  // namespace treeatlas
