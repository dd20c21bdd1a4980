#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "io/inner_names.hpp"
#include "io/tags.hpp"
#include "io/taxon_lists.hpp"
#include "treeatlas/io/read_trees.hpp"

namespace treeatlas {

/// What all the files of one reading share, so that a name means the same in each.
struct Naming {
  std::shared_ptr<Taxa> taxa = std::make_shared<Taxa>();
  InnerNames inner;
  JoinedTags tags;
  /// The rows of the matrix that the user gave for numbered leaves, if any.
  TaxonList given_rows;
};

/// One tree that a format's reader has found, not yet parsed.
struct TreeRecord {
  /// Without the semicolon. It must stay valid until the next `flush`.
  std::string_view newick;
  /// The line on which `newick` starts.
  std::size_t line = 0;
  std::string name;
  /// Those between the name and the tree.
  std::string comments;
  /// From a table's columns.
  std::optional<std::uint64_t> iteration;
  std::string replicate;
  std::vector<std::string> cells;
  /// The file ended before the tree's semicolon, so a running chain may be writing it.
  bool may_be_cut = false;
  /// How many lines above it hold NA in place of a tree. They count in its position.
  std::size_t gaps_above = 0;
};

/// The complaint that follows a tree's description.
std::string repeated_label(std::string_view name);

struct TreeFile {
  std::string path;
  std::string format;
  std::vector<std::string> columns;
  std::size_t trees = 0;
  bool has_semicolons = false;
  /// The lines of a Newick file that hold NA in place of a tree.
  std::size_t gaps = 0;
  /// Of a Newick file: the line of its last tree or gap.
  std::size_t last_filled_line = 0;
  /// Its last line, if windows are to be joined and no line is a title or only part of a tree.
  std::size_t last_line = 0;
};

/// Takes a file's trees in order. `TreeInfo::run` is not yet set, and `replicate` may be empty.
/// The trees may have the stand-ins of `InnerNames`.
using TreeSink = std::function<void(Tree tree, TreeInfo info, const std::string& replicate)>;

/// Takes one file's records, parses them in parallel and resolves their labels to taxa.
class TreeCollector {
 public:
  TreeCollector(std::string path, Naming& naming, TreeSink sink, const ReadOptions& options,
                const Context& context);

  const ReadOptions& options() const { return *options_; }
  const Context& context() const { return *context_; }
  /// "tree 3 (name)" for the record that would be added next.
  std::string describe_next(std::string_view name) const;

  /// May `flush`.
  void add(TreeRecord record);
  void set_columns(std::vector<std::string> names, char separator) {
    file_.columns = std::move(names);
    file_.has_semicolons = separator == ';';
  }
  /// For the reader to count its gaps and lines in.
  TreeFile& file() { return file_; }
  /// Applies to the records added from now on.
  void translate(std::shared_ptr<const Translation> translation);
  /// The rows of the matrix that the user gave for numbered leaves, if any.
  const TaxonList& given_rows() const { return naming_->given_rows; }
  /// Parses the records added so far.
  void flush();
  /// Reports that the file ends in the middle of `what`: a notice, or an error if no tree is whole.
  void report_cut(std::size_t line, const std::string& what);
  TreeFile finish(std::string format) &&;

 private:
  struct Chunk;

  void parse(Chunk& chunk) const;
  void resolve_labels(Chunk& chunk);
  TaxonId resolve_leaf(std::string_view label, std::size_t record);
  TaxonId resolve_inner(std::string_view label, bool is_ancestor, std::size_t record);
  void build(Chunk& chunk) const;
  InputError error(std::size_t record, std::size_t line, const std::string& complaint) const;

  Naming* naming_;
  TreeSink sink_;
  const ReadOptions* options_;
  const Context* context_;
  TreeFile file_;
  std::vector<TreeRecord> records_;
  std::shared_ptr<const Translation> translation_ = std::make_shared<Translation>();
  /// The leaves' labels already resolved under this translation.
  std::unordered_map<std::string, TaxonId> resolved_;
};

}  // namespace treeatlas
