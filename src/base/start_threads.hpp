#pragma once

#include "treeatlas/base/context.hpp"

namespace treeatlas {

/// Starts the context's threads now, and not when they are first needed. It gives each a task that
/// waits for the others.
void start_threads(const Context& context);

}  // namespace treeatlas
