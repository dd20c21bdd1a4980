#pragma once

#include <cstddef>
#include <string_view>

namespace treeatlas {

/// Throws `InputError`, naming the size and the `remedy`, if `what` needs more bytes than the
/// machine, the container or `ulimit` allows.
void require_memory(double bytes, std::string_view what, std::string_view remedy);

/// For a large block that is not yet touched. Huge pages make first touching it, and walking down
/// its columns, about twice as fast.
void prefer_huge_pages(void* block, std::size_t bytes);

}  // namespace treeatlas
