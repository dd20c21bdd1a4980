#include "commands/registry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>

#include "base/time_left.hpp"
#include "io/text_source.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas::commands {
namespace {

struct Entry {
  std::string_view first_word;
  std::vector<Command> (*define)();
};

#define TREEATLAS_ENTRY(name) Entry{#name, name##_commands},
constexpr std::array kEntries{TREEATLAS_FOR_EACH_COMMAND(TREEATLAS_ENTRY)};
#undef TREEATLAS_ENTRY

/// "4G", "500MB" or "1.5 GiB". All are powers of 1024, as in Slurm and IQ-TREE.
double parse_bytes(const std::string& value) {
  std::string_view rest = trim(value);
  const double amount = take_number(rest).value_or(0);
  const std::string unit = lower_case(trim(rest));
  const std::size_t power = unit.empty() ? std::string::npos : std::string("kmgt").find(unit[0]);
  const bool has_unit = power != std::string::npos &&
                        (unit.size() == 1 || unit.substr(1) == "b" || unit.substr(1) == "ib");
  if (!has_unit || !(amount > 0) || std::isinf(amount)) {
    throw InputError(fmt::format("--memory takes an amount and a unit, such as 500M or 4G, not {}",
                                 excerpt(value)));
  }
  return amount * std::pow(1024.0, static_cast<double>(power + 1));
}

void add_output_options(Command& command) {
  const Command::Writes& writes = command.writes;
  Destination& output = command.invocation->output;
  if (writes.page) {
    command.add(
        {output_path("--html", "FILE", output.page,
                     "Also write a page, with the groups' regions for trees of three leaves")});
  }
  if (writes.endings) {
    command.add({output_path("--prefix", "P", output.prefix,
                             writes.main ? "Write the plots to P.html, with P.json and the tables"
                                         : "Write P.html, P.json and the rest")
                     .with(&Option::shell_note, writes.main ? "" : "P is treeatlas if not given"),
                 flag("--redo", output.redo, "Replace those files if they exist")});
  }
  if (writes.figures) {
    command.add({output_path("--figures", "DIR", output.figures,
                             "Also write the figures as SVG in this folder")});
  }
  if (!writes.main) return;
  Option path = output_path(
      "-o,--output", "FILE", output.path,
      "Write the main result to this file, compressed if it ends in .gz, .bz2, .xz or .zst");
  path.shell_note = "otherwise it goes to standard output";
  // A matrix that goes to a file is not also returned.
  path.changes_answer = command.bare == Document::Part::kMatrix;
  command.add({path, flag("--json", output.json, "Write JSON as the main result")});
}

void add_shared_options(Command& command) {
  using Type = Option::Type;
  constexpr std::uint64_t kMostThreads = 4096;
  Context& context = command.invocation->context;
  command.seeds.push_back(&command.invocation->provenance.seed);
  add_output_options(command);
  command.add(
      {{"-T,--threads", Type::kWholeNumber, "N", "Threads to use; results do not depend on it",
        [&context](const std::string& value) {
          context.threads = static_cast<unsigned>(parse_count("--threads", value, 0, kMostThreads));
        },
        "all"},
       {"--memory", Type::kText, "SIZE", "Memory to stay within, such as 4G",
        [&context](const std::string& value) { context.memory = parse_bytes(value); },
        "half of the machine's or container's"},
       {"--seed", Type::kWholeNumber, "N", "Seed for anything random",
        [seeds = command.seeds](const std::string& value) {
          for (std::uint64_t* const seed : seeds)
            *seed = parse_count("--seed", value, 0, UINT64_MAX);
        },
        std::to_string(kDefaultSeed)}});
}

/// An input may be read late or never, as --taxa-from is unless the trees are TNT's. One that
/// exists is not opened here, since it may be a pipe.
void require_input(const Setting& setting, const Context& context) {
  const std::string& path = setting.value;
  std::error_code ignored;
  if (path == "-" || path == setting.option->keyword ||
      (context.held && context.held->contains(path)) || std::filesystem::exists(path, ignored))
    return;
  // The reader's error gives the cause and the remedy.
  const TextSource missing(path, context);
}

}  // namespace

void set_options(const Command& command, std::span<const Setting> settings) {
  Invocation& invocation = *command.invocation;
  for (const auto& [option, value] : settings) option->set(value);
  for (const auto& [option, value] : settings) {
    for (const Option::Scope& scope : option->scopes) {
      if (!scope.holds())
        throw InputError(fmt::format("{} is for {}", option->long_name(), scope.words));
    }
  }
  invocation.context = announcing_long_waits(invocation.context);
  if (command.reconcile) command.reconcile();
  for (const Setting& setting : settings) {
    if (setting.option->reads == Option::Reads::kNothing) continue;
    invocation.files_read.push_back(setting.value);
    if (!setting.option->is_positional()) require_input(setting, invocation.context);
  }
}

std::vector<Command> all_commands() {
  std::vector<Command> commands;
  for (const Entry& entry : kEntries) std::ranges::move(entry.define(), back_inserter(commands));
  for (Command& command : commands) add_shared_options(command);
  return commands;
}

Command find_command(const std::string& name) {
  for (const Entry& entry : kEntries) {
    if (entry.first_word != name.substr(0, name.find(' '))) continue;
    for (Command& command : entry.define()) {
      if (command.name != name) continue;
      add_shared_options(command);
      return std::move(command);
    }
  }
  throw InputError(fmt::format("there is no command {}", excerpt(name)));
}

std::string command_line(std::span<const std::string> words) {
  std::string line = "treeatlas";
  for (const std::string& word : words) {
    const bool is_plain = !word.empty() && std::ranges::all_of(word, [](unsigned char c) {
      return std::isalnum(c) != 0 ||
             std::string_view("%+,-./:=@_").find(static_cast<char>(c)) != std::string_view::npos;
    });
    std::string escaped;
    for (const char c : word) escaped += c == '\'' ? "'\\''" : std::string(1, c);
    line += is_plain ? " " + escaped : " '" + escaped + "'";
  }
  return line;
}

}  // namespace treeatlas::commands
