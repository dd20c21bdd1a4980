#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <exception>
#include <memory>
#include <new>
#include <set>
#include <span>

#include "base/memory.hpp"
#include "base/system.hpp"
#include "commands/command.hpp"
#include "help.hpp"
#include "launch.hpp"
#include "terminal.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas::cli {
namespace {

using commands::Command;
using commands::Family;
using commands::Setting;

/// The examples come straight after the line of usage, and so before the options. CLI11's own
/// layout changes between its versions, and the later ones wrap our lines again.
class HelpWithExamples : public CLI::Formatter {
 public:
  std::string make_help(const CLI::App* app, std::string name,
                        CLI::AppFormatMode mode) const override {
    std::string usage = fmt::format("Usage: {} [OPTIONS]", name);
    for (const CLI::Option* option : app->get_options()) {
      if (option->get_positional()) usage += " " + make_option_usage(option);
    }
    std::string members;
    for (const CLI::App* member : app->get_subcommands({}))
      members += help_entry(member->get_name(), member->get_description());
    const std::string notes = app->get_footer();
    return fmt::format("{}\n{}{}\n{}{}{}{}{}", app->get_description(), usage,
                       members.empty() ? "" : " SUBCOMMAND",
                       examples_text(name.substr(name.find(' ') + 1)), make_positionals(app),
                       make_groups(app, mode), members.empty() ? "" : "\nSubcommands:\n" + members,
                       notes.empty() ? "" : "\n" + notes + "\n");
  }

  std::string make_option(const CLI::Option* option, bool is_positional) const override {
    return help_entry(make_option_name(option, is_positional) + make_option_opts(option),
                      option->get_description());
  }
};

/// Parsing adds the option's values to the `settings`.
CLI::Option* declare(const Option& option, CLI::App& app, std::vector<Setting>& settings) {
  const std::string help = option.help(true);
  if (option.is_flag())
    return app.add_flag_callback(option.names, [&] { settings.push_back({&option}); }, help);
  const auto add_all = [&](const std::vector<std::string>& values) {
    for (const std::string& value : values) settings.push_back({&option, value});
    return true;
  };
  CLI::Option* const declared = app.add_option(option.names, add_all, help);
  if (option.is_positional()) {
    declared->required(option.required);
    if (option.repeats) declared->expected(1, -1)->allow_extra_args();
  } else {
    declared->type_name(option.value_name);
    if (option.repeats) declared->take_all();
  }
  return declared;
}

/// The help lists the command's own options first, and then those for its trees.
void declare_options(const Command& command, CLI::App& app, std::vector<Setting>& settings) {
  const std::set<std::string> for_trees = options_for_trees(command);
  for (const Option& option : command.options) {
    CLI::Option* const declared = declare(option, app, settings);
    if (for_trees.contains(option.names))
      declared->group("Options that choose and clean the trees");
  }
}

/// The program, or for a command of two words its family, which is added on first use.
CLI::App& parent_of(const Family& family, CLI::App& app) {
  if (family.name.empty()) return app;
  for (CLI::App* const added : app.get_subcommands({})) {
    if (added->get_name() == family.name) return *added;
  }
  return *app.add_subcommand(std::string(family.name), std::string(family.question))
              ->require_subcommand(1);
}

/// The arguments with any implied word put in, last first as CLI11 takes them.
std::vector<std::string> words_to_parse(std::vector<std::string> words,
                                        std::span<const Command> commands) {
  for (const Command& command : commands) {
    const Family& family = command.family;
    if (family.implied.empty() || words.size() < 2 || words[0] != family.name) continue;
    if (words[1] != "-h" && words[1] != "--help" &&
        std::ranges::count(commands, words[0] + " " + words[1], &Command::name) == 0)
      words.emplace(words.begin() + 1, family.implied);
  }
  std::ranges::reverse(words);
  return words;
}

std::string chosen_name(const CLI::App& app) {
  std::string name;
  for (auto chosen = app.get_subcommands(); !chosen.empty(); chosen = chosen[0]->get_subcommands())
    name += (name.empty() ? "" : " ") + chosen[0]->get_name();
  return name;
}

void declare_all(std::span<const Command> all, std::span<const std::string> words, CLI::App& app,
                 std::vector<Setting>& settings) {
  app.set_version_flag("--version", fmt::format("treeatlas {}", version()));
  app.require_subcommand(1);
  app.formatter(std::make_shared<HelpWithExamples>());
  for (const Command& command : all) {
    CLI::App* const subcommand =
        parent_of(command.family, app)
            .add_subcommand(command.name.substr(command.name.find(' ') + 1), command.question);
    subcommand->footer(command.notes);
    // Declaring the options of every command would take longer than many runs do.
    if (std::ranges::count(words, command.name.substr(0, command.name.find(' '))) > 0)
      declare_options(command, *subcommand, settings);
  }
  // This comes last, since a command takes its formatter from its parent when it is added.
  app.formatter_fn(
      [all](const CLI::App*, const std::string&, CLI::AppFormatMode) { return overview(all); });
}

void print_to_stdout(const std::string& text) {
  OutputFile out("-");
  out.write(text);
  out.commit();
}

/// A shell always gets output: the main part on standard output, or else the report's files.
int execute_in_shell(const Command& command) {
  commands::Destination& output = command.invocation->output;
  if (command.writes.main && output.path.empty()) output.path = "-";
  if (!command.writes.main && output.prefix.empty()) output.prefix = "treeatlas";
  GuardedOutputs outputs;
  const Document document = execute(command, outputs);
  if (!output.prefix.empty()) {
    print_to_stdout(commands::for_terminal(document.verdict));
    print_message(fmt::format("wrote {0}.html, {0}.json and {1} more files {0}.*{2}", output.prefix,
                              outputs.size() - 2,
                              output.figures.empty() ? "" : " and in " + output.figures));
  } else if (document.main != Document::Part::kVerdict && document.main != Document::Part::kPage) {
    for (const std::string& line : document.verdict) print_message(line);
  }
  return document.exit_status;
}

int execute_within_budget(const Command& chosen, bool is_helper) {
  const Context& settled = chosen.invocation->context;
  // What is kept for reuse would be a large part of a small budget.
  constexpr double kRoomyBudget = 0x1p30;
  if (settled.memory == 0 || settled.memory >= kRoomyBudget) keep_freed_memory();
  enforce_memory_budget(settled);
  try {
    commands::Outputs none;
    const int status = is_helper ? execute(chosen, none).exit_status : execute_in_shell(chosen);
    if (settled.memory > 0 && settled.memory < kLeastMemory) {
      settled.warn(fmt::format("the program itself needs up to {}, so it may go over --memory",
                               bytes_text(kLeastMemory)));
    }
    return status;
  } catch (const std::bad_alloc&) {
    if (settled.memory < kLeastMemory) throw;
    throw InputError(
        fmt::format("this needs more memory than the {} that --memory allows; raise that, keep "
                    "fewer trees with --thin, or use fewer --threads",
                    bytes_text(settled.memory)));
  }
}

/// A team's helpers print nothing, and write nothing.
int run(const std::vector<std::string>& words, Team* team) {
  const bool is_helper = team != nullptr && !team->leads();
  if (!is_helper && words == std::vector<std::string>{"--describe"}) {
    print_to_stdout(commands::describe_commands());
    return 0;
  }
  const Context context = is_helper ? Context() : terminal_context();
  const std::vector<Command> all = commands::all_commands();
  CLI::App app("", "treeatlas");
  std::vector<Setting> settings;
  declare_all(all, words, app, settings);
  try {
    app.parse(words_to_parse(words, all));
  } catch (const CLI::ParseError& error) {
    if (is_helper) return 0;
    if (error.get_exit_code() == 0) return app.exit(error);
    if (const std::string name = chosen_name(app); !name.empty()) {
      throw InputError(fmt::format("{}; see 'treeatlas {} --help'", error.what(), name));
    }
    if (!words.empty()) print_message(fmt::format("there is no command {}", excerpt(words[0])));
    fmt::print(stderr, "{}", app.help());
    return kBadInput;
  }
  const Command& chosen = *std::ranges::find(all, chosen_name(app), &Command::name);
  chosen.invocation->context = context;
  set_options(chosen, settings);
  chosen.invocation->provenance.command = commands::command_line(words);
  chosen.invocation->team = team;
  return execute_within_budget(chosen, is_helper);
}

Outcome outcome_of(const std::function<int()>& work) {
  try {
    return {work()};
  } catch (const InputError& error) {
    return {kBadInput, error.what()};
  } catch (const std::bad_alloc&) {
    return {kFailure, "out of memory; keep fewer trees with --thin, or use fewer --threads"};
  } catch (const std::exception& error) {
    return {kFailure, error.what()};
  }
}

}  // namespace
}  // namespace treeatlas::cli

int main(int argc, char** argv) {
  using namespace treeatlas::cli;
  std::unique_ptr<Ranks> ranks;
  const Outcome outcome = outcome_of([&] {
    ranks = join_ranks(argv);
    return run({argv + 1, argv + argc}, ranks.get());
  });
  // The leader reports a helper's error, and gives the job its exit status.
  const bool speaks = !ranks || ranks->leads();
  if (speaks && !outcome.error.empty()) print_message("error: " + outcome.error);
  if (ranks) ranks->leave(outcome);
  return speaks ? outcome.status : 0;
}
