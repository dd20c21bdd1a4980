#pragma once

// Each command is defined once, here. The program, Python and R set its options from text and
// convert its document; their help, types, man page and completion are made from
// `describe_commands`.

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "commands/outputs.hpp"
#include "present/option.hpp"
#include "space/team.hpp"
#include "treeatlas/base/context.hpp"
#include "treeatlas/io/read_trees.hpp"
#include "treeatlas/present/document.hpp"
#include "treeatlas/present/json.hpp"

namespace treeatlas::commands {

/// The files to write; an empty name asks for none.
struct Destination {
  /// For the main part, or the JSON; "-" is standard output.
  std::string path;
  bool json = false;
  /// For the page, the JSON and every table.
  std::string prefix;
  bool redo = false;
  /// A folder for the figures.
  std::string figures;
  /// For the first figure alone.
  std::string figure;
  /// For the page alone.
  std::string page;
};

/// What every command is run with.
struct Invocation {
  Context context;
  Provenance provenance;
  Destination output;
  /// No output may replace one of these.
  std::vector<std::string> files_read;
  /// A program takes the document, so every part is wanted, whatever is written.
  bool wants_every_part = false;
  /// The processes that run it together, if there are several.
  Team* team = nullptr;
};

/// The commands that share a first word.
struct Family {
  std::string_view name;
  std::string_view question;
  /// If not empty, the second word when none is given.
  std::string_view implied;
};

struct Command {
  /// The options that it takes for its output.
  struct Writes {
    /// -o and --json.
    bool main = true;
    /// -o may name an npy file.
    bool npy = false;
    /// --figures.
    bool figures = false;
    /// A figure that it always draws. Its file is opened first, to find a bad folder early.
    std::string first_figure = "map";
    /// --html.
    bool page = false;
    /// If set, --prefix, which writes P.html, P.json and these endings.
    std::function<std::vector<std::string>()> endings;
  };

  /// One word or two, as in "ranked mean".
  std::string name;
  std::string question;
  /// Nameless for a command of one word.
  Family family;
  std::vector<Option> options;
  /// What --seed sets.
  std::vector<std::uint64_t*> seeds;
  /// How it reads files of trees, if it has options for that.
  const ReadOptions* reading = nullptr;
  /// If set, it is called once every option is set, to check and reconcile them.
  std::function<void()> reconcile;
  /// It owns what the options set, and is called once.
  std::function<Document(const Invocation&)> run;
  /// Printed below the options.
  std::string notes;
  Writes writes;
  /// The part that a program usually gets by itself, if any.
  std::optional<Document::Part> bare;
  /// It has work for a team's helpers, who run it too.
  bool uses_team = false;
  /// What the options that all commands share set.
  std::shared_ptr<Invocation> invocation = std::make_shared<Invocation>();

  void add(const std::vector<Option>& more) {
    options.insert(options.end(), more.begin(), more.end());
  }
};

/// One value of one of a command's options.
struct Setting {
  const Option* option;
  std::string value;
};

/// Sets the options, once the invocation has its context. Throws `InputError` for a bad value, an
/// input that does not exist, or an option that would do nothing beside the others.
void set_options(const Command& command, std::span<const Setting> settings);

std::vector<Command> all_commands();
/// Throws `InputError` if there is none.
Command find_command(const std::string& name);
/// Every command and option, as JSON.
std::string describe_commands();

/// Opens the files that its options name, so that a bad path is found before the work is done, runs
/// the command, and makes them appear. A team's helper only helps, and its document is empty.
Document execute(const Command& command, Outputs& outputs);

/// The words after "treeatlas", as they could be typed again.
std::string command_line(std::span<const std::string> words);

}  // namespace treeatlas::commands
