#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace treeatlas {

/// 64 bits that tell some bytes, and the `seed`, from others that differ by accident. It is no
/// defence against forgery. One digest as the next seed covers several things in order.
std::uint64_t digest(std::span<const std::byte> bytes, std::uint64_t seed);

}  // namespace treeatlas
