#include "present/option.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <span>

#include "treeatlas/base/error.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

Option option_with_value(std::string names, Option::Type type, std::string value_name,
                         std::string purpose) {
  return {std::move(names), type, std::move(value_name), std::move(purpose)};
}

/// An empty path, as from a shell variable that is not set, does not stand for the default.
Option taking_paths(Option option) {
  option.type = Option::Type::kPath;
  option.set = [name = option.long_name(), set = std::move(option.set)](const std::string& path) {
    if (path.empty()) throw InputError(name + " needs a name, but was given none");
    set(path);
  };
  return option;
}

std::string bounds_in_words(const Bounds& bounds) {
  if (bounds.is_open) {
    return bounds.high ? fmt::format("above {:g} and below {:g}", bounds.low, *bounds.high)
                       : fmt::format("above {:g}", bounds.low);
  }
  return bounds.high ? fmt::format("from {:g} to {:g}", bounds.low, *bounds.high)
                     : fmt::format("from {:g} up", bounds.low);
}

template <typename Target>
Option bounded_number(std::string names, Target& target, Bounds bounds, std::string purpose) {
  Option option =
      option_with_value(std::move(names), Option::Type::kNumber, "X", std::move(purpose));
  if (const std::optional<double> usual = target; usual && bounds.contains(*usual))
    append_number(option.default_text, *usual);
  option.set = [&target, bounds, name = option.long_name()](const std::string& value) {
    const std::optional<double> parsed = parse_number(value);
    if (!parsed || !bounds.contains(*parsed)) {
      throw InputError(fmt::format("{} takes a number {}, not {}", name, bounds_in_words(bounds),
                                   excerpt(value)));
    }
    const double number = *parsed;
    target = number;
  };
  return option;
}

}  // namespace

std::string Option::key() const {
  if (!renamed.empty()) return renamed;
  std::string name = lower_case(long_name());
  name.erase(0, name.find_first_not_of('-'));
  std::ranges::replace(name, '-', '_');
  return name;
}

std::string Option::help(bool in_shell) const {
  std::string line = purpose;
  if (!choices.empty()) {
    line += fmt::format(": {} or {}", fmt::join(std::span(choices).first(choices.size() - 1), ", "),
                        choices.back());
  }
  if (repeats && !is_positional()) line += in_shell ? "; may be repeated" : "; one or several";
  if (in_shell && !shell_note.empty()) line += "; " + shell_note;
  if (!default_text.empty()) line += fmt::format(" (default: {})", default_text);
  return line;
}

Option Option::only_for(Scope scope) const {
  Option narrowed = *this;
  narrowed.scopes.insert(narrowed.scopes.begin(), std::move(scope));
  return narrowed;
}

std::vector<Option> only_for(const Option::Scope& scope, std::vector<Option> options) {
  for (Option& option : options) option = option.only_for(scope);
  return options;
}

Option flag(std::string names, bool& target, std::string purpose) {
  return {std::move(names), Option::Type::kFlag, "", std::move(purpose),
          [&target, usual = target](const std::string&) { target = !usual; }};
}

Option text(std::string names, std::string value_name, std::string& target, std::string purpose) {
  return {std::move(names),
          Option::Type::kText,
          std::move(value_name),
          std::move(purpose),
          [&target](const std::string& value) { target = value; },
          target};
}

Option texts(std::string names, std::string value_name, std::vector<std::string>& target,
             std::string purpose) {
  Option option = option_with_value(std::move(names), Option::Type::kText, std::move(value_name),
                                    std::move(purpose));
  option.set = [&target](const std::string& value) { target.push_back(value); };
  option.repeats = true;
  return option;
}

Option name_list(std::string names, const std::string& item, std::vector<std::string>& target,
                 std::string purpose) {
  Option option =
      option_with_value(std::move(names), Option::Type::kText, item + ",...", std::move(purpose));
  option.default_text = fmt::format("{}", fmt::join(target, ","));
  option.is_list = true;
  option.set = [&target, name = option.long_name(),
                is_first = true](const std::string& value) mutable {
    if (std::exchange(is_first, false)) target.clear();
    std::ranges::move(parse_list(name, value), std::back_inserter(target));
  };
  return option;
}

Option output_path(std::string names, std::string value_name, std::string& target,
                   std::string purpose) {
  return taking_paths(text(std::move(names), std::move(value_name), target, std::move(purpose)));
}

Option input_file(std::string names, Option::Reads reads, std::string& target,
                  std::string purpose) {
  return taking_paths(text(std::move(names), "FILE", target, std::move(purpose)))
      .with(&Option::reads, reads);
}

Option input_files(std::string names, Option::Reads reads, std::vector<std::string>& target,
                   std::string purpose) {
  return taking_paths(texts(std::move(names), "FILE", target, std::move(purpose)))
      .with(&Option::reads, reads);
}

bool Bounds::contains(double value) const {
  if (!std::isfinite(value)) return false;
  return is_open ? value > low && (!high || value < *high)
                 : value >= low && (!high || value <= *high);
}

Option count(std::string names, std::size_t& target, std::size_t least, std::size_t most,
             std::string purpose) {
  Option option =
      option_with_value(std::move(names), Option::Type::kWholeNumber, "N", std::move(purpose));
  if (target >= least && target <= most) option.default_text = std::to_string(target);
  option.set = [&target, least, most, name = option.long_name()](const std::string& value) {
    target = parse_count(name, value, least, most);
  };
  return option;
}

Option number(std::string names, double& target, Bounds bounds, std::string purpose) {
  return bounded_number(std::move(names), target, bounds, std::move(purpose));
}

Option number(std::string names, std::optional<double>& target, Bounds bounds,
              std::string purpose) {
  return bounded_number(std::move(names), target, bounds, std::move(purpose));
}

Option choice(std::string names, std::vector<std::string> choices, std::size_t usual,
              std::string purpose, std::function<void(std::size_t)> set) {
  Option option =
      option_with_value(std::move(names), Option::Type::kText, "NAME", std::move(purpose));
  if (usual < choices.size()) option.default_text = choices[usual];
  option.set = [name = option.long_name(), choices, set = std::move(set)](
                   const std::string& value) { set(parse_choice(name, value, choices)); };
  option.choices = std::move(choices);
  return option;
}

std::uint64_t parse_count(std::string_view option, const std::string& value, std::uint64_t least,
                          std::uint64_t most) {
  std::uint64_t parsed = 0;
  const char* const end = value.data() + value.size();
  const auto [stop, error] = std::from_chars(value.data(), end, parsed);
  if (error != std::errc() || stop != end || parsed < least || parsed > most) {
    throw InputError(fmt::format("{} takes a whole number from {} to {}, not {}", option, least,
                                 most, excerpt(value)));
  }
  return parsed;
}

std::pair<std::size_t, std::size_t> parse_range(std::string_view option, const std::string& value,
                                                std::size_t least, std::size_t longest) {
  const std::size_t dash = value.find('-', 1);
  const std::size_t first = parse_count(option, value.substr(0, dash), least, INT32_MAX);
  if (dash == std::string::npos) return {first, first};
  return {first, parse_count(option, value.substr(dash + 1), first, first + longest)};
}

std::vector<std::string> parse_list(std::string_view option, const std::string& value) {
  std::vector<std::string> items;
  for (const std::string_view item : split(value, ",\n")) {
    if (!trim(item).empty()) items.emplace_back(trim(item));
  }
  if (items.empty()) throw InputError(fmt::format("{} needs a name, but was given none", option));
  return items;
}

std::size_t parse_choice(std::string_view option, const std::string& value,
                         const std::vector<std::string>& choices) {
  const auto found = std::ranges::find(choices, lower_case(value));
  if (found == choices.end()) {
    throw InputError(fmt::format("there is no {} {}; the choices are {}", option, excerpt(value),
                                 listed(choices, choices.size())));
  }
  return static_cast<std::size_t>(found - choices.begin());
}

}  // namespace treeatlas
