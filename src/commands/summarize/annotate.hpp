#pragma once

// Once a summary has its topology: its heights and annotations, and what to say of them.

#include <string>
#include <vector>

#include "tree/annotated_tree.hpp"
#include "treeatlas/analysis/summarize.hpp"

namespace treeatlas {

/// One summary tree, of all the trees or of a mode.
struct SummaryPart {
  Tree tree;
  double log_credibility = kNA;
  std::string source;
  std::vector<std::string> caveats;
  double entropy = kNA;
  /// Where the root is drawn, and the heights that this comes from.
  double root_height = kNA;
  Spread root_heights;
  /// Caveats that are about the input, and so the same for every mode.
  std::vector<std::string> input_caveats;
  std::vector<std::string> left_out;
  Table nodes;
};

/// Whether the summary of these trees will have heights. The `options` are settled.
bool has_heights(const SummaryOptions& options, const Survey& survey);

/// Gives the part's tree its lengths, labels and comments.
void annotate(SummaryPart& part, const CladeStream& stream, const Survey& survey,
              const SummaryOptions& options, const TimeScale& scale);

/// For a summary that carries over no annotation, names those that the trees have.
void leave_out_annotations(SummaryPart& part, const TreeStream& trees);

}  // namespace treeatlas
