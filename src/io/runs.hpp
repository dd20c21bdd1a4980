#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tree_collector.hpp"

namespace treeatlas {

/// Divides a file into its runs as its trees go by, and recognises MCMC traces. Runs are told
/// apart by replicate, or by a trace that starts again from its first state.
class RunDivider {
 public:
  explicit RunDivider(Burnin burnin) : burnin_(burnin) {}

  /// Sets the tree's state, and returns its run within the file.
  Index add(TreeInfo& info, const std::string& replicate);
  std::size_t size() const { return traces_.size(); }
  /// The runs, each with its burn-in. `name` stands for the file in their names.
  std::vector<Run> runs(const TreeFile& file, const std::string& name) const;

 private:
  struct Trace {
    std::string replicate;
    std::string_view sampler;
    std::optional<std::uint64_t> first_state;
    std::optional<std::uint64_t> last_state;
    std::size_t trees = 0;
    /// The trees before a burn-in given in states is over, and the first of them without a state.
    std::size_t early = 0;
    std::optional<TreeInfo> stateless;
  };

  std::size_t burnin_trees(const Trace& trace, const Run& run) const;

  Burnin burnin_;
  std::vector<Trace> traces_;
  std::map<std::string, Index> latest_of_replicate_;
};

/// One sentence on the burn-in that was dropped because it is customary, or nothing.
std::string describe_customary_burnin(std::span<const Run> runs);

}  // namespace treeatlas
