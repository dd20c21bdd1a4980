#include "tree/sample.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "tree/survey.hpp"
#include "treeatlas/tree/tree.hpp"

namespace treeatlas {
namespace {

/// Heights this close, as a share of the root's, are equal but for the rounding of a file.
constexpr double kHeightTolerance = 1e-3;

/// BEAST samples only time trees, RevBayes roots no others, and MrBayes gives their clock rate.
bool is_from_clock_model(const Run& run, const TreeInfo& info) {
  return run.sampler == "BEAST" || run.sampler == "RevBayes" ||
         info.comments.find("clockrate=") != std::string::npos;
}

/// A summary of dated trees states the height or the date of its root.
bool states_root_height(const Tree& tree) {
  if (tree.notes().empty()) return false;
  std::vector<Annotation> annotations;
  read_annotations(tree.notes().back().node_comments, annotations);
  read_annotations(tree.notes().back().edge_comments, annotations);
  return std::ranges::any_of(annotations, [](const Annotation& annotation) {
    return annotation.key.starts_with("height") || annotation.key.starts_with("age") ||
           annotation.key.ends_with("date");
  });
}

/// Every tree must look dated, and one must show more than copies of an undated tree would.
class DatingEvidence {
 public:
  void add(const TreeSet& trees, std::size_t i) {
    const Tree& tree = trees[i];
    if (!is_possible_) return;
    is_possible_ = tree.has_branch_lengths();
    if (!is_possible_) return;
    if (!tree.is_rooted()) {
      // A root with three children looks like no root. Among rooted trees, level leaves show it is
      // one.
      measure(tree);
      is_possible_ = is_ultrametric(tree);
      return;
    }
    const Run& run = trees.runs()[trees.info(i).run];
    const bool is_declared = is_from_clock_model(run, trees.info(i));
    if (is_declared && !first_heights_.empty()) {
      is_shown_ = true;
      return;
    }
    measure(tree);
    if (first_heights_.empty()) remember_first(tree, trees.taxa().size());
    if (is_declared || is_ultrametric(tree)) {
      is_shown_ = true;
      return;
    }
    // A sampler may move the leaves whose ages are uncertain.
    is_possible_ = keeps_leaf_heights(tree, run.sampler.empty() ? 1 : 0.5);
    is_shown_ =
        is_shown_ || states_root_height(tree) ||
        (tree.leaf_count() == first_leaves_ && std::abs(size_of(tree) - first_size_) > tolerance());
  }

  bool are_dated() const { return is_possible_ && is_shown_; }

 private:
  double tolerance() const { return tolerance_; }

  /// Lengths that were rounded to two to four decimals may be off by a few of the last along a
  /// path. Those with fewer were typed, and are exact.
  void measure(const Tree& tree) {
    constexpr double kUnitsAlongPath = 3;
    constexpr double kMostTolerance = 0.02;
    find_heights(tree, heights_);
    const auto is_in_units_of = [&](double unit) {
      return std::ranges::all_of(tree.nodes().first(tree.root()), [&](const Node& node) {
        return std::abs(std::remainder(node.length, unit)) < 1e-6 * unit;
      });
    };
    double rounding = 0;
    for (const double unit : {1e-4, 1e-3, 1e-2, 1e-1}) {
      if (!is_in_units_of(unit)) break;
      rounding = unit < 0.1 ? kUnitsAlongPath * unit : 0;
    }
    const double height = std::max(heights_.back(), 0.0);
    tolerance_ = std::clamp(rounding, kHeightTolerance * height, kMostTolerance * height);
  }

  /// The lengths' Euclidean norm, which is the same however ties are resolved.
  static double size_of(const Tree& tree) {
    double sum = 0;
    for (const Node& node : tree.nodes().first(tree.root())) sum += node.length * node.length;
    return std::sqrt(sum);
  }

  void remember_first(const Tree& tree, std::size_t taxa) {
    first_heights_.assign(taxa, kNA);
    for (Index i = 0; i < heights_.size(); ++i) {
      if (tree.nodes()[i].is_leaf()) first_heights_[tree.nodes()[i].taxon] = heights_[i];
    }
    first_leaves_ = tree.leaf_count();
    first_size_ = size_of(tree);
  }

  bool is_ultrametric(const Tree& tree) const {
    for (Index i = 0; i < heights_.size(); ++i) {
      if (tree.nodes()[i].is_leaf() && heights_[i] > tolerance()) return false;
    }
    return heights_.back() > 0;
  }

  /// Whether this `share` of the leaves that the first tree has too are as far apart in time as
  /// they are there. Heights count from the youngest leaf, so all may have moved by one amount.
  bool keeps_leaf_heights(const Tree& tree, double share) {
    constexpr std::size_t kFewestLeaves = 3;
    shifts_.clear();
    for (Index i = 0; i < heights_.size(); ++i) {
      const Node& node = tree.nodes()[i];
      if (node.is_leaf() && !std::isnan(first_heights_[node.taxon]))
        shifts_.push_back(heights_[i] - first_heights_[node.taxon]);
    }
    const auto needed = std::max(
        kFewestLeaves, static_cast<std::size_t>(share * static_cast<double>(shifts_.size())));
    std::ranges::sort(shifts_);
    for (std::size_t i = 0; i + needed <= shifts_.size(); ++i) {
      if (shifts_[i + needed - 1] - shifts_[i] <= tolerance()) return true;
    }
    return false;
  }

  bool is_possible_ = true;
  bool is_shown_ = false;
  /// For each taxon; NA if the first tree lacks it.
  std::vector<double> first_heights_;
  std::size_t first_leaves_ = 0;
  double first_size_ = 0;
  std::vector<double> heights_;
  double tolerance_ = 0;
  std::vector<double> shifts_;
};

/// Gives each taxon a side of the root, until a tree disagrees.
class RootSides {
 public:
  void add(const TreeSet& trees, std::size_t i) {
    const Tree& tree = trees[i];
    is_shared_ = is_shared_ && tree.is_rooted() && tree.root_degree() == 2;
    if (!is_shared_) return;
    const bool is_first = sides_.empty();
    sides_.resize(trees.taxa().size());
    const std::span<const Node> nodes = tree.nodes();
    // In postorder, the root's first child ends the nodes of one side.
    const auto* const end_of_side = &*std::ranges::find(nodes, tree.root(), &Node::parent);
    const auto side_of = [&](const Node& node) { return &node <= end_of_side ? 1 : -1; };
    // The tree may have its two sides either way round.
    int turn = is_first ? 1 : 0;
    for (const Node& node : nodes) {
      if (!node.is_leaf() || sides_[node.taxon] == 0) continue;
      if (turn == 0) turn = sides_[node.taxon] * side_of(node);
      is_shared_ = is_shared_ && sides_[node.taxon] == turn * side_of(node);
    }
    is_shared_ = is_shared_ && turn != 0;
    for (const Node& node : nodes) {
      if (node.is_leaf()) sides_[node.taxon] = turn * side_of(node);
    }
  }

  bool is_shared() const { return is_shared_ && !sides_.empty(); }

  std::vector<std::string> smaller_side(const Taxa& taxa) const {
    const int side = std::ranges::count(sides_, 1) <= std::ranges::count(sides_, -1) ? 1 : -1;
    std::vector<std::string> names;
    for (TaxonId taxon = 0; taxon < sides_.size() && is_shared_; ++taxon) {
      if (sides_[taxon] == side) names.push_back(taxa.name(taxon));
    }
    return names;
  }

 private:
  bool is_shared_ = true;
  /// For each taxon 1 or -1, or 0 until a tree has it.
  std::vector<int> sides_;
};

}  // namespace

Sample decide_sample(const TreeStream& trees) {
  DatingEvidence dating;
  RootSides root;
  trees.for_each([&](const TreeSet& batch) {
    for (std::size_t i = 0; i < batch.size(); ++i) {
      dating.add(batch, i);
      root.add(batch, i);
    }
  });
  return {
      .dated = dating.are_dated(), .rooted = dating.are_dated(), .shares_root = root.is_shared()};
}

bool roots_moved(const TreeStream& before, const TreeStream& after) {
  constexpr double kArithmetic = 1e-9;
  const auto summed_heights = [](const TreeStream& trees) {
    double sum = 0;
    std::vector<double> heights;
    trees.for_each([&](const TreeSet& batch) {
      for (const Tree& tree : batch.trees()) {
        find_heights(tree, heights);
        sum += std::reduce(heights.begin(), heights.end());
      }
    });
    return sum;
  };
  const double sum = summed_heights(before);
  return !(std::abs(summed_heights(after) - sum) <= kArithmetic * sum);
}

Sample sample_of(const TreeSet& trees) {
  return trees.sample() ? *trees.sample() : decide_sample(trees);
}

std::vector<std::string> shared_outgroup(const TreeSet& trees) {
  if (!sample_of(trees).shares_root) return {};
  RootSides root;
  for (std::size_t i = 0; i < trees.size(); ++i) root.add(trees, i);
  return root.smaller_side(trees.taxa());
}

std::vector<TaxonId> outgroup_taxa(const TreeSet& trees, const std::vector<std::string>& given) {
  std::vector<TaxonId> taxa;
  for (const std::string& name : given.empty() ? shared_outgroup(trees) : given) {
    if (const auto taxon = trees.taxa().find(name)) taxa.push_back(*taxon);
  }
  return taxa;
}

Tree without_zero_edges(const Tree& tree) {
  const std::span<const Node> nodes = tree.nodes();
  const auto is_zero_edge = [](const Node& node) {
    return node.length == 0 && !node.is_leaf() && node.parent != kNone;
  };
  const auto has_length = [](const Node& node) { return node.length > 0; };
  if (std::ranges::none_of(nodes, is_zero_edge) ||
      std::ranges::none_of(nodes.first(tree.root()), has_length))
    return tree;
  std::vector<bool> goes;
  for (const Node& node : nodes) goes.push_back(is_zero_edge(node));
  // The two edges at a root are one edge of the unrooted tree, and hold the root in its place.
  for (Index i = 0; i < tree.root() && tree.root_degree() == 2; ++i) {
    if (nodes[i].parent != tree.root() || goes[i]) continue;
    for (Index j = 0; j < tree.root(); ++j) goes[j] = goes[j] && nodes[j].parent != tree.root();
  }
  return contract_edges({nodes.begin(), nodes.end()}, goes, tree.is_rooted(),
                        {tree.notes().begin(), tree.notes().end()});
}

}  // namespace treeatlas
