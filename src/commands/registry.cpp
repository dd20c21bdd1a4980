#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "commands/definitions.hpp"
#include "commands/options.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas::commands {
namespace {

struct Entry {
  std::string_view first_word;
  std::vector<Command> (*define)();
};

template <Command (*define)()>
std::vector<Command> one() {
  return {define()};
}

constexpr std::array kEntries{
    Entry{"explore", one<explore_command>},   Entry{"converge", one<converge_command>},
    Entry{"compare", one<compare_command>},   Entry{"summarize", one<summarize_command>},
    Entry{"check", one<check_command>},       Entry{"extract", one<extract_command>},
    Entry{"dist", one<dist_command>},         Entry{"cluster", one<cluster_command>},
    Entry{"map", one<map_command>},           Entry{"classify", one<classify_command>},
    Entry{"clades", one<clades_command>},     Entry{"build", one<build_command>},
    Entry{"simulate", one<simulate_command>}, Entry{"reliability", one<reliability_command>},
    Entry{"audit", one<audit_command>},       Entry{"ranked", ranked_commands},
    Entry{"subtrees", subtrees_commands}};

constexpr std::array kFamilies{
    Family{"ranked", "What of their shapes and timing, whatever their taxa?"},
    Family{"subtrees", "What do their small subtrees show?", "cut"}};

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

/// An empty name, as from a shell variable that is not set, does not stand for the default.
Option place(const std::string& names, std::string value_name, std::string& target,
             std::string help) {
  return {names, std::move(value_name), std::move(help),
          [names, &target](const std::string& value) {
            if (value.empty()) throw InputError(names + " needs a name, but was given none");
            target = value;
          }};
}

void add_output_options(Command& command) {
  const Command::Writes& writes = command.writes;
  Destination& output = command.invocation->output;
  if (writes.page) {
    command.add({text("--html", "FILE", output.page,
                      "Also write a page, with the groups' regions for trees of three leaves")});
  }
  if (writes.endings) {
    command.add({place("--prefix", "P", output.prefix,
                       writes.main ? "Write the plots to P.html, with P.json and the tables"
                                   : "Write P.html, P.json and the rest (default: treeatlas)"),
                 flag("--redo", output.redo, "Replace those files if they exist")});
  }
  if (writes.figures) {
    command.add(
        {text("--figures", "DIR", output.figures, "Also write the figures as SVG in this folder")});
  }
  if (!writes.main) return;
  Option path = place(
      "-o,--output", "FILE", output.path,
      "Write here and not to standard output; compressed if it ends in .gz, .bz2, .xz or .zst");
  // A matrix that goes to a file is not also returned.
  path.changes_answer = command.bare == Answer::Part::kMatrix;
  command.add({path, flag("--json", output.json, "Write JSON")});
}

void add_shared_options(Command& command) {
  constexpr std::uint64_t kMostThreads = 4096;
  Invocation& invocation = *command.invocation;
  for (Option& option : command.options) {
    if (option.reads == Option::Reads::kNothing) continue;
    option.set = [&invocation, set = std::move(option.set)](const std::string& path) {
      invocation.files_read.push_back(path);
      set(path);
    };
  }
  add_output_options(command);
  command.add({{"-T,--threads", "N", "Threads to use (default: all); results do not depend on it",
                [&](const std::string& value) {
                  invocation.context.threads =
                      static_cast<unsigned>(whole_number("--threads", value, 0, kMostThreads));
                }},
               {"--memory", "SIZE",
                "Memory to stay within, such as 4G (default: half of the machine's or container's)",
                [&](const std::string& value) { invocation.context.memory = parse_bytes(value); }},
               {"--seed", "N", fmt::format("Seed for anything random (default: {})", kDefaultSeed),
                [&](const std::string& value) {
                  invocation.provenance.seed = whole_number("--seed", value, 0, UINT64_MAX);
                }}});
}

}  // namespace

std::span<const Family> families() { return kFamilies; }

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
