#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "treeatlas/commands/command.hpp"

namespace treeatlas::commands {

using Reads = Option::Reads;

Option flag(std::string names, bool& target, std::string help);
Option text(std::string names, std::string value_name, std::string& target, std::string help);
Option texts(std::string names, std::string value_name, std::vector<std::string>& target,
             std::string help);
/// An input, and one that may be repeated.
Option input_file(std::string names, Reads reads, std::string& target, std::string help);
Option input_files(std::string names, Reads reads, std::vector<std::string>& target,
                   std::string help);
/// The same option, but for what the name says.
Option with_choices(Option option, std::vector<std::string> choices);
Option with_key(Option option, std::string key);
Option changing_answer(Option option);
/// The value of `option` as a whole number from `least` to `most`.
std::uint64_t whole_number(std::string_view option, const std::string& value, std::uint64_t least,
                           std::uint64_t most);
/// An option that sets `target` to a whole number from `least` to `most`.
Option count(std::string names, std::size_t& target, std::size_t least, std::size_t most,
             std::string help);
/// An option that sets `target` to a number above `low` and below `high`.
Option between(std::string names, double& target, double low, double high, std::string help);
/// The position of `value` among the `choices` of `option`, in any letter case.
std::size_t choice(std::string_view option, const std::string& value,
                   const std::vector<std::string>& choices);

/// An option that sets `target` to the enumerator at the position of its value among the `choices`.
template <typename Enum>
Option one_of(const std::string& name, Enum& target, const std::vector<std::string>& choices,
              std::string help) {
  const auto set = [&target, name, choices](const std::string& value) {
    target = static_cast<Enum>(choice(name, value, choices));
  };
  return with_choices({name, "NAME", std::move(help), set}, choices);
}

}  // namespace treeatlas::commands
