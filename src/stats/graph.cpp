#include "stats/graph.hpp"

#include <algorithm>

namespace treeatlas {

Graph symmetrised(const Graph& graph) {
  Graph both = graph;
  for (Index from = 0; from < graph.size(); ++from) {
    for (const Link& link : graph[from]) both[link.to].push_back({from, link.weight});
  }
  for (std::vector<Link>& links : both) {
    std::ranges::sort(links, {}, &Link::to);
    std::vector<Link> merged;
    for (const Link& link : links) {
      if (merged.empty() || merged.back().to != link.to) merged.push_back({link.to, 0});
      merged.back().weight += link.weight;
    }
    links = std::move(merged);
  }
  return both;
}

}  // namespace treeatlas
