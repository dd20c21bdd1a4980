#include "tree/survey.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace treeatlas {
namespace {

TreeSet only(const TreeSet& trees, Index tree) { return trees.subset({&tree, 1}); }

class Surveyor {
 public:
  explicit Surveyor(const TreeSet& batch)
      : survey_{.first = only(batch, 0),
                .run_trees = std::vector<std::size_t>(batch.runs().size()),
                .run_weights = std::vector<double>(batch.runs().size())},
        is_in_first_(batch.taxa().size()) {
    for (const TaxonId taxon : batch[0].taxa()) is_in_first_[taxon] = true;
  }

  void add(const TreeSet& batch, Index i) {
    const Tree& tree = batch[i];
    const TreeInfo& info = batch.info(i);
    ++survey_.trees;
    ++survey_.run_trees[info.run];
    survey_.weight += info.weight;
    survey_.run_weights[info.run] += info.weight;
    if (info.weight != survey_.first.info(0).weight) survey_.weights_differ = true;
    if (tree.has_polytomy(tree.is_rooted())) survey_.has_polytomies = true;
    if (!survey_.unrooted && !tree.is_rooted()) survey_.unrooted = only(batch, i);
    if (!survey_.without_lengths && !tree.has_branch_lengths())
      survey_.without_lengths = only(batch, i);
    if (!survey_.with_other_taxa && !has_first_taxa(tree)) survey_.with_other_taxa = only(batch, i);
  }

  Survey finish() && { return std::move(survey_); }

 private:
  bool has_first_taxa(const Tree& tree) const {
    if (tree.leaf_count() != survey_.first[0].leaf_count()) return false;
    return tree.leaf_count() == is_in_first_.size() ||
           std::ranges::all_of(tree.nodes(), [&](const Node& node) {
             return !node.is_leaf() || is_in_first_[node.taxon];
           });
  }

  Survey survey_;
  /// For each taxon.
  std::vector<bool> is_in_first_;
};

}  // namespace

void find_heights(const Tree& tree, std::vector<double>& heights) {
  const std::span<const Node> nodes = tree.nodes();
  heights.resize(nodes.size());
  double deepest = heights.back() = 0;
  for (Index i = tree.root(); i-- > 0;) {
    heights[i] = heights[nodes[i].parent] + nodes[i].length;
    deepest = std::max(deepest, heights[i]);
  }
  for (double& height : heights) height = deepest - height;
}

Survey survey_of(const TreeStream& trees) {
  std::optional<Surveyor> surveyor;
  trees.for_each([&](const TreeSet& batch) {
    if (!surveyor) surveyor.emplace(batch);
    for (Index i = 0; i < batch.size(); ++i) surveyor->add(batch, i);
  });
  Survey survey = std::move(*surveyor).finish();
  if (survey.weight == 0)
    throw InputError(survey.first.origin(0),
                     "every tree has the weight 0; delete the [&W] comments");
  return survey;
}

}  // namespace treeatlas
