#include "structure/part_names.hpp"

#include <fmt/core.h>

#include <vector>

#include "structure/group_names.hpp"

namespace treeatlas {

void name_parts(const TreeSet& trees, std::span<const NamedTaxa> groups, Conflicts& found) {
  const GroupNamer namer(trees, groups, found.taxa);
  found.short_names = namer.short_names();
  for (AgreedNode& node : found.nodes) node.name = namer.name(node.first, node.size);
  std::vector<Index> named(found.conflicts.size());
  for (Index child = 0; child + 1 < found.nodes.size(); ++child) {
    const Index rank = found.nodes[found.tree->nodes()[child].parent].conflict;
    if (rank != kNone) found.conflicts[rank].parts[named[rank]++].name = found.nodes[child].name;
  }
  for (Conflict& conflict : found.conflicts) {
    ConflictPart& base = conflict.parts.back();
    if (base.size == 0) {
      base.name = "the root";
    } else {
      base.name = base.size == 1 ? found.short_names[base.first] : "the rest";
    }
  }
}

std::string name_of_parts(const Conflicts& found, const Conflict& conflict,
                          std::span<const Index> parts) {
  if (parts.size() == 1) return conflict.parts[parts.front()].name;
  Index size = 0;
  for (const Index part : parts) size += conflict.parts[part].size;
  const ConflictPart& first = conflict.parts[parts.front()];
  const ConflictPart& last = conflict.parts[parts.back()];
  // "A to B" would suggest a clade of the drawn tree, which these parts are not.
  if (size <= 3) {
    std::string name = first.name;
    for (const Index part : parts.subspan(1)) name += " + " + conflict.parts[part].name;
    return name;
  }
  return fmt::format("{} + {} + {} more", found.short_names[first.first],
                     found.short_names[last.first + last.size - 1], size - 2);
}

}  // namespace treeatlas
