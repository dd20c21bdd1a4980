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
  /// For a positional argument.
  bool required = true;
};

Option flag(std::string names, bool& target, std::string help);
Option text(std::string names, std::string value_name, std::string& target, std::string help);
Option texts(std::string names, std::string value_name, std::vector<std::string>& target,
             std::string help);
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
  return {name, "NAME", std::move(help), [&target, name, choices](const std::string& value) {
            target = static_cast<Enum>(choice(name, value, choices));
          }};
}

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
  /// The exit status, once it has run.
  std::function<int()> status = [] { return 0; };

  void add(const std::vector<Option>& more) {
    options.insert(options.end(), more.begin(), more.end());
  }
};

Command audit_command();
Command build_command();
Command check_command();
Command clades_command();
Command classify_command();
Command cluster_command();
Command compare_command();
Command converge_command();
Command dist_command();
Command explore_command();
Command extract_command();
Command map_command();
/// Their names have two words, as in "ranked mean".
std::vector<Command> ranked_commands();
Command reliability_command();
Command simulate_command();
std::vector<Command> subtrees_commands();
Command summarize_command();

}  // namespace treeatlas::cli
