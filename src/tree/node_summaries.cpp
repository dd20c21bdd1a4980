#include "tree/node_summaries.hpp"

#include <algorithm>
#include <cmath>

#include "treeatlas/base/text.hpp"
#include "treeatlas/tree/tree.hpp"

namespace treeatlas {
namespace {

/// What one tree has for a node of the target.
struct Match {
  /// Its node with the same clade, if any.
  Index node = kNone;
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
  };

  Matcher(const Tree& target, const CladeStream& stream, bool dated)
      : target_(target), stream_(&stream), dated_(dated) {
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
    if (dated_) match_heights(tree, work, matches);
  }

 private:
  /// The root has a clade, but no split.
  Index end_of(const Tree& tree) const { return tree.root() + (stream_->rooted() ? 1 : 0); }

  void find_prints(const Tree& tree, std::vector<Fingerprint>& prints) const {
    const std::span<const Node> nodes = tree.nodes();
    prints.assign(nodes.size(), {});
    for (Index i = 0; i < nodes.size(); ++i) {
      if (nodes[i].is_leaf()) prints[i] = stream_->print_of(nodes[i].taxon);
      if (i != tree.root()) prints[nodes[i].parent] += prints[i];
    }
  }

  void match_heights(const Tree& tree, Workspace& work, std::span<Match> matches) const {
    find_heights(tree, work.heights);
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

  Tree target_;
  const CladeStream* stream_;
  bool dated_;
  CladeMap<Index> node_of_;
};

struct AnnotationValues {
  std::string key;
  /// Its place in a list of numbers from 1, or 0 for a lone number.
  std::size_t item = 0;
  std::vector<double> values;
  std::vector<double> weights;
};

/// Whether a key is one that a summary writes itself, or only numbers the node.
bool is_reserved(std::string_view key) {
  constexpr std::array<std::string_view, 4> kStems{"height", "length", "posterior", "index"};
  constexpr std::array<std::string_view, 3> kEndings{"_median", "_range", "HPD"};
  return key == "posterior_by_run" || std::ranges::find(kStems, key) != kStems.end() ||
         std::ranges::any_of(kEndings, [&](std::string_view end) { return key.ends_with(end); });
}

/// The values of one node of the target, in the order of the trees.
class NodeSample {
 public:
  NodeSample(const Survey& survey, bool dated)
      : survey_(&survey),
        dated_(dated),
        run_weights_(survey.run_weights.size() <= kMostRunsCompared ? survey.run_weights.size()
                                                                    : 0) {}

  void add(const Match& match, const Tree& tree, const TreeInfo& info,
           std::vector<Annotation>& scratch) {
    ancestor_heights_ += info.weight * match.ancestor_height;
    if (match.node == kNone || info.weight == 0) return;
    weight_ += info.weight;
    if (!run_weights_.empty()) run_weights_[info.run] += info.weight;
    if (dated_) push(heights_, match.height, info.weight);
    if (!std::isnan(match.length)) push(lengths_, match.length, info.weight);
    if (tree.notes().empty()) return;
    scratch.clear();
    read_annotations(tree.notes()[match.node].node_comments, scratch);
    read_annotations(tree.notes()[match.node].edge_comments, scratch);
    for (const Annotation& annotation : scratch) add(annotation, info.weight);
  }

  std::size_t bytes() const { return values_ * sizeof(double) * (survey_->weights_differ ? 2 : 1); }

  NodeSummary summary() const {
    NodeSummary summary{.frequency = weight_ / survey_->weight,
                        .height = spread_of(heights_.values, heights_.weights),
                        .length = spread_of(lengths_.values, lengths_.weights),
                        .ancestor_height = ancestor_heights_ / survey_->weight};
    for (std::size_t run = 0; run < run_weights_.size() && run_weights_.size() > 1; ++run) {
      const double total = survey_->run_weights[run];
      summary.run_frequencies.push_back(total > 0 ? run_weights_[run] / total : kNA);
    }
    for (const AnnotationValues& series : annotations_) {
      if (is_reserved(series.key)) continue;
      summary.annotations.emplace_back(
          series.key + (series.item > 0 ? std::to_string(series.item) : ""),
          spread_of(series.values, series.weights));
    }
    return summary;
  }

 private:
  void push(AnnotationValues& series, double value, double weight) {
    series.values.push_back(value);
    if (survey_->weights_differ) series.weights.push_back(weight);
    ++values_;
  }

  void add(const Annotation& annotation, double weight) {
    const std::string_view text = annotation.value;
    if (!text.starts_with('{') || !text.ends_with('}')) {
      if (const auto value = parse_number(text)) push(series(annotation.key, 0), *value, weight);
      return;
    }
    const std::vector<std::string_view> items = split(text.substr(1, text.size() - 2), ",");
    std::vector<double> values;
    for (const std::string_view item : items) {
      const auto value = parse_number(trim(item));
      if (!value) return;
      values.push_back(*value);
    }
    for (std::size_t i = 0; i < values.size(); ++i)
      push(series(annotation.key, i + 1), values[i], weight);
  }

  /// The search starts after the last one found, since every tree lists them in one order.
  AnnotationValues& series(std::string_view key, std::size_t item) {
    for (std::size_t tried = 0; tried < annotations_.size(); ++tried) {
      last_ = last_ + 1 < annotations_.size() ? last_ + 1 : 0;
      if (annotations_[last_].item == item && annotations_[last_].key == key)
        return annotations_[last_];
    }
    last_ = annotations_.size();
    return annotations_.emplace_back(AnnotationValues{std::string(key), item});
  }

  const Survey* survey_;
  bool dated_;
  double weight_ = 0;
  std::vector<double> run_weights_;
  double ancestor_heights_ = 0;
  AnnotationValues heights_;
  AnnotationValues lengths_;
  std::vector<AnnotationValues> annotations_;
  std::size_t last_ = 0;
  std::size_t values_ = 0;
};

/// One pass, which samples the target's nodes from `first` on, as many as the memory allows.
class Pass {
 public:
  Pass(const Matcher& matcher, std::size_t nodes, std::size_t first, const Survey& survey,
       const NodeSummaryOptions& options)
      : matcher_(&matcher),
        nodes_(nodes),
        first_(first),
        survey_(&survey),
        memory_(options.memory),
        samples_(nodes - first, NodeSample(survey, options.dated)) {}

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
  const Matcher matcher(target, stream, options.dated);
  const std::size_t round = stream.trees_per_round();
  std::vector<NodeSummary> summaries(target.nodes().size());
  for (std::size_t first = 0; first < summaries.size();) {
    Pass pass(matcher, summaries.size(), first, survey, options);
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
