#pragma once

#include <any>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "treeatlas/base/table.hpp"
#include "treeatlas/io/read_matrix.hpp"
#include "treeatlas/present/document.hpp"
#include "treeatlas/tree/tree_set.hpp"

namespace treeatlas {
struct Option;
}

namespace treeatlas::commands {

struct Command;

/// Whether a text is what a file would hold, and not its path: it has several lines, or looks like
/// a tree and names no file.
bool is_content(const std::string& text);

using ProgressReport =
    std::function<void(std::string_view task, std::size_t done, std::size_t total)>;

/// For a `Context`: passes progress on to `report` once a moment has gone by, and then a few times
/// a second. The end of a task is passed on only if that ends something that was reported.
ProgressReport at_intervals(ProgressReport report);

/// How a language writes the arguments of a function, so that messages can name options that way.
struct Notation {
  /// What stands between a keyword and its value.
  std::string equals = "=";
  /// The value that turns a flag on.
  std::string truth = "true";
  /// The keys that are reserved words in the language, and so take a final underscore.
  std::vector<std::string> reserved;
};

/// One run of a command by a program. Options go by their names in Python and R, and take what the
/// shell would give. Errors and notices name them as the shell does, unless a `notation` is given.
class Call {
 public:
  /// A text is a path unless it `is_content`. A view must outlive the run.
  using Input = std::variant<std::string, TreeSet, Table, MatrixView>;

  /// Throws `InputError` if there is no such command.
  explicit Call(const std::string& command, std::optional<Notation> notation = {});
  Call(Call&&) noexcept;
  Call& operator=(Call&&) noexcept;
  ~Call();

  /// Several values repeat the option or make a list, as it takes them. A flag ignores them.
  void set(const std::string& key, const std::vector<std::string>& values);
  /// Adds an input, which goes by the `name` as a file would, if it is given one.
  void give(const std::string& key, Input input, const std::string& name = {});
  /// A text that is never a path.
  void give_content(const std::string& key, std::string text, const std::string& name = {});

  /// The document keeps a copy of the `context`, whose threads and memory the options may override.
  Document run(const Context& context = default_context()) &&;

 private:
  struct Given {
    const Option* option;
    /// The value, or the name of what is held.
    std::string word;
    std::any held;
  };

  /// Throws `InputError` if there is none.
  const Option& option(const std::string& key) const;
  void hold(const Option& option, const TreeSet& trees, const std::string& name);
  std::shared_ptr<std::map<std::string, std::any>> name_held_inputs();
  Document run_as_shell_would(const Context& context);

  std::unique_ptr<Command> command_;
  std::optional<Notation> notation_;
  std::vector<Given> given_;
};

}  // namespace treeatlas::commands
