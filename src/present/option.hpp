#pragma once

// An option is declared once, by one of the functions below, on the variable that it sets. The
// variable's value at that moment is the default. The help, the Python and R functions, the man
// page and completion are all made from the declaration.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace treeatlas {

struct Option {
  /// What a program may give. The shell gives every type as text.
  enum class Type : std::uint8_t {
    kFlag,
    kWholeNumber,
    kNumber,
    kText,
    kPath,
    /// Such as a month, which is 10 or Oct.
    kNumberOrText,
    /// A whole number, or two as in 3-8.
    kRange,
    /// Whole numbers and ranges, as in 1,5-10,last.
    kPositions,
    /// Whole numbers that are one value together, as in 1,2,3,2.
    kCode,
  };
  /// What an input holds; `kData` is an alignment, a matrix or a table.
  enum class Reads : std::uint8_t { kNothing, kTrees, kTable, kMatrix, kData };

  /// A case outside which the option would do nothing, and so is refused.
  struct Scope {
    /// Completes "--perplexity is for ...".
    std::string words;
    /// Asked once every option is set.
    std::function<bool()> holds;
  };

  /// "-m,--metric", or a bare word for the positional arguments.
  std::string names;
  Type type = Type::kFlag;
  /// What the help calls its value.
  std::string value_name;
  /// What it does, without its choices or its default.
  std::string purpose;
  /// Called with each value given; it throws `InputError` for a bad one.
  std::function<void(const std::string&)> set;
  /// The default as it would be typed, or in words if the input decides it; empty if there is none.
  std::string default_text;
  std::vector<std::string> choices;
  Reads reads = Reads::kNothing;
  /// A word that an input takes in place of a path.
  std::string keyword;
  /// One value may be several, between commas.
  bool is_list = false;
  bool repeats = false;
  /// For a positional argument.
  bool required = true;
  std::vector<Scope> scopes;
  /// Its name in Python and R, if not its last name with underscores.
  std::string renamed;
  /// An addition to the help that is true only in a shell.
  std::string shell_note;
  /// It means nothing outside a shell.
  bool is_for_shell = false;
  /// With it, a program gets another kind of answer.
  bool changes_answer = false;

  bool is_flag() const { return type == Type::kFlag; }
  bool is_positional() const { return !names.starts_with('-'); }
  std::string long_name() const { return names.substr(names.rfind(',') + 1); }
  /// Its name in Python and R.
  std::string key() const;
  /// The purpose, the choices and the default, on one line.
  std::string help(bool in_shell) const;

  /// A copy with one field changed.
  template <typename Field, typename Value>
  Option with(Field Option::* field, const Value& value) const {
    Option changed = *this;
    changed.*field = value;
    return changed;
  }
  Option by_default(const std::string& words) const { return with(&Option::default_text, words); }
  Option changing_answer() const { return with(&Option::changes_answer, true); }
  Option only_for(Scope scope) const;
};

/// The same options, each with one more scope.
std::vector<Option> only_for(const Option::Scope& scope, std::vector<Option> options);

/// A flag turns `target` from its default to the other value.
Option flag(std::string names, bool& target, std::string purpose);
Option text(std::string names, std::string value_name, std::string& target, std::string purpose);
/// Each use adds one text.
Option texts(std::string names, std::string value_name, std::vector<std::string>& target,
             std::string purpose);
/// Names between commas or line ends, which replace the default.
Option name_list(std::string names, const std::string& item, std::vector<std::string>& target,
                 std::string purpose);
Option output_path(std::string names, std::string value_name, std::string& target,
                   std::string purpose);
Option input_file(std::string names, Option::Reads reads, std::string& target, std::string purpose);
Option input_files(std::string names, Option::Reads reads, std::vector<std::string>& target,
                   std::string purpose);

/// The numbers that an option takes. They are always finite.
struct Bounds {
  double low = 0;
  std::optional<double> high;
  /// Whether the ends themselves are left out.
  bool is_open = false;

  bool contains(double value) const;
};
inline Bounds between(double low, double high) { return {low, high, true}; }
inline Bounds above(double low) { return {low, {}, true}; }

/// For these three, a `target` that starts out of bounds means that there is no default to show.
Option count(std::string names, std::size_t& target, std::size_t least, std::size_t most,
             std::string purpose);
Option number(std::string names, double& target, Bounds bounds, std::string purpose);
Option number(std::string names, std::optional<double>& target, Bounds bounds, std::string purpose);

/// The parsers, for options that have a `set` of their own. Their errors name the `option`.
std::uint64_t parse_count(std::string_view option, const std::string& value, std::uint64_t least,
                          std::uint64_t most);
/// The ends of "3-8", or the one number twice. They are at most `longest` apart.
std::pair<std::size_t, std::size_t> parse_range(std::string_view option, const std::string& value,
                                                std::size_t least, std::size_t longest);
std::vector<std::string> parse_list(std::string_view option, const std::string& value);
/// The position of `value` among the `choices`, in any letter case.
std::size_t parse_choice(std::string_view option, const std::string& value,
                         const std::vector<std::string>& choices);

/// Calls `set` with the position of its value among the `choices`.
Option choice(std::string names, std::vector<std::string> choices, std::size_t usual,
              std::string purpose, std::function<void(std::size_t)> set);

/// Sets `target` to the enumerator at the position of its value among the `choices`.
template <typename Enum>
Option one_of(std::string names, Enum& target, std::vector<std::string> choices,
              std::string purpose) {
  return choice(std::move(names), std::move(choices), static_cast<std::size_t>(target),
                std::move(purpose), [&target](std::size_t i) { target = static_cast<Enum>(i); });
}

template <typename Enum>
Option one_of(std::string names, std::optional<Enum>& target, std::vector<std::string> choices,
              std::string purpose) {
  return choice(std::move(names), std::move(choices), SIZE_MAX, std::move(purpose),
                [&target](std::size_t i) { target = static_cast<Enum>(i); });
}

}  // namespace treeatlas
