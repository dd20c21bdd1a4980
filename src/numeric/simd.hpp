#pragma once

// What callers of the SIMD kernels must know. Each kernel is compiled for several instruction
// sets, and the best that the processor has is chosen at run time.

#include <boost/align/aligned_allocator.hpp>
#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

namespace treeatlas {

/// The widest vector that any kernel uses.
inline constexpr std::size_t kVectorBytes = 64;

template <typename T>
inline constexpr std::size_t kLanes = kVectorBytes / sizeof(T);

/// `count` rounded up to whole vectors of `T`. Kernels read and write that far.
template <typename T>
constexpr std::size_t padded(std::size_t count) {
  return (count + kLanes<T> - 1) / kLanes<T> * kLanes<T>;
}

template <typename T>
using AlignedVector = std::vector<T, boost::alignment::aligned_allocator<T, kVectorBytes>>;

/// Makes room for `count` values and their padding, and never shrinks.
template <typename T>
T* room_for(AlignedVector<T>& buffer, std::size_t count) {
  if (buffer.size() < count) buffer.resize(padded<T>(count));
  return buffer.data();
}

/// Calls `body` with each instruction set that this processor has forced in turn. For tests and
/// benchmarks; no other thread may be computing.
void for_each_simd_target(const std::function<void(std::string_view name)>& body);

}  // namespace treeatlas
