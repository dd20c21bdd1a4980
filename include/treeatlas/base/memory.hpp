#pragma once

#include <string_view>

namespace treeatlas {

/// Throws `InputError`, naming the size and the `remedy`, if `what` needs more bytes than the
/// machine, the container or `ulimit` allows.
void require_memory(double bytes, std::string_view what, std::string_view remedy);

}  // namespace treeatlas
