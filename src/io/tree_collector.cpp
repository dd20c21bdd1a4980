#include "io/tree_collector.hpp"

#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "io/lexer.hpp"
#include "io/limits.hpp"
#include "io/newick_parser.hpp"

namespace treeatlas {
namespace {

constexpr std::size_t kBytesPerChunk = std::size_t{96} << 10U;

bool is_endless(const Node& node) { return std::isinf(node.length); }

/// A label that is nothing else stays as it is.
std::string_view without_outer_no_break_spaces(std::string_view label) {
  std::string_view rest = label;
  while (rest.starts_with(kNoBreakSpace)) rest = trim(rest.substr(kNoBreakSpace.size()));
  while (rest.ends_with(kNoBreakSpace))
    rest = trim(rest.substr(0, rest.size() - kNoBreakSpace.size()));
  return rest.empty() || is_quote(rest.front()) ? label : rest;
}

/// Edges are joined when stand-ins are pruned, so the sum along every path must be finite.
bool has_endless_path(const Tree& tree) {
  double sum = 0;
  for (const Node& node : tree.nodes()) sum += std::isnan(node.length) ? 0 : std::abs(node.length);
  return std::isinf(sum);
}

/// Puts taxa in place of the numbers of labels, in one tree after another.
class LeafResolver {
 public:
  struct Found {
    /// The first taxon that the tree has twice.
    TaxonId repeated = kNone;
    bool has_stand_ins = false;
  };

  /// Labels that only a tree cut short has come last, and have no taxa.
  LeafResolver(std::span<const Label> labels, std::span<const TaxonId> taxa)
      : meanings_(1), last_tree_(labels.size() + 1) {
    // Labels that spell one taxon share a slot, so the check for repeats is not sized by all taxa.
    boost::unordered_flat_map<TaxonId, Index> slots(labels.size());
    for (Index i = 0; i < taxa.size(); ++i) {
      const bool is_stand_in = labels[i].place != Label::Place::kLeaf;
      meanings_.emplace_back(
          taxa[i], is_stand_in ? 0 : slots.try_emplace(taxa[i], i + 1).first->second, is_stand_in);
    }
  }

  /// Leaves and inner nodes alternate at random, so nothing here branches on which a node is.
  Found resolve(std::span<Node> nodes) {
    const Index tree = ++trees_;
    Found found;
    for (Node& node : nodes) {
      const Meaning meaning = meanings_[static_cast<Index>(node.taxon + 1)];
      node.taxon = meaning.taxon;
      found.has_stand_ins |= meaning.is_stand_in;
      const bool is_repeated = std::exchange(last_tree_[meaning.slot], tree) == tree;
      last_tree_[0] = 0;
      if (is_repeated && found.repeated == kNone) found.repeated = meaning.taxon;
    }
    return found;
  }

 private:
  struct Meaning {
    TaxonId taxon = kNone;
    /// In `last_tree_`. Slot 0 is for whatever may repeat.
    Index slot = 0;
    bool is_stand_in = false;
  };

  /// That of inner nodes, whose `kNone` is one below 0, and then that of each label.
  std::vector<Meaning> meanings_;
  std::vector<Index> last_tree_;
  Index trees_ = 0;
};

}  // namespace

std::string repeated_label(std::string_view name) {
  return fmt::format("repeats the label {}; give each leaf its own name", excerpt(name));
}

/// The records [begin, end), which one thread works on.
struct TreeCollector::Chunk {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::vector<ParsedTree> parsed;
  std::vector<Label> labels;
  /// How many labels had appeared by the end of each tree.
  std::vector<std::size_t> label_counts;
  std::vector<TaxonId> taxon_of_label;
  std::vector<Tree> trees;
};

TreeCollector::TreeCollector(std::string path, Naming& naming, TreeSink sink,
                             const ReadOptions& options, const Context& context)
    : naming_(&naming), sink_(std::move(sink)), options_(&options), context_(&context) {
  file_.path = std::move(path);
  if (naming.given_rows.empty()) return;
  translation_ = numbers_in_doubt(
      "this format does not say whether leaves count from 0 or from 1; give --taxa-from the trees "
      "as TNT saved them");
}

std::string TreeCollector::describe_next(std::string_view name) const {
  return describe_tree(file_.trees + records_.size() + 1, name);
}

InputError TreeCollector::error(std::size_t record, std::size_t line,
                                const std::string& complaint) const {
  const std::string name = utf8::replace_invalid(records_[record].name.substr(0, 200));
  return {{file_.path, line},
          fmt::format("{} {}", describe_tree(file_.trees + record + 1, name), complaint)};
}

void TreeCollector::add(TreeRecord record) {
  if (records_.size() == kRecordsPerBatch) flush();
  records_.push_back(std::move(record));
}

void TreeCollector::translate(std::shared_ptr<const Translation> translation) {
  flush();
  translation_ = std::move(translation);
  // `clear` would keep the buckets, and wipe them all again for each later table.
  resolved_ = decltype(resolved_)();
}

void TreeCollector::parse(Chunk& chunk) const {
  NewickParser parser(options_->keep_notes, options_->inner_taxa);
  for (std::size_t i = chunk.begin; i < chunk.end; ++i) {
    const TreeRecord& record = records_[i];
    if (const auto fault = fault_in_name(record.name)) throw error(i, record.line, *fault);
    try {
      chunk.parsed.push_back(parser.parse(record.newick, record.comments));
    } catch (const SyntaxError& fault) {
      if (record.may_be_cut && fault.ran_out) break;
      const std::size_t lines = count_line_ends({record.newick.data(), fault.where});
      throw error(i, record.line + lines, fault.what());
    }
    chunk.label_counts.push_back(parser.labels().size());
  }
  chunk.labels = parser.labels();
}

TaxonId TreeCollector::resolve_leaf(std::string_view label, std::size_t record) {
  const auto [entry, is_new] = resolved_.try_emplace(std::string(label));
  if (!is_new) return entry->second;
  label = without_outer_no_break_spaces(label);
  const auto fail = [&](const std::string& complaint) {
    throw error(record, records_[record].line, complaint);
  };
  const auto found = translation_->names.find(unquote(label));
  const bool is_key = found != translation_->names.end();
  const std::string_view written = is_key ? found->second : label;
  const std::string name = unquote(written);
  if (!is_key && is_whole_number(label) && !translation_->listed.find(name)) {
    if (!translation_->doubt.empty())
      fail(fmt::format("has the leaf number {}, but {}", excerpt(label), translation_->doubt));
    if (!translation_->names.empty()) {
      fail(
          fmt::format("has the leaf number {}, which is not in the file's translate table or list "
                      "of taxa; add it there, or correct the number",
                      excerpt(label)));
    }
  }
  if (name.empty()) {
    fail(fmt::format("has the leaf {}, whose name in the list of taxa is empty; name it there",
                     excerpt(label)));
  }
  if (const auto fault = fault_in_name(name)) fail(*fault);
  entry->second = naming_->taxa->intern(name, is_quote(written.front()));
  if (!is_quote(written.front()) && !translation_->lists(name))
    naming_->tags.consider(entry->second, name);
  return entry->second;
}

/// A stand-in, or `kNone` for a label that cannot be a taxon, whose leaf is then pruned.
TaxonId TreeCollector::resolve_inner(std::string_view label, bool is_ancestor, std::size_t record) {
  std::string name = unquote(label);
  if (const auto found = translation_->names.find(name); found != translation_->names.end()) {
    name = unquote(found->second);
  } else if (!translation_->names.empty() && is_whole_number(name) && !options_->inner_taxa &&
             !translation_->lists(name)) {
    // BEAST 2 numbers the changes of type in a typed tree.
    return kNone;
  }
  if (name.empty()) return kNone;
  if (const auto fault = fault_in_name(name)) {
    if (is_ancestor || options_->inner_taxa) throw error(record, records_[record].line, *fault);
    return kNone;
  }
  return naming_->inner.stand_in(name, {is_ancestor, translation_->lists(name)});
}

void TreeCollector::resolve_labels(Chunk& chunk) {
  for (std::size_t tree = 0; tree < chunk.parsed.size(); ++tree) {
    while (chunk.taxon_of_label.size() < chunk.label_counts[tree]) {
      const auto [text, place] = chunk.labels[chunk.taxon_of_label.size()];
      chunk.taxon_of_label.push_back(
          place == Label::Place::kLeaf
              ? resolve_leaf(text, chunk.begin + tree)
              : resolve_inner(text, place == Label::Place::kSampledAncestor, chunk.begin + tree));
    }
  }
}

void TreeCollector::build(Chunk& chunk) const {
  LeafResolver leaves(chunk.labels, chunk.taxon_of_label);
  for (Index i = 0; i < chunk.parsed.size(); ++i) {
    ParsedTree& parsed = chunk.parsed[i];
    const auto [repeated, has_stand_ins] = leaves.resolve(parsed.nodes);
    if (repeated != kNone && !options_->several_tips) {
      throw error(chunk.begin + i, records_[chunk.begin + i].line,
                  repeated_label(naming_->taxa->name(repeated)));
    }
    const std::size_t written_nodes = parsed.nodes.size();
    const Tree tree(std::move(parsed.nodes), false, std::move(parsed.notes));
    if ((tree.nodes().size() < written_nodes && std::ranges::any_of(tree.nodes(), is_endless)) ||
        (has_stand_ins && has_endless_path(tree))) {
      throw error(chunk.begin + i, records_[chunk.begin + i].line,
                  "has branch lengths whose sum is not finite; use a larger unit");
    }
    const std::size_t degree = has_stand_ins ? own_root_degree(tree) : tree.root_degree();
    chunk.trees.push_back(tree.with_rooting(parsed.rooted.value_or(degree == 2)));
  }
}

void TreeCollector::flush() {
  std::vector<Chunk> chunks;
  std::size_t bytes = kBytesPerChunk;
  for (std::size_t i = 0; i < records_.size(); ++i) {
    if (bytes >= kBytesPerChunk) {
      chunks.emplace_back().begin = i;
      bytes = 0;
    }
    chunks.back().end = i + 1;
    bytes += records_[i].newick.size();
  }
  parallel_for(*context_, chunks.size(), [&](std::size_t i) { parse(chunks[i]); });
  for (Chunk& chunk : chunks) resolve_labels(chunk);
  parallel_for(*context_, chunks.size(), [&](std::size_t i) { build(chunks[i]); });

  std::vector<TreeRecord> records = std::exchange(records_, {});
  for (Chunk& chunk : chunks) {
    for (std::size_t i = 0; i < chunk.trees.size(); ++i) {
      TreeRecord& record = records[chunk.begin + i];
      sink_(std::move(chunk.trees[i]),
            {.name = std::move(record.name),
             .weight = chunk.parsed[i].weight,
             .line = record.line,
             .position = ++file_.trees + record.gaps_above,
             .state = record.iteration,
             .comments = std::move(chunk.parsed[i].comments),
             .cells = std::move(record.cells)},
            record.replicate);
    }
    if (chunk.begin + chunk.trees.size() < chunk.end) {
      report_cut(records.back().line, describe_next(records.back().name));
    }
  }
}

void TreeCollector::report_cut(std::size_t line, const std::string& what) {
  const std::size_t whole = file_.trees + records_.size();
  if (whole == 0) {
    throw InputError({file_.path, line},
                     fmt::format("the file ends in the middle of {}, and has no whole tree; close "
                                 "its parentheses, or wait if it is still being written",
                                 what));
  }
  context_->warn(at({file_.path, line},
                    fmt::format("the file ends in the middle of {}, as that of a running chain "
                                "does; read the {} before it",
                                what, counted(whole, "whole tree"))));
}

TreeFile TreeCollector::finish(std::string format) && {
  flush();
  if (file_.trees == 0) {
    throw InputError({file_.path},
                     "no trees found; give a Newick, NEXUS or TNT file of trees, or a table with "
                     "a column of Newick trees");
  }
  file_.format = std::move(format);
  return std::move(file_);
}

}  // namespace treeatlas
