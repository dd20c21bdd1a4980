#pragma once

#include <optional>
#include <string_view>

#include "treeatlas/base/context.hpp"
#include "treeatlas/tree/tree_stream.hpp"

namespace treeatlas {

/// The support in a label that holds nothing else: "95", "0.95", or the last of "88.1/97".
std::optional<double> support_in_label(std::string_view label);

struct SupportThreshold {
  /// From 0 to 1.
  double share = 0;
  /// It was written as a bare 1, which could mean 1% to someone whose trees are in percent.
  bool is_bare_one = false;

  /// "70", "70%" or "0.7". Throws `InputError` for anything else.
  static SupportThreshold parse(std::string_view text);
};

struct CollapseOptions {
  SupportThreshold threshold;
  /// Which of a label's several supports to use, from 1. With 0, all the labels decide.
  std::size_t field = 0;
  /// Whether lengths are times. A collapsed edge's length then goes to the edges below it, so that
  /// every other node keeps its date. Otherwise it is dropped.
  bool dated = false;
};

/// The trees without the edges whose support is below the threshold. Each tree's supports may be
/// percentages or proportions. The trees need their notes.
TreeSet collapse_weak_edges(const TreeSet& trees, const CollapseOptions& options,
                            const Context& context = default_context());
TreeStream collapse_weak_edges(const TreeStream& trees, const CollapseOptions& options,
                               const Context& context = default_context());

}  // namespace treeatlas
