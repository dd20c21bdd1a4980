#pragma once

// Reads numbers such as 12 and 0.0345, of which large files of trees and matrices hold millions, in
// about half the time of `take_number` and with the same result.

#include <array>
#include <bit>
#include <boost/config.hpp>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/text_words.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {

/// So many digits always fit in 64 bits.
inline constexpr std::size_t kMostPlainDigits = 19;

inline constexpr auto kWholePowersOfTen = [] {
  std::array<std::uint64_t, kMostPlainDigits + 1> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = 10 * powers[i - 1];
  return powers;
}();

/// The number whose eight digits, from 0 to 9, are the bytes of the word. Each step joins
/// neighbours: into pairs, fours and then all.
constexpr std::uint64_t number_of_digits(TextWord digits) {
  digits = (digits * 10 + (digits >> 8U)) & 0x00ff00ff00ff00ffU;
  digits = (digits * 100 + (digits >> 16U)) & 0x0000ffff0000ffffU;
  return (digits * 10000 + (digits >> 32U)) & 0xffffffffU;
}

/// The double nearest to the quotient, even where neither number fits in one. Neither is 0.
inline double nearest_quotient(std::uint64_t top, std::uint64_t bottom) {
  constexpr int kQuotientBits = 62;
  constexpr int kExponentBias = 1023;
  const int top_shift = std::countl_zero(top);
  const int bottom_shift = std::countl_zero(bottom);
  const auto dividend = boost::uint128_type{top << top_shift} << kQuotientBits;
  const std::uint64_t divisor = bottom << bottom_shift;
  auto quotient = static_cast<std::uint64_t>(dividend / divisor);
  // A remainder sets the last bit, which is too low to matter unless it breaks a tie in rounding.
  quotient |= quotient * divisor != static_cast<std::uint64_t>(dividend) ? 1U : 0U;
  const int exponent = kExponentBias + bottom_shift - top_shift - kQuotientBits;
  return static_cast<double>(static_cast<std::int64_t>(quotient)) *
         std::bit_cast<double>(static_cast<std::uint64_t>(exponent) << 52U);
}

/// Sets the `value` and returns where the number ends. Returns null for anything else, such as a
/// sign, an exponent or too many digits, which is then for `take_number`.
[[gnu::always_inline]] inline const char* read_plain_decimal(const char* at, const char* end,
                                                             double& value) {
  // So many digits always fit in a double, as do the powers of ten, and one division rounds once.
  constexpr std::size_t kMostExactDigits = 15;
  const char* const start = at;
  std::uint64_t digits = 0;
  for (; at != end && is_digit(*at); ++at) digits = 10 * digits + static_cast<unsigned>(*at - '0');
  auto whole = static_cast<std::size_t>(at - start);
  if (whole == 0 || whole > kMostPlainDigits) return nullptr;
  if (digits == 0) whole = 0;
  std::size_t decimals = 0;
  if (at != end && *at == '.') {
    ++at;
    for (std::size_t count = kTextWordBytes; count == kTextWordBytes; at += count) {
      const TextWord word = text_word_at(at, end) ^ eight_of('0');
      count = leading_zero_bytes(((word + eight_of(0x80 - 10)) | word) & eight_of(0x80));
      // It takes two shifts to move a word by as much as its whole width.
      const std::size_t half_shift = 4 * (kTextWordBytes - count);
      digits =
          digits * kWholePowersOfTen[count] + number_of_digits(word << half_shift << half_shift);
      decimals += count;
    }
  }
  if (whole + decimals > kMostPlainDigits || (at != end && (*at == 'e' || *at == 'E')))
    return nullptr;
  value = whole + decimals <= kMostExactDigits || digits == 0
              ? static_cast<double>(static_cast<std::int64_t>(digits)) /
                    static_cast<double>(kWholePowersOfTen[decimals])
              : nearest_quotient(digits, kWholePowersOfTen[decimals]);
  return at;
}

/// The same for any number that `take_number` reads.
[[gnu::always_inline]] inline const char* read_decimal(const char* at, const char* end,
                                                       double& value) {
  if (const char* const stop = read_plain_decimal(at, end, value)) [[likely]] {
    return stop;
  }
  std::string_view rest(at, end);
  const std::optional<double> number = take_number(rest);
  value = number.value_or(value);
  return number ? rest.data() : nullptr;
}

}  // namespace treeatlas
