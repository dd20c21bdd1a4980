#include "structure/weight_words.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "treeatlas/base/text.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas {

std::vector<std::string> topology_names(const TopologyWeights& weights, const Taxa& taxa) {
  std::vector<std::string> names;
  for (const Tree& topology : weights.topologies) {
    const std::string newick = to_newick(topology, taxa);
    const std::size_t begin = newick.find('(');
    names.push_back(newick.substr(begin, newick.rfind(')') + 1 - begin));
  }
  return names;
}

std::string list_heaviest_topologies(const TopologyWeights& weights, const Taxa& taxa) {
  constexpr std::size_t kMostListed = 3;
  const std::vector<std::string> names = topology_names(weights, taxa);
  std::vector<std::string> items;
  double others = 0;
  for (std::size_t i = 0; i < names.size() && weights.means[i] > 0; ++i) {
    if (i < kMostListed) {
      items.push_back(fmt::format("{} {}", names[i], percent(weights.means[i])));
    } else {
      others += weights.means[i];
    }
  }
  if (others > 0) items.push_back("others " + percent(others));
  if (weights.mean_unresolved > 0)
    items.push_back("unresolved " + percent(weights.mean_unresolved));
  return listed(items, items.size());
}

}  // namespace treeatlas
