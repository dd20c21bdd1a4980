#include "base/digest.hpp"

#include <cstring>

#include "treeatlas/base/random.hpp"

namespace treeatlas {

std::uint64_t digest(std::span<const std::byte> bytes, std::uint64_t seed) {
  constexpr std::uint64_t kOddStep = 0xd1342543de82ef95U;
  // Each word is mixed with its place and then summed, so that no word waits for the one before.
  std::uint64_t place = mix_bits(mix_bits(seed) + bytes.size());
  std::uint64_t sum = 0;
  std::uint64_t word = 0;
  for (; bytes.size() >= sizeof(word); bytes = bytes.subspan(sizeof(word)), place += kOddStep) {
    std::memcpy(&word, bytes.data(), sizeof(word));
    sum += mix_bits(word ^ place);
  }
  word = 0;
  if (!bytes.empty()) std::memcpy(&word, bytes.data(), bytes.size());
  return sum + mix_bits(word ^ place);
}

}  // namespace treeatlas
