#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {

/// Makes a set of another program's trees, by the rules and with the checks that hold for files.
/// Inner names become taxa, or not, when `read_trees` takes the set as an input that is held.
class TreeAssembler {
 public:
  /// A tree as that program has it.
  struct Parts {
    /// In any order, but for each node's children. A leaf's `taxon` is a number from `label`.
    std::vector<Node> nodes;
    /// Empty, or one for each node, with the names or supports of the internal ones.
    std::vector<NodeNote> notes;
    /// If not given, a tree is rooted if its root has two children.
    std::optional<bool> rooted;
    std::string name;
    double weight = 1;
    /// Of the whole tree, such as [&lnP=-12.5].
    std::string comments;
    /// Its names were read here once, so nothing in them is a tag such as HyPhy's or PAML's.
    bool has_plain_names = false;
  };

  /// Messages call the trees `source`.
  explicit TreeAssembler(std::string source) : source_(std::move(source)) {}

  /// The number that stands for a leaf of this name, in every tree.
  Index label(std::string_view name);
  /// Throws `InputError` if the parts make no tree, or a leaf's name is missing or repeated.
  void add(Parts parts);
  TreeSet finish() &&;

 private:
  void check_nodes(const Parts& parts);
  void move_tags_to_notes(Parts& parts);
  bool has_labelled_one_child_node(const Parts& parts) const;
  TaxonId intern(Index label, const Parts& parts);
  void intern_new_labels(const Parts& parts);
  TaxonId taxon_of(Index label, const Parts& parts);
  [[noreturn]] void fail(const Parts& parts, const std::string& complaint) const;

  std::string source_;
  std::shared_ptr<Taxa> taxa_ = std::make_shared<Taxa>();
  std::vector<std::pair<Tree, TreeInfo>> trees_;
  std::unordered_map<std::string, Index> label_numbers_;
  std::vector<std::string_view> labels_;
  /// Whether some leaf has had a mark that may start a tag.
  bool has_marked_label_ = false;
  /// Taxa are numbered as Newick would have them appear, so that results are a file's.
  std::vector<TaxonId> taxon_of_label_;
  /// For each taxon, the last tree that had it.
  std::vector<std::size_t> last_tree_;
  /// For each node of the tree at hand.
  std::vector<Index> child_counts_;
};

}  // namespace treeatlas
