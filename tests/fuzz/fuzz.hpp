#pragma once

// A parser may return or throw `InputError`. Any other exception, a sanitizer's report, a broken
// promise, a hang or a large allocation is a finding.

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>

#include "treeatlas/base/context.hpp"
#include "treeatlas/base/error.hpp"

namespace treeatlas::fuzz {

inline const char* const kPath = "input";

inline std::string text_of(const std::uint8_t* data, std::size_t size) {
  return {data, data + size};
}

/// A context in which the file `kPath` has this text.
inline Context holding(const std::string& text) {
  using Held = std::map<std::string, std::any>;
  return {.threads = 1, .held = std::make_shared<const Held>(Held{{kPath, text}})};
}

inline void require(bool holds, std::string_view promise) {
  if (holds) return;
  std::fprintf(stderr, "broken promise: %s\n", std::string(promise).c_str());
  std::abort();
}

/// What `read` returns, or nothing if it refuses its input.
template <typename Read>
auto unless_refused(const Read& read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace treeatlas::fuzz
