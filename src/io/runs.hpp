#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/tree_collector.hpp"

namespace treeatlas {

/// The sampler of a chain that the user declared.
inline constexpr std::string_view kUnknownSampler = "MCMC";

/// The sampler that the files beside this one show to have written it, or nothing.
std::string_view sampler_from_neighbours(const std::string& path);

/// One run of a file, and which of its trees are not part of its chain.
struct DividedRun {
  Run run;
  /// For each tree in file order, whether a resumed chain wrote its state again. It may be empty.
  std::vector<bool> replaced;
  /// What the user should know of it, in sentences.
  std::vector<std::string> remarks;
};

/// Divides a file into its runs as its trees go by, and recognises MCMC traces. Runs are told
/// apart by replicate, or by a trace that starts again.
class RunDivider {
 public:
  /// The runs are traces of the `declared` sampler, if there is one and their trees name no other.
  RunDivider(Burnin burnin, std::string_view declared) : burnin_(burnin), declared_(declared) {}

  /// Sets the tree's state, and returns its run within the file.
  Index add(TreeInfo& info, const std::string& replicate);
  std::size_t size() const { return traces_.size(); }
  /// The runs, each with its burn-in. `name` stands for the file in their names.
  std::vector<DividedRun> runs(const TreeFile& file, const std::string& name) const;

 private:
  struct Step {
    std::uint64_t state = 0;
    /// Among the run's trees in the file, from 0.
    std::size_t place = 0;
  };

  struct Trace {
    std::string replicate;
    /// The file that its trees came from, if they were pooled under names such as "run1.t:gen.100".
    std::string source;
    /// Empty once its trees are found not to be a trace.
    std::string_view sampler;
    std::optional<std::uint64_t> first_state;
    /// The states in increasing order, each with the latest tree that has it.
    std::vector<Step> steps;
    std::size_t resumptions = 0;
    std::size_t trees = 0;
    /// The trees before a burn-in given in states is over, and the first of them without a state.
    std::size_t early = 0;
    std::optional<TreeInfo> stateless;

    bool has_state(std::uint64_t state) const;
    bool is_over_at(std::uint64_t state) const;
    void advance(std::uint64_t state);
    bool is_chain() const;
    /// How many trees the chain would have had before the first one here.
    double missing_at_start() const;
  };

  std::size_t burnin_trees(const Trace& trace, const Run& run) const;
  void divide(const Trace& trace, bool is_lone_tree, DividedRun& result) const;

  Burnin burnin_;
  std::string declared_;
  std::vector<Trace> traces_;
  std::map<std::string, Index> latest_of_replicate_;
};

/// One sentence on the burn-in that was dropped because it is customary, or nothing.
std::string describe_customary_burnin(std::span<const Run> runs);

}  // namespace treeatlas
