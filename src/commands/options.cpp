#include "commands/options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "treeatlas/base/text.hpp"

namespace treeatlas::commands {

std::string Option::key() const {
  if (!renamed.empty()) return renamed;
  std::string name = lower_case(long_name());
  name.erase(0, name.find_first_not_of('-'));
  std::ranges::replace(name, '-', '_');
  return name;
}

Option flag(std::string names, bool& target, std::string help) {
  return {std::move(names), "", std::move(help), [&target](const std::string&) { target = true; }};
}

Option text(std::string names, std::string value_name, std::string& target, std::string help) {
  return {std::move(names), std::move(value_name), std::move(help),
          [&target](const std::string& value) { target = value; }};
}

Option texts(std::string names, std::string value_name, std::vector<std::string>& target,
             std::string help) {
  return {std::move(names), std::move(value_name), std::move(help),
          [&target](const std::string& value) { target.push_back(value); }, true};
}

Option input_file(std::string names, Reads reads, std::string& target, std::string help) {
  Option option = text(std::move(names), "FILE", target, std::move(help));
  option.reads = reads;
  return option;
}

Option input_files(std::string names, Reads reads, std::vector<std::string>& target,
                   std::string help) {
  Option option = texts(std::move(names), "FILE", target, std::move(help));
  option.reads = reads;
  return option;
}

Option with_choices(Option option, std::vector<std::string> choices) {
  option.choices = std::move(choices);
  return option;
}

Option with_key(Option option, std::string key) {
  option.renamed = std::move(key);
  return option;
}

Option changing_answer(Option option) {
  option.changes_answer = true;
  return option;
}

std::uint64_t whole_number(std::string_view option, const std::string& value, std::uint64_t least,
                           std::uint64_t most) {
  std::uint64_t number = 0;
  const char* const end = value.data() + value.size();
  const auto [stop, error] = std::from_chars(value.data(), end, number);
  if (error != std::errc() || stop != end || number < least || number > most) {
    throw InputError(fmt::format("{} takes a whole number from {} to {}, not {}", option, least,
                                 most, excerpt(value)));
  }
  return number;
}

Option count(std::string names, std::size_t& target, std::size_t least, std::size_t most,
             std::string help) {
  const auto set = [=, &target](const std::string& value) {
    target = whole_number(names, value, least, most);
  };
  return {std::move(names), "N", std::move(help), set};
}

Option between(std::string names, double& target, double low, double high, std::string help) {
  const auto set = [=, &target](const std::string& value) {
    target = parse_number(value).value_or(low);
    if (target > low && target < high) return;
    throw InputError(fmt::format("{} takes a number above {:g} and below {:g}, not {}", names, low,
                                 high, excerpt(value)));
  };
  return {std::move(names), "X", std::move(help), set};
}

std::size_t choice(std::string_view option, const std::string& value,
                   const std::vector<std::string>& choices) {
  const auto found = std::ranges::find(choices, lower_case(value));
  if (found == choices.end()) {
    throw InputError(fmt::format("there is no {} {}; the choices are {}", option, excerpt(value),
                                 listed(choices, choices.size())));
  }
  return static_cast<std::size_t>(found - choices.begin());
}

}  // namespace treeatlas::commands
