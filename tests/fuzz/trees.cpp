// Newick, NEXUS, TNT and tables of trees, their annotations, and what we write of them.

#include <cmath>

#include "fuzz.hpp"
#include "tree/edge_notes.hpp"
#include "treeatlas/io/read_trees.hpp"
#include "treeatlas/io/write_trees.hpp"
#include "treeatlas/tree/support.hpp"

namespace treeatlas::fuzz {
namespace {

bool is_same_node(const TreeSet& a, const Node& x, const TreeSet& b, const Node& y) {
  const bool same_length = x.length == y.length || (std::isnan(x.length) && std::isnan(y.length));
  return same_length && x.parent == y.parent && x.is_leaf() == y.is_leaf() &&
         (!x.is_leaf() || a.taxa().name(x.taxon) == b.taxa().name(y.taxon));
}

void require_same(const TreeSet& a, const TreeSet& b) {
  require(a.size() == b.size(), "as many trees come back");
  for (std::size_t i = 0; i < a.size(); ++i) {
    require(a[i].is_rooted() == b[i].is_rooted(), "rooting comes back");
    require(a.info(i).weight == b.info(i).weight, "weights come back");
    require(a[i].nodes().size() == b[i].nodes().size(), "as many nodes come back");
    for (std::size_t node = 0; node < a[i].nodes().size(); ++node)
      require(is_same_node(a, a[i].nodes()[node], b, b[i].nodes()[node]), "nodes come back");
  }
}

void read_and_write(const std::string& text) {
  const ReadOptions options{.burnin = {Burnin::Unit::kCustomary},
                            .keep_notes = text.size() % 4 != 0};
  const std::vector<std::string> paths{kPath};
  const auto trees = unless_refused([&] { return read_trees(paths, options, holding(text)); });
  if (!trees) return;
  for (const Tree& tree : trees->trees()) {
    for (const NodeNote& note : tree.notes())
      support_in_label(support_text(note, label_parts(note.label)));
  }
  for (const auto write : {write_newick, write_nexus}) {
    std::string written;
    write(*trees, [&](std::string_view piece) { written += piece; });
    require_same(*trees, read_trees(paths, {.keep_notes = true}, holding(written)));
  }
}

}  // namespace
}  // namespace treeatlas::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  treeatlas::fuzz::read_and_write(treeatlas::fuzz::text_of(data, size));
  return 0;
}
