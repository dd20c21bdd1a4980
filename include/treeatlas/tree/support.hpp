#pragma once

#include <optional>
#include <string_view>

#include "treeatlas/base/context.hpp"
#include "treeatlas/tree/tree_stream.hpp"

namespace treeatlas {

/// The support that a node label states: "95", "0.95", or the last of "88.1/97".
std::optional<double> support_in_label(std::string_view label);

/// The support of a node's edge: from its label, from RAxML's "[95]", or from an annotation named
/// posterior, prob, pp1, support, bootstrap, B or label.
std::optional<double> support_of(const NodeNote& note);

struct SupportThreshold {
  /// From 0 to 1.
  double share = 0;
  /// It was written as a bare 1, which could mean 1% to someone whose trees are in percent.
  bool is_bare_one = false;

  /// "70", "70%" or "0.7". Throws `InputError` for anything else.
  static SupportThreshold parse(std::string_view text);
};

/// The trees without the edges whose support is below the threshold, and without their lengths.
/// Each tree's supports may be percentages or proportions. The trees need their notes.
TreeSet collapse_weak_edges(const TreeSet& trees, SupportThreshold threshold,
                            const Context& context = {});
TreeStream collapse_weak_edges(const TreeStream& trees, SupportThreshold threshold,
                               const Context& context = {});

}  // namespace treeatlas
