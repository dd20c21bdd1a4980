#pragma once

// Commands declare their options here and only main.cpp sees CLI11, which is slow to compile.

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "treeatlas/analysis/json.hpp"
#include "treeatlas/base/context.hpp"

namespace treeatlas::cli {

struct Option {
  /// Called with each value given; it throws `InputError` for a bad one.
  using Setter = std::function<void(const std::string&)>;

  /// "-m,--metric", or a bare word for the positional arguments.
  std::string names;
  /// What the help calls its value; empty for a flag.
  std::string value_name;
  std::string help;
  Setter set;
  bool repeats = false;
};

Option flag(std::string names, bool& target, std::string help);
Option text(std::string names, std::string value_name, std::string& target, std::string help);
Option texts(std::string names, std::string value_name, std::vector<std::string>& target,
             std::string help);
/// The value of `option` as a whole number from `least` to `most`.
std::uint64_t whole_number(std::string_view option, const std::string& value, std::uint64_t least,
                           std::uint64_t most);
/// The position of `value` among the `choices` of `option`, in any letter case.
std::size_t choice(std::string_view option, const std::string& value,
                   const std::vector<std::string>& choices);

/// What every command is run with.
struct Invocation {
  Context context;
  Provenance provenance;
};

struct Command {
  std::string name;
  std::string question;
  std::vector<Option> options;
  /// It owns what the options set.
  std::function<void(const Invocation&)> run;
  /// Printed below the options.
  std::string notes;

  void add(const std::vector<Option>& more) {
    options.insert(options.end(), more.begin(), more.end());
  }
};

Command check_command();
Command dist_command();
Command explore_command();
Command extract_command();

}  // namespace treeatlas::cli
