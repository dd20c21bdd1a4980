#include "tree_collector.hpp"

#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "lexer.hpp"
#include "limits.hpp"
#include "newick_parser.hpp"

namespace treeatlas {
namespace {

constexpr std::size_t kBytesPerChunk = std::size_t{48} << 10U;

bool is_endless(const Node& node) { return std::isinf(node.length); }

}  // namespace

std::string repeated_label(std::string_view name) {
  return fmt::format("repeats the label {}; give each leaf its own name", excerpt(name));
}

bool Translation::add(std::string key, std::string_view written) {
  if (std::string name = unquote(written); is_whole_number(name))
    numeric_names.insert(std::move(name));
  return names.emplace(std::move(key), written).second;
}

/// The records [begin, end), which one thread works on.
struct TreeCollector::Chunk {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::vector<ParsedTree> parsed;
  std::vector<std::string_view> labels;
  /// How many labels had appeared by the end of each tree.
  std::vector<std::size_t> label_counts;
  std::vector<TaxonId> taxon_of_label;
  std::vector<Tree> trees;
};

TreeCollector::TreeCollector(std::string path, Taxa& taxa, TreeSink sink,
                             const ReadOptions& options, const Context& context)
    : taxa_(&taxa), sink_(std::move(sink)), options_(&options), context_(&context) {
  file_.path = std::move(path);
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

void TreeCollector::check_taxon_count(std::size_t taxa, std::size_t line) const {
  if (taxa <= kMostLeaves) return;
  throw InputError({file_.path, line},
                   fmt::format("this lists over {} taxa, the limit", kMostLeaves));
}

void TreeCollector::parse(Chunk& chunk) const {
  NewickParser parser(options_->keep_notes, !translation_->names.empty());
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

void TreeCollector::resolve_labels(Chunk& chunk) {
  for (std::size_t tree = 0; tree < chunk.parsed.size(); ++tree) {
    while (chunk.taxon_of_label.size() < chunk.label_counts[tree]) {
      const std::string_view label = chunk.labels[chunk.taxon_of_label.size()];
      const auto [entry, is_new] = resolved_.try_emplace(std::string(label));
      if (is_new) {
        const auto found = translation_->names.find(unquote(label));
        const std::string_view written = found == translation_->names.end() ? label : found->second;
        const std::string name = unquote(written);
        if (!translation_->names.empty() && found == translation_->names.end() &&
            is_whole_number(label) && !translation_->numeric_names.contains(name)) {
          throw error(chunk.begin + tree, records_[chunk.begin + tree].line,
                      fmt::format("has the leaf number {}, which is not in the file's translate "
                                  "table or list of taxa; add it there, or correct the number",
                                  excerpt(label)));
        }
        if (name.empty()) {
          throw error(
              chunk.begin + tree, records_[chunk.begin + tree].line,
              fmt::format("has the leaf {}, whose name in the list of taxa is empty; name it there",
                          excerpt(label)));
        }
        if (const auto fault = fault_in_name(name)) {
          throw error(chunk.begin + tree, records_[chunk.begin + tree].line, *fault);
        }
        entry->second = taxa_->intern(name, is_quote(written.front()));
      }
      chunk.taxon_of_label.push_back(entry->second);
    }
  }
}

void TreeCollector::build(Chunk& chunk) const {
  // Labels that spell one taxon share a slot, so the check for repeats is not sized by all taxa.
  boost::unordered_flat_map<TaxonId, Index> slot_of_taxon;
  std::vector<Index> slots;
  for (const TaxonId taxon : chunk.taxon_of_label) {
    slots.push_back(
        slot_of_taxon.try_emplace(taxon, static_cast<Index>(slots.size())).first->second);
  }
  std::vector<Index> last_tree(slots.size(), kNone);
  for (Index i = 0; i < chunk.parsed.size(); ++i) {
    ParsedTree& parsed = chunk.parsed[i];
    for (Node& node : parsed.nodes) {
      if (!node.is_leaf()) continue;
      const bool repeated = std::exchange(last_tree[slots[node.taxon]], i) == i;
      node.taxon = chunk.taxon_of_label[node.taxon];
      if (repeated) {
        throw error(chunk.begin + i, records_[chunk.begin + i].line,
                    repeated_label(taxa_->name(node.taxon)));
      }
    }
    const std::size_t written_nodes = parsed.nodes.size();
    const Tree tree(std::move(parsed.nodes), false, std::move(parsed.notes));
    if (tree.nodes().size() < written_nodes && std::ranges::any_of(tree.nodes(), is_endless)) {
      throw error(chunk.begin + i, records_[chunk.begin + i].line,
                  "has branch lengths whose sum is not finite; use a larger unit");
    }
    chunk.trees.push_back(tree.with_rooting(parsed.rooted.value_or(tree.root_degree() == 2)));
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
             .position = ++file_.trees,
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
