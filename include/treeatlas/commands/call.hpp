#pragma once

#include <any>
#include <memory>
#include <string>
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

/// One run of a command by a program. Options go by their names in Python and R, take what the
/// shell would give, and fail with the same words.
class Call {
 public:
  /// A text is a path unless it `is_content`. A view must outlive the run.
  using Input = std::variant<std::string, TreeSet, Table, MatrixView>;

  /// Throws `InputError` if there is no such command.
  explicit Call(const std::string& command);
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

  std::unique_ptr<Command> command_;
  std::vector<Given> given_;
};

}  // namespace treeatlas::commands
