#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/base/error.hpp"
#include "treeatlas/tree/taxa.hpp"
#include "treeatlas/tree/tree.hpp"

namespace treeatlas {

/// A file of trees, or one replicate within a file.
struct Run {
  /// The path, as the user gave it.
  std::string file;
  /// Its place among the files read, from 0.
  std::size_t file_number = 0;
  /// Without its folder, unless another file has the same.
  std::string file_name;
  /// That, and the replicate if the file holds several.
  std::string name;
  /// "Newick", "NEXUS", "TNT" or "table".
  std::string format;
  /// The MCMC program whose trace this is, or empty.
  std::string sampler;
  /// How many trees it held, and how many of them were dropped as burn-in.
  std::size_t trees_read = 0;
  std::size_t burnin = 0;
  /// The headings of a table.
  std::vector<std::string> columns;
  /// Whether semicolons part its cells, which bears on what the marks in their numbers mean.
  bool has_semicolons = false;
};

/// A tree before its one-child nodes are merged away.
struct UnmergedTree {
  /// In any order, but for each node's children.
  std::vector<Node> nodes;
  std::vector<NodeNote> notes;
};

struct TreeInfo {
  std::string name;
  double weight = 1;
  Index run = 0;
  std::size_t line = 0;
  /// Among the trees of its file, from 1.
  std::size_t position = 0;
  /// The MCMC generation.
  std::optional<std::uint64_t> state;
  /// Comments before the tree other than its rooting and weight.
  std::string comments;
  /// The rest of its row in a table, one for each of its run's `columns`.
  std::vector<std::string> cells;
  /// Only of another program's tree that has labels on one-child nodes, and only until it has been
  /// read with the other inputs, which decide whether those labels are taxa.
  std::shared_ptr<const UnmergedTree> unmerged;
};

/// What a set of trees is. That is decided once, when they are loaded, and holds for every subset.
struct Sample {
  /// The lengths are times, so every node has a height.
  bool dated = false;
  /// The analyses compare the trees as rooted, without being asked to.
  bool rooted = false;
  /// Every tree has its root between the same two groups of taxa, and a summary should keep it.
  bool shares_root = false;
};

/// The names, weights and origins of some trees, or of the rows of a matrix of their distances.
/// That is all it takes to join tables to them, and to point to one in a message.
class Roster {
 public:
  explicit Roster(std::vector<Run> runs) : runs_(std::move(runs)) {}

  /// Without a name or a position, it gets the next number.
  void add(TreeInfo info);
  void reserve(std::size_t count) { infos_.reserve(count); }

  std::size_t size() const { return infos_.size(); }
  const TreeInfo& info(std::size_t index) const { return infos_[index]; }
  std::span<const Run> runs() const { return runs_; }
  std::vector<std::string> names() const;
  /// How many of the trees come from the first `files` files.
  std::size_t count_in_files(std::size_t files) const;
  /// For each run, its trees; there may be none.
  std::vector<std::vector<Index>> trees_by_run() const;
  /// Whether some run is an MCMC trace.
  bool has_traces() const;

  /// "tree 2 (gen.100)", counting within its file.
  std::string describe(std::size_t index) const;
  Location origin(std::size_t index) const;
  /// An error about one tree: its file, line and description, followed by `complaint`.
  InputError error(std::size_t index, const std::string& complaint) const;

 private:
  std::vector<Run> runs_;
  std::vector<TreeInfo> infos_;
};

/// Trees on one shared `Taxa`. A tree may lack some of them.
class TreeSet : public Roster {
 public:
  explicit TreeSet(std::shared_ptr<const Taxa> taxa, std::vector<Run> runs = {Run{}});

  void add(Tree tree, TreeInfo info = {});
  /// Makes room for so many trees in all.
  void reserve(std::size_t count);

  const Tree& operator[](std::size_t index) const { return trees_[index]; }
  std::span<const Tree> trees() const { return trees_; }
  const Taxa& taxa() const { return *taxa_; }
  /// None until `set_sample`. Analyses ask `sample_of`, which decides if need be.
  const std::optional<Sample>& sample() const { return sample_; }
  void set_sample(Sample sample) { sample_ = sample; }

  /// No trees, with the same taxa, runs and sample.
  TreeSet empty_copy() const;
  TreeSet subset(std::span<const Index> indices) const;
  /// For each taxon, the number of trees that have it.
  std::vector<std::size_t> taxon_counts() const;
  bool all_have_same_taxa() const;

 private:
  std::shared_ptr<const Taxa> taxa_;
  std::optional<Sample> sample_;
  std::vector<Tree> trees_;
};

/// The most leaves of any of the trees, with one for a root.
Index most_leaves(const TreeSet& trees);

/// "tree 2", or "tree 2 (gen.100)" if the name adds anything.
std::string describe_tree(std::size_t position, std::string_view name);

/// The distinct topologies of a set, in order of first appearance.
struct Topologies {
  /// For each topology, the first tree that has it.
  std::vector<Index> first_tree;
  /// For each tree, its topology.
  std::vector<Index> of_tree;
};

/// Trees have one topology if they have the same taxa and splits (clades, if `rooted`).
Topologies distinct_topologies(const TreeSet& trees, bool rooted,
                               const Context& context = default_context());

/// The same, but trees must also have the same lengths. Two that are equal only once rerooted count
/// as different.
Topologies distinct_trees(const TreeSet& trees, bool rooted,
                          const Context& context = default_context());

/// Trees that may be too many for memory, and can be gone through any number of times. They come
/// in order, in batches that share their taxa and runs, are never empty, and depend on the data
/// alone. Copies cost nothing.
class TreeStream {
 public:
  enum class Notes : std::uint8_t { kNeedless, kNeeded };
  using Visitor = std::function<void(const TreeSet& batch)>;
  using Replay = std::function<void(const Visitor&, Notes)>;

  /// Trees in memory are a stream of one batch.
  TreeStream(TreeSet whole) : whole_(std::make_shared<const TreeSet>(std::move(whole))) {}
  explicit TreeStream(Replay replay) : replay_(std::move(replay)) {}

  void for_each(const Visitor& visit, Notes notes = Notes::kNeedless) const;
  /// With `change` applied to each batch: now if the trees are in memory, and else on every pass.
  /// `notes` says whether `change` needs them.
  TreeStream changed(const std::function<TreeSet(const TreeSet&)>& change,
                     Notes notes = Notes::kNeedless) const;
  /// The trees for which `chosen` is set; there is one at least.
  TreeStream subset(std::vector<bool> chosen) const;
  /// All of them, in memory.
  TreeSet collect(Notes notes = Notes::kNeeded) const;

 private:
  std::shared_ptr<const TreeSet> whole_;
  Replay replay_;
};

}  // namespace treeatlas
