#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <exception>
#include <new>
#include <span>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "command.hpp"
#include "terminal.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas::cli {
namespace {

constexpr int kFailure = 1;
constexpr int kBadInput = 2;

/// The command as it could be typed again.
std::string command_line(std::span<char* const> arguments) {
  std::string line = "treeatlas";
  for (const std::string_view argument : arguments.subspan(1)) {
    const bool is_plain = !argument.empty() && std::ranges::all_of(argument, [](unsigned char c) {
      return std::isalnum(c) != 0 ||
             std::string_view("%+,-./:=@_").find(static_cast<char>(c)) != std::string_view::npos;
    });
    std::string word;
    for (const char c : argument) word += c == '\'' ? "'\\''" : std::string(1, c);
    line += is_plain ? " " + word : " '" + word + "'";
  }
  return line;
}

std::vector<Option> common_options(Invocation& invocation) {
  constexpr std::uint64_t kMostThreads = 4096;
  return {{"-T,--threads", "N", "Threads to use (default: all); results do not depend on it",
           [&](const std::string& value) {
             invocation.context.threads =
                 static_cast<unsigned>(whole_number("--threads", value, 0, kMostThreads));
           }},
          {"--seed", "N", fmt::format("Seed for anything random (default: {})", kDefaultSeed),
           [&](const std::string& value) {
             invocation.provenance.seed = whole_number("--seed", value, 0, UINT64_MAX);
           }}};
}

void declare(const Option& option, CLI::App& app) {
  if (option.value_name.empty()) {
    app.add_flag_callback(option.names, [&option] { option.set(""); }, option.help);
    return;
  }
  const auto set_all = [&option](const std::vector<std::string>& values) {
    for (const std::string& value : values) option.set(value);
    return true;
  };
  CLI::Option* const declared = app.add_option(option.names, set_all, option.help);
  if (!option.names.starts_with('-')) {
    declared->required(option.required);
    if (option.repeats) declared->expected(1, -1)->allow_extra_args();
  } else {
    declared->type_name(option.value_name);
    if (option.repeats) declared->take_all();
  }
}

/// The commands that share a first word.
struct Family {
  std::string_view name;
  std::string_view question;
  /// If not empty, the second word when none is given.
  std::string_view implied;
};

constexpr std::array kFamilies{
    Family{"ranked", "What of their shapes and timing, whatever their taxa?"},
    Family{"subtrees", "What do their small subtrees show?", "cut"}};

/// The program, or for a command of two words its family, which is added on first use.
CLI::App& parent_of(const std::string& command, CLI::App& app) {
  const std::string first = command.substr(0, command.find(' '));
  if (first == command) return app;
  for (CLI::App* const added : app.get_subcommands({})) {
    if (added->get_name() == first) return *added;
  }
  const Family& family = *std::ranges::find(kFamilies, first, &Family::name);
  return *app.add_subcommand(first, std::string(family.question))->require_subcommand(1);
}

/// The arguments with any implied word put in, last first as CLI11 takes them.
std::vector<std::string> words_to_parse(std::span<char* const> arguments,
                                        std::span<const Command> commands) {
  std::vector<std::string> words(arguments.begin() + 1, arguments.end());
  for (const Family& family : kFamilies) {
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

/// Memory that is freed is kept for reuse, since faulting in fresh pages is a large part of a
/// short run.
void keep_freed_memory() {
#ifdef __GLIBC__
  constexpr int kLargestReused = 32 << 20;
  mallopt(M_MMAP_THRESHOLD, kLargestReused);
  mallopt(M_TRIM_THRESHOLD, 2 * kLargestReused);
  mallopt(M_TOP_PAD, kLargestReused / 8);
#endif
}

int run(std::span<char* const> arguments) {
  keep_freed_memory();
  Invocation invocation{terminal_context(), {command_line(arguments)}};
  std::vector<Command> commands{explore_command(),   converge_command(),    compare_command(),
                                summarize_command(), check_command(),       extract_command(),
                                dist_command(),      cluster_command(),     map_command(),
                                classify_command(),  clades_command(),      build_command(),
                                simulate_command(),  reliability_command(), audit_command()};
  std::ranges::move(ranked_commands(), std::back_inserter(commands));
  std::ranges::move(subtrees_commands(), std::back_inserter(commands));
  CLI::App app("Statistics of sets of phylogenetic trees.", "treeatlas");
  app.set_version_flag("--version", fmt::format("treeatlas {}", version()));
  app.require_subcommand(1);
  app.footer("Start with: treeatlas explore FILES --prefix NAME");
  for (Command& command : commands) {
    command.add(common_options(invocation));
    CLI::App* const subcommand =
        parent_of(command.name, app)
            .add_subcommand(command.name.substr(command.name.find(' ') + 1), command.question);
    subcommand->footer(command.notes);
    for (const Option& option : command.options) declare(option, *subcommand);
  }
  try {
    app.parse(words_to_parse(arguments, commands));
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    if (const std::string name = chosen_name(app); !name.empty()) {
      throw InputError(fmt::format("{}; see 'treeatlas {} --help'", error.what(), name));
    }
    if (arguments.size() > 1)
      print_message(fmt::format("there is no command {}", excerpt(arguments[1])));
    fmt::print(stderr, "{}", app.help());
    return kBadInput;
  }
  const Command& chosen = *std::ranges::find(commands, chosen_name(app), &Command::name);
  chosen.run(invocation);
  return chosen.status();
}

}  // namespace
}  // namespace treeatlas::cli

int main(int argc, char** argv) {
  using namespace treeatlas::cli;
  try {
    return run({argv, static_cast<std::size_t>(argc)});
  } catch (const treeatlas::InputError& error) {
    print_message(std::string("error: ") + error.what());
    return kBadInput;
  } catch (const std::bad_alloc&) {
    print_message("error: out of memory; keep fewer trees with --thin, or use fewer --threads");
  } catch (const std::exception& error) {
    print_message(std::string("error: ") + error.what());
  }
  return kFailure;
}
