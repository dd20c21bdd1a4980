#include "io/tags.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "io/label_tags.hpp"
#include "io/lexer.hpp"
#include "treeatlas/tree/tree.hpp"

namespace treeatlas {
namespace {

/// Where the "#1" or "$1" that ends a name starts, or `npos`.
std::size_t joined_tag_start(std::string_view name) {
  const std::size_t mark = name.find_last_not_of("0123456789");
  const bool is_tag = mark != std::string_view::npos && mark > 0 && mark + 1 < name.size() &&
                      (name[mark] == '#' || name[mark] == '$');
  return is_tag ? mark : std::string_view::npos;
}

}  // namespace

std::size_t tag_length(std::string_view text) {
  if (text.starts_with('{')) {
    static constexpr ByteSet kEndsBraces("{}()[];:\r\n");
    const std::size_t end = 1 + kEndsBraces.before(text.substr(1)).size();
    return text.substr(end).starts_with('}') ? end + 1 : 0;
  }
  const bool is_quoted = text.starts_with('\'');
  std::string_view rest = text.substr(is_quoted ? 1 : 0);
  if (!rest.starts_with('#') && !rest.starts_with('$')) return 0;
  rest.remove_prefix(rest.substr(1).starts_with(' ') ? 2 : 1);
  if (rest.empty() || !(is_digit(rest.front()) || rest.front() == '.') || !take_number(rest))
    return 0;
  if (is_quoted && !rest.starts_with('\'')) return 0;
  return text.size() - rest.size() + (is_quoted ? 1 : 0);
}

std::string tag_comment(std::string_view tag) {
  const bool is_enclosed = tag.starts_with('{') || tag.starts_with('\'');
  AnnotationWriter writer;
  writer.text("tag", is_enclosed ? tag.substr(1, tag.size() - 2) : tag);
  return writer.comment();
}

bool has_free_tag(std::string_view newick) {
  for (std::size_t at = 1; at + 1 < newick.size(); ++at) {
    if ((newick[at] == '#' || newick[at] == '$') && is_digit(newick[at + 1]) &&
        (newick[at - 1] == ')' || newick[at - 1] == ' '))
      return true;
  }
  return false;
}

TagChance chance_of_leaf_tag(std::string_view name, std::string_view rest) {
  if (name.empty()) return TagChance::kNo;
  if (rest.starts_with('{') || name.back() == ' ' || rest.starts_with("#0."))
    return TagChance::kYes;
  return is_digit(name.back()) ? TagChance::kNo : TagChance::kIfTreeHasFreeTag;
}

TaggedLabel split_tags(std::string_view label, bool is_leaf) {
  constexpr std::string_view kMarks = "{#$'";
  const bool is_quoted = label.starts_with('\'') && (is_leaf || tag_length(label) == 0);
  for (std::size_t at = is_quoted ? std::string_view::npos : label.find_first_of(kMarks);
       at != std::string_view::npos; at = label.find_first_of(kMarks, at + 1)) {
    const std::string_view name = label.substr(0, at);
    std::string_view rest = label.substr(at);
    const TagChance chance = is_leaf ? chance_of_leaf_tag(name, rest) : TagChance::kYes;
    if (chance == TagChance::kNo) continue;
    TaggedLabel tagged{std::string(trim(name)), "", chance == TagChance::kIfTreeHasFreeTag,
                       has_free_tag((is_leaf ? "(" : ")") + std::string(label))};
    for (std::size_t length = 0; (length = tag_length(rest)) > 0; rest = trim(rest.substr(length)))
      tagged.comments += tag_comment(rest.substr(0, length));
    if (rest.empty()) return tagged;
  }
  return {std::string(label)};
}

bool marks_hybrid(std::string_view label) {
  const std::string_view stem = label.substr(0, label.find_last_not_of("0123456789") + 1);
  return stem.ends_with("#H") ||
         (stem.size() < label.size() && (stem.ends_with("#LGT") || stem.ends_with("#R")));
}

std::string network_complaint(std::string_view label) {
  return fmt::format(
      "is a network, with the hybrid node {}; give trees, such as the network's major tree or the "
      "trees that it displays",
      excerpt(label));
}

void JoinedTags::consider(TaxonId taxon, std::string_view name) {
  if (joined_tag_start(name) != std::string_view::npos) doubtful_.insert(taxon);
}

void JoinedTags::decide(const Taxa& taxa, const TreeStore& trees, const Context& context) {
  for (const TaxonId taxon : doubtful_) {
    const std::string_view name = taxa.name(taxon);
    const std::optional<TaxonId> stem = taxa.find(name.substr(0, joined_tag_start(name)));
    if (!stem || doubtful_.contains(*stem)) continue;
    if (plain_.empty()) plain_ = all_indices(taxa.size());
    plain_[taxon] = *stem;
  }
  if (plain_.empty()) return;
  std::vector<std::size_t> last_tree(taxa.size());
  std::vector<bool> meets_itself(taxa.size());
  std::size_t position = 0;
  const auto look = [&](const TreeStore::Batch& batch) {
    for (const TreeStore::Entry& entry : batch) {
      ++position;
      for (const Node& node : entry.tree.nodes()) {
        if (node.taxon >= plain_.size()) continue;
        if (std::exchange(last_tree[plain_[node.taxon]], position) == position)
          meets_itself[plain_[node.taxon]] = true;
      }
    }
  };
  trees.for_each(look, TreeStream::Notes::kNeedless, context);
  std::vector<std::string> tagged;
  for (const TaxonId taxon : doubtful_) {
    if (meets_itself[plain_[taxon]]) plain_[taxon] = taxon;
    if (plain_[taxon] != taxon) tagged.push_back(excerpt(taxa.name(taxon)));
  }
  if (tagged.empty()) {
    plain_.clear();
    return;
  }
  context.notice(fmt::format(
      "took the ending of {} for PAML's tag, since other trees have the name without it; put a "
      "name in quotes to keep it whole",
      listed(tagged, 3)));
}

Tree JoinedTags::applied(const Tree& tree, const Taxa& taxa, bool keep_notes) const {
  if (plain_.empty()) return tree;
  std::vector<Node> nodes(tree.nodes().begin(), tree.nodes().end());
  std::vector<NodeNote> notes(tree.notes().begin(), tree.notes().end());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const TaxonId written = std::exchange(nodes[i].taxon, plain(nodes[i].taxon));
    if (written == nodes[i].taxon || !keep_notes) continue;
    notes.resize(nodes.size());
    const std::string_view name = taxa.name(written);
    notes[i].node_comments += tag_comment(name.substr(joined_tag_start(name)));
  }
  return {std::move(nodes), tree.is_rooted(), std::move(notes)};
}

}  // namespace treeatlas
