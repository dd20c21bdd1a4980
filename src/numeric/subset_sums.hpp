#pragma once

// Sums many subsets of the same vectors by the method of four Russians (Arlazarov, Dinic, Kronrod &
// Faradzev 1970): a table holds the sums of all subsets of a few vectors, so that each subset takes
// one look-up for those few.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace treeatlas {

/// The vectors have so many values each.
inline constexpr std::size_t kStrip = 16;
using Strip = std::array<double, kStrip>;

/// These tables together fit in the first cache of a core.
inline constexpr std::size_t kStripsPerTable = 6;
inline constexpr std::size_t kTablesPerPass = 3;
inline constexpr std::size_t kStripsPerPass = kStripsPerTable * kTablesPerPass;

/// Adds a subset of the `strips` to each of the `sums`. Bit i of its `members` says whether it has
/// strip i.
void add_subsets(std::span<const Strip, kStripsPerPass> strips, const std::uint32_t* members,
                 std::span<Strip> sums);

}  // namespace treeatlas
