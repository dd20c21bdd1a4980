#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace treeatlas {

constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

std::string_view trim(std::string_view text);
/// The items between any of the `separators`, empty ones included.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);
/// Lowers ASCII letters and keeps every other byte.
std::string lower_case(std::string_view text);
/// The text in Unicode's composed form (NFC), in which an accented letter has one spelling however
/// it was typed. Text that is not UTF-8 comes back as it is.
std::string composed(std::string_view text);
bool is_whole_number(std::string_view text);

/// Removes a finite decimal number from the front of `text`, whatever the locale.
std::optional<double> take_number(std::string_view& text);
/// The number that is all of `text`.
std::optional<double> parse_number(std::string_view text);
/// The same, with a point or a decimal comma.
std::optional<double> parse_decimal(std::string_view text);
/// Appends the shortest text that reads back as exactly `value`; "NA" for `kNA`.
void append_number(std::string& out, double value);
/// The same into a buffer with room for `kNumberWidth` characters. Returns the end.
char* write_number(char* out, double value);
inline constexpr std::size_t kNumberWidth = 32;

/// "1 tree", "2 trees". An empty `plural` adds an s.
std::string counted(std::size_t count, std::string_view noun, std::string_view plural = {});
/// "a, b, c and 4 more".
std::string listed(std::span<const std::string> items, std::size_t most);
/// "12%", "under 1%" or "over 99%".
std::string percent(double share);
/// With a capital and a full stop, unless it is empty.
std::string as_sentence(std::string text);
/// The start of the user's `text` in quotes, on one line, for a message.
std::string excerpt(std::string_view text);

/// The version of this program.
std::string_view version();

/// Takes the next piece of a text.
using TextSink = std::function<void(std::string_view)>;

}  // namespace treeatlas
