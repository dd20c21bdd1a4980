#include "commands/keywords.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <utility>

#include "base/quoting.hpp"
#include "commands/command.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas::commands {
namespace {

bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '-' || c == '_';
}

/// A quote that does neither is an apostrophe.
bool opens_quotes(std::string_view text, std::size_t i) {
  return text[i] == '\'' && starts_word(text, i);
}
bool closes_quotes(std::string_view text, std::size_t i) {
  return text[i] == '\'' && (i + 1 == text.size() || !is_word_character(text[i + 1]));
}

/// The text in quotes may hold quotes itself, so a doubt counts as yes.
bool is_in_quotes(std::string_view text, std::size_t position) {
  bool is_open = false;
  bool was_open = false;
  for (std::size_t i = 0; i < position; ++i) {
    is_open = is_open ? !closes_quotes(text, i) : opens_quotes(text, i);
    was_open |= is_open;
  }
  const std::size_t next = text.find('\'', position);
  return is_open || (was_open && next != std::string_view::npos && !opens_quotes(text, next) &&
                     closes_quotes(text, next));
}

/// The word after the space that starts `text`, without the punctuation that ends it.
std::string_view word_after_space(std::string_view text) {
  if (!text.starts_with(' ')) return {};
  const std::string_view word = text.substr(1, text.find(' ', 1) - 1);
  return word.substr(0, word.find_last_not_of(",;:.)") + 1);
}

/// The command's own option of this name. Failing that it is another's, as a remedy may be.
const Option* option_named(std::string_view name, const std::string& own_command) {
  // These are only read, and are made when a message first names an option.
  static const std::vector<Command> kCommands = all_commands();
  const Option* found = nullptr;
  for (const Command& command : kCommands) {
    if (found != nullptr && command.name != own_command) continue;
    for (const Option& option : command.options) {
      if (std::ranges::contains(split(option.names, ","), name)) found = &option;
    }
  }
  return found;
}

}  // namespace

Keywords::Keywords(Notation notation, std::string command, std::span<const std::string> given)
    : notation_(std::move(notation)), command_(std::move(command)) {
  for (const std::string& text : given) {
    // A run goes by the name of its file, and a group by the start of that.
    const std::string file = std::filesystem::path(text).filename().string();
    for (const std::string& form : {text, file, file.substr(0, file.find('.'))}) {
      if (holds_option_like_word(form)) given_.push_back(form);
    }
  }
}

bool Keywords::is_given(std::string_view message, std::size_t position) const {
  return std::ranges::any_of(given_, [&](const std::string& text) {
    const std::size_t start = message.rfind(text, position);
    return start != std::string_view::npos && position < start + text.size();
  });
}

bool Keywords::take_option(std::string_view& rest, std::string& out) const {
  const std::string_view name(rest.begin(), std::ranges::find_if_not(rest, is_word_character));
  const Option* const option =
      holds_option_like_word(name) ? option_named(name, command_) : nullptr;
  if (option == nullptr) return false;
  rest.remove_prefix(name.size());
  const std::string_view next = word_after_space(rest);
  std::string value;
  if (option->is_flag()) {
    value = notation_.truth;
  } else if (!next.empty() && next == option->value_name) {
    rest.remove_prefix(1 + next.size());
  } else if (!next.empty() && next.front() != '\'' &&
             (is_digit(next.front()) || out.ends_with("as in ") ||
              std::ranges::contains(option->choices, next))) {
    value = parse_number(next) ? std::string(next) : fmt::format("\"{}\"", next);
    rest.remove_prefix(1 + next.size());
  }
  out += fmt::format("`{}{}{}{}`", option->key(),
                     std::ranges::contains(notation_.reserved, option->key()) ? "_" : "",
                     value.empty() ? "" : notation_.equals, value);
  return true;
}

std::string Keywords::reworded(std::string_view message) const {
  std::string out;
  for (std::string_view rest = message; !rest.empty();) {
    const std::size_t position = message.size() - rest.size();
    if (rest.front() == '-' && starts_word(message, position) && !is_given(message, position) &&
        !is_in_quotes(message, position) && take_option(rest, out))
      continue;
    out += rest.front();
    rest.remove_prefix(1);
  }
  return out;
}

}  // namespace treeatlas::commands
