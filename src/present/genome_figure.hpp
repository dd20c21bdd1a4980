#pragma once

#include <string>
#include <vector>

#include "treeatlas/analysis/input.hpp"
#include "treeatlas/base/matrix.hpp"
#include "treeatlas/present/figures.hpp"

namespace treeatlas {

/// What to plot along a genome, such as rival arrangements or the weights of topologies.
struct GenomeTracks {
  /// Those of the figure.
  std::string name;
  std::string title;
  /// For the legend. Those past the last colour of the palette join the rest.
  std::vector<std::string> tracks;
  /// A row for each tree, with its share of each track. What a row lacks of 1 is drawn as the
  /// rest, and a row of NA says nothing.
  Matrix shares;
};

/// A band for each chromosome, all to one scale, in which the tracks' mean shares are stacked.
/// A stretch without a tree is left empty. Some tree must have a place.
Figure genome_figure(const GenomePlaces& places, const GenomeTracks& tracks);

}  // namespace treeatlas
