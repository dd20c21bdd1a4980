#include "treeatlas/base/text.hpp"

#include <fast_float/fast_float.h>
#include <fmt/compile.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <utf8.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>

#include "base/quoting.hpp"

namespace treeatlas {

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> items;
  for (std::size_t begin = 0; begin <= text.size(); begin += items.back().size() + 1)
    items.push_back(text.substr(begin, text.find_first_of(separators, begin) - begin));
  return items;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::string composed(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) return std::string(text);
  utf8proc_uint8_t* bytes = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                             std::ssize(text), &bytes, UTF8PROC_COMPOSE);
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(bytes, std::free);
  if (size == UTF8PROC_ERROR_NOMEM) throw std::bad_alloc();
  if (size < 0) return std::string(text);
  return {reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(size)};
}

bool is_whole_number(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_digit);
}

std::optional<double> take_number(std::string_view& text) {
  const char* const end = text.data() + text.size();
  double value = 0;
  const auto [stop, error] =
      fast_float::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, value);
  if (error != std::errc() || !std::isfinite(value)) return std::nullopt;
  text = {stop, end};
  return value;
}

std::optional<double> parse_number(std::string_view text) {
  const std::optional<double> value = take_number(text);
  return text.empty() ? value : std::nullopt;
}

std::optional<double> parse_decimal(std::string_view text) {
  std::string pointed(text);
  std::ranges::replace(pointed, ',', '.');
  return parse_number(pointed);
}

char* write_number(char* out, double value) {
  constexpr double kLargestPlainInteger = 1e18;
  if (std::isnan(value)) return std::copy_n("NA", 2, out);
  if (std::abs(value) < kLargestPlainInteger) {
    const auto whole = static_cast<std::int64_t>(value);
    if (static_cast<double>(whole) == value) return fmt::format_to(out, FMT_COMPILE("{}"), whole);
  }
  return fmt::format_to(out, FMT_COMPILE("{}"), value);
}

void append_number(std::string& out, double value) {
  std::array<char, kNumberWidth> digits{};
  out.append(digits.data(), write_number(digits.data(), value));
}

std::string counted(std::size_t count, std::string_view noun, std::string_view plural) {
  if (count == 1) return fmt::format("1 {}", noun);
  return plural.empty() ? fmt::format("{} {}s", count, noun) : fmt::format("{} {}", count, plural);
}

std::string listed(std::span<const std::string> items, std::size_t most) {
  std::string text;
  for (std::size_t i = 0; i < std::min(items.size(), most); ++i) {
    if (i > 0) text += i + 1 == items.size() ? " and " : ", ";
    text += apart_from_options(items[i]);
  }
  return items.size() > most ? fmt::format("{} and {} more", text, items.size() - most) : text;
}

std::string percent(double share) {
  if (share > 0 && share < 0.005) return "under 1%";
  return share > 0.995 && share < 1 - 1e-9 ? "over 99%" : fmt::format("{:.0f}%", 100 * share);
}

std::string as_sentence(std::string text) {
  if (text.empty()) return text;
  if (text.front() >= 'a' && text.front() <= 'z')
    text.front() = static_cast<char>(text.front() - 'a' + 'A');
  return text + ".";
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kMostBytes = 60;
  const std::string_view start = text.substr(0, std::min(kMostBytes, text.find_first_of("\r\n")));
  std::string shown = utf8::replace_invalid(start);
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' '; }, ' ');
  return fmt::format("'{}{}'", shown, start.size() < text.size() ? "..." : "");
}

std::string_view version() { return TREEATLAS_VERSION; }

}  // namespace treeatlas
