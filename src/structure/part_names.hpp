#pragma once

#include <span>
#include <string>

#include "structure/find_conflicts.hpp"

namespace treeatlas {

/// Sets the short names of the taxa, and the names of the nodes and of the conflicts' parts.
void name_parts(const TreeSet& trees, std::span<const NamedTaxa> groups, Conflicts& found);

/// A name for some of a conflict's parts together, which do not include its base.
std::string name_of_parts(const Conflicts& found, const Conflict& conflict,
                          std::span<const Index> parts);

}  // namespace treeatlas
