#include "tree/node_summaries.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "tree/clade_prints.hpp"
#include "treeatlas/tree/tree.hpp"

namespace treeatlas {
namespace {

/// What one tree has for a node of the target.
struct Match {
  /// Its node with the same clade, if any.
  Index node = kNone;
  bool is_sampled_ancestor = false;
  double length = 0;
  double height = 0;
  double ancestor_height = 0;
};

class Matcher {
 public:
  struct Workspace {
    std::vector<Fingerprint> prints;
    std::vector<double> heights;
    std::vector<Index> ancestors;
    std::vector<bool> has_younger_child;
  };

  Matcher(const Tree& target, const CladeStream& stream, const NodeSummaryOptions& options)
      : target_(target), stream_(&stream), options_(&options) {
    std::vector<Fingerprint> prints;
    find_prints(target, prints);
    for (Index i = 0; i < end_of(target); ++i) node_of_.emplace(prints[i], i);
    if (stream.rooted()) return;
    for (Index i = 0; i < end_of(target); ++i)
      node_of_.emplace(stream.print_of_all() - prints[i], i);
  }

  void match(const Tree& tree, Workspace& work, std::span<Match> matches) const {
    const std::span<const Node> nodes = tree.nodes();
    find_prints(tree, work.prints);
    std::ranges::fill(matches, Match{});
    for (Index i = 0; i < end_of(tree); ++i) {
      const auto found = node_of_.find(work.prints[i]);
      if (found == node_of_.end()) continue;
      // Unrooted, the two edges at a root are one.
      Match& match = matches[found->second];
      if (match.node == kNone || nodes[i].is_leaf()) match.node = i;
      match.length += i == tree.root() ? kNA : nodes[i].length;
    }
    if (!options_->dated) return;
    match_heights(tree, work, matches);
    match_sampled_ancestors(tree, work, matches);
  }

 private:
  /// The root has a clade, but no split.
  Index end_of(const Tree& tree) const { return tree.root() + (stream_->rooted() ? 1 : 0); }

  void find_prints(const Tree& tree, std::vector<Fingerprint>& prints) const {
    find_clade_prints(tree, [&](TaxonId taxon) { return stream_->print_of(taxon); }, prints);
  }

  void match_heights(const Tree& tree, Workspace& work, std::span<Match> matches) const {
    options_->scale.find_heights(tree, work.heights);
    work.ancestors.assign(matches.size(), kNone);
    for (Index i = 0; i < matches.size(); ++i) {
      Match& match = matches[i];
      if (match.node != kNone) match.height = work.heights[work.ancestors[i] = match.node];
      Index own = work.ancestors[i];
      match.ancestor_height = work.heights[own];
      const Index parent = target_.nodes()[i].parent;
      if (parent == kNone || matches[parent].node != kNone) continue;
      Index& shared = work.ancestors[parent];
      if (shared == kNone) shared = own;
      // In postorder, the lower of two nodes is never above the other.
      while (own != shared) {
        Index& lower = own < shared ? own : shared;
        lower = tree.nodes()[lower].parent;
      }
    }
  }

  /// Every sampler writes a sampled ancestor as, or has it read as, a leaf on an edge of length 0.
  /// Two such leaves side by side are of one age, and neither is the other's ancestor.
  static void match_sampled_ancestors(const Tree& tree, Workspace& work, std::span<Match> matches) {
    const std::span<const Node> nodes = tree.nodes();
    work.has_younger_child.clear();
    for (Match& match : matches) {
      if (match.length != 0 || match.node == kNone || !nodes[match.node].is_leaf()) continue;
      if (work.has_younger_child.empty()) {
        work.has_younger_child.resize(nodes.size());
        for (Index i = 0; i < tree.root(); ++i) {
          if (nodes[i].length > 0 || work.has_younger_child[i])
            work.has_younger_child[nodes[i].parent] = true;
        }
      }
      match.is_sampled_ancestor = work.has_younger_child[nodes[match.node].parent];
    }
  }

  Tree target_;
  const CladeStream* stream_;
  const NodeSummaryOptions* options_;
  CladeMap<Index> node_of_;
};

/// A number from each of some trees. Their weights and runs are kept only where they matter.
struct TreeValues {
  std::vector<double> values;
  std::vector<double> weights;
  std::vector<Index> runs;

  Spread spread() const { return spread_of(values, weights); }

  TreeValues joined(const TreeValues& more) const {
    TreeValues both = *this;
    both.values.append_range(more.values);
    both.weights.append_range(more.weights);
    both.runs.append_range(more.runs);
    return both;
  }

  std::vector<Spread> spread_by_run(std::size_t count) const {
    std::vector<TreeValues> parts(count);
    for (std::size_t i = 0; i < runs.size(); ++i) {
      parts[runs[i]].values.push_back(values[i]);
      if (!weights.empty()) parts[runs[i]].weights.push_back(weights[i]);
    }
    return parts | std::views::transform(&TreeValues::spread) | std::ranges::to<std::vector>();
  }
};

/// The values of one node of the target, in the order of the trees.
class NodeSample {
 public:
  NodeSample(const Survey& survey, const NodeSummaryOptions& options, const AnnotationRules& rules)
      : survey_(&survey),
        options_(&options),
        run_weights_(survey.run_weights.size() <= kMostRunsCompared ? survey.run_weights.size()
                                                                    : 0),
        annotations_(rules) {}

  void add(const Match& match, const Tree& tree, const TreeInfo& info,
           std::vector<Annotation>& scratch) {
    if (info.weight == 0) return;
    ancestor_heights_ += info.weight * match.ancestor_height;
    if (match.node == kNone) {
      if (options_->dated && options_->of_ancestors)
        push(heights_without_, match.ancestor_height, info);
      return;
    }
    weight_ += info.weight;
    if (match.is_sampled_ancestor) weight_as_ancestor_ += info.weight;
    if (!run_weights_.empty()) run_weights_[info.run] += info.weight;
    if (options_->dated) push(heights_, match.height, info);
    if (!std::isnan(match.length)) push(lengths_, match.length, info);
    if (!tree.notes().empty()) annotations_.add(tree.notes()[match.node], info.weight, scratch);
  }

  std::size_t bytes() const {
    const std::size_t own =
        heights_.values.size() + heights_without_.values.size() + lengths_.values.size();
    return ((own + annotations_.size()) * sizeof(double) * (survey_->weights_differ ? 2 : 1)) +
           (keeps_runs() ? own * sizeof(Index) : 0);
  }

  NodeSummary summary() const {
    NodeSummary summary{.frequency = weight_ / survey_->weight,
                        .is_sometimes_absent = weight_ < survey_->weight,
                        .height = heights_.spread(),
                        .length = lengths_.spread(),
                        .sampled_ancestor = weight_as_ancestor_ / survey_->weight,
                        .annotations = annotations_.summary()};
    for (std::size_t run = 0; run < run_weights_.size() && run_weights_.size() > 1; ++run) {
      const double total = survey_->run_weights[run];
      summary.run_frequencies.push_back(total > 0 ? run_weights_[run] / total : kNA);
    }
    if (!options_->dated) return summary;
    if (options_->of_ancestors) {
      summary.ancestor_height = heights_without_.values.empty()
                                    ? summary.height
                                    : heights_.joined(heights_without_).spread();
    }
    // Summed in the order of the trees, no node's mean is rounded to below its child's.
    Spread& ancestor = summary.ancestor_height;
    ancestor.mean = ancestor_heights_ / survey_->weight;
    if (options_->of_ancestors)
      ancestor.mean = std::clamp(ancestor.mean, ancestor.range[0], ancestor.range[1]);
    if (keeps_runs())
      summary.run_heights = heights_.joined(heights_without_).spread_by_run(run_weights_.size());
    return summary;
  }

 private:
  bool keeps_runs() const { return options_->by_run && run_weights_.size() > 1; }

  void push(TreeValues& series, double value, const TreeInfo& info) const {
    series.values.push_back(value);
    if (survey_->weights_differ) series.weights.push_back(info.weight);
    if (keeps_runs()) series.runs.push_back(info.run);
  }

  const Survey* survey_;
  const NodeSummaryOptions* options_;
  double weight_ = 0;
  double weight_as_ancestor_ = 0;
  std::vector<double> run_weights_;
  double ancestor_heights_ = 0;
  /// In the trees that have the clade, and of its leaves' common ancestor in those that do not.
  TreeValues heights_;
  TreeValues heights_without_;
  TreeValues lengths_;
  AnnotationSample annotations_;
};

/// One pass, which samples the target's nodes from `first` on, as many as the memory allows.
class Pass {
 public:
  Pass(const Matcher& matcher, std::size_t nodes, std::size_t first, const Survey& survey,
       const NodeSummaryOptions& options, const AnnotationRules& rules)
      : matcher_(&matcher),
        nodes_(nodes),
        first_(first),
        survey_(&survey),
        memory_(options.memory),
        samples_(nodes - first, NodeSample(survey, options, rules)) {}

  /// Adds the `count` trees from `start` on.
  void add(const TreeSet& trees, std::size_t start, std::size_t count, const Context& context) {
    constexpr std::size_t kTasks = 16;
    matches_.resize(count * nodes_);
    parallel_blocks(context, count, count / kTasks + 1, [&](std::size_t begin, std::size_t end) {
      Matcher::Workspace work;
      for (std::size_t i = begin; i < end; ++i)
        matcher_->match(trees[start + i], work, std::span(matches_).subspan(i * nodes_, nodes_));
    });
    parallel_blocks(context, samples_.size(), samples_.size() / kTasks + 1,
                    [&](std::size_t begin, std::size_t end) {
                      std::vector<Annotation> scratch;
                      for (std::size_t i = 0; i < count; ++i) {
                        for (std::size_t node = begin; node < end; ++node)
                          samples_[node].add(matches_[i * nodes_ + first_ + node], trees[start + i],
                                             trees.info(start + i), scratch);
                      }
                    });
    seen_ += count;
    drop_excess();
  }

  const std::vector<NodeSample>& samples() const { return samples_; }

 private:
  /// Leaves to a later pass the nodes that will not fit if the values go on at this rate.
  void drop_excess() {
    const double allowed = static_cast<double>(memory_) * static_cast<double>(seen_) /
                           static_cast<double>(survey_->trees);
    std::size_t bytes = samples_.front().bytes();
    const auto excess =
        std::find_if(samples_.begin() + 1, samples_.end(), [&](const NodeSample& sample) {
          return static_cast<double>(bytes += sample.bytes()) > allowed;
        });
    samples_.erase(excess, samples_.end());
  }

  const Matcher* matcher_;
  std::size_t nodes_;
  std::size_t first_;
  const Survey* survey_;
  std::size_t memory_;
  std::vector<NodeSample> samples_;
  std::vector<Match> matches_;
  std::size_t seen_ = 0;
};

}  // namespace

std::vector<NodeSummary> summarize_nodes(const Tree& target, const CladeStream& stream,
                                         const Survey& survey, const NodeSummaryOptions& options) {
  const Matcher matcher(target, stream, options);
  const AnnotationRules rules{options.discrete, options.scale.has_dates(), survey.weights_differ};
  const std::size_t round = stream.trees_per_round();
  std::vector<NodeSummary> summaries(target.nodes().size());
  for (std::size_t first = 0; first < summaries.size();) {
    Pass pass(matcher, summaries.size(), first, survey, options, rules);
    const auto add = [&](const TreeSet& batch) {
      for (std::size_t start = 0; start < batch.size(); start += round)
        pass.add(batch, start, std::min(round, batch.size() - start), stream.context());
    };
    stream.trees().for_each(add, TreeStream::Notes::kNeeded);
    parallel_for(stream.context(), pass.samples().size(),
                 [&](std::size_t i) { summaries[first + i] = pass.samples()[i].summary(); });
    first += pass.samples().size();
  }
  return summaries;
}

}  // namespace treeatlas
