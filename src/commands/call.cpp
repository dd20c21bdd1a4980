#include "treeatlas/commands/call.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "commands/command.hpp"
#include "commands/keywords.hpp"
#include "io/write_table.hpp"
#include "treeatlas/base/text.hpp"
#include "treeatlas/io/read_trees.hpp"

namespace treeatlas::commands {
namespace {

/// A file of trees that is to go by another name.
struct NamedFile {
  std::string path;
};

using Held = std::map<std::string, std::any>;

/// Reads each `NamedFile` whole, since the command itself then drops the burn-in and thins.
void read_named_files(Held& held, const ReadOptions* options, const Context& context) {
  ReadOptions whole = options != nullptr ? *options : ReadOptions();
  whole.burnin = {};
  whole.thin = 1;
  whole.chain = false;
  whole.keep_notes = true;
  // A file's other name may be a path that is read here, so only the input of --taxa-from is held.
  Context reading = context;
  const auto taxa = held.find(whole.taxa_from);
  reading.held = std::make_shared<Held>(taxa == held.end() ? Held() : Held{*taxa});
  for (auto& [name, input] : held) {
    if (const auto* const file = std::any_cast<NamedFile>(&input))
      input = read_trees({&file->path, 1}, whole, reading);
  }
}

/// Does the `work`, and rewords any `InputError` of it.
template <typename Work>
auto with_keywords(const Keywords& keywords, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw InputError(keywords.reworded(error.what()));
  }
}

}  // namespace

bool is_content(const std::string& text) {
  const std::string_view start = trim(text);
  if (start.find('\n') != std::string::npos) return true;
  std::error_code ignored;
  return (start.starts_with('(') || start.starts_with('[') || start.ends_with(';')) &&
         !std::filesystem::exists(text, ignored);
}

Call::Call(const std::string& command, std::optional<Notation> notation)
    : command_(std::make_unique<Command>(find_command(command))), notation_(std::move(notation)) {}
Call::Call(Call&&) noexcept = default;
Call& Call::operator=(Call&&) noexcept = default;
Call::~Call() = default;

const Option& Call::option(const std::string& key) const {
  const auto found = std::ranges::find(command_->options, key, &Option::key);
  if (found == command_->options.end())
    throw InputError(fmt::format("'{}' has no option {}", command_->name, excerpt(key)));
  return *found;
}

void Call::set(const std::string& key, const std::vector<std::string>& values) {
  const Option& chosen = option(key);
  if (chosen.is_flag()) {
    given_.push_back({&chosen});
  } else if (chosen.repeats) {
    for (const std::string& value : values) given_.push_back({&chosen, value});
  } else if (values.size() == 1 || chosen.is_list) {
    given_.push_back({&chosen, fmt::format("{}", fmt::join(values, ","))});
  } else {
    const std::string fault =
        fmt::format("{} takes one value, not {}", chosen.long_name(), values.size());
    throw InputError(notation_ ? Keywords(*notation_, command_->name, {}).reworded(fault) : fault);
  }
}

void Call::give_content(const std::string& key, std::string text, const std::string& name) {
  given_.push_back({&option(key), name.empty() ? key : name, std::move(text)});
}

void Call::give(const std::string& key, Input input, const std::string& name) {
  const Option& chosen = option(key);
  if (const auto* const trees = std::get_if<TreeSet>(&input)) {
    hold(chosen, *trees, name);
  } else if (const auto* const table = std::get_if<Table>(&input)) {
    if (table->columns().empty()) throw InputError({key}, "the table has no columns");
    give_content(key, to_tsv(*table), name);
  } else if (auto* const view = std::get_if<MatrixView>(&input)) {
    // A matrix in the place of the trees is meant for the option that takes one instead.
    const auto other = std::ranges::find(command_->options, Option::Reads::kMatrix, &Option::reads);
    const Option& taker = key == "trees" && other != command_->options.end() ? *other : chosen;
    given_.push_back({&taker, name.empty() ? taker.key() : name, std::move(*view)});
  } else if (auto& text = std::get<std::string>(input); is_content(text)) {
    give_content(key, std::move(text), name);
  } else if (name.empty() || chosen.reads != Option::Reads::kTrees) {
    given_.push_back({&chosen, std::move(text)});
  } else {
    // The errors in a file name it, and only its trees take the other name.
    command_->invocation->files_read.push_back(text);
    given_.push_back({&chosen, name, NamedFile{std::move(text)}});
  }
}

/// Trees that were read from files stand for those files again, so that each is still a run and a
/// group, unless they have since been mixed.
void Call::hold(const Option& option, const TreeSet& trees, const std::string& name) {
  const auto run_of = [&](Index tree) -> const Run& { return trees.runs()[trees.info(tree).run]; };
  const auto file_of = [&](Index tree) { return run_of(tree).file_number; };
  const std::vector<Index> all = all_indices(trees.size());
  if (!name.empty() || all.empty() || !std::ranges::is_sorted(all, {}, file_of)) {
    given_.push_back({&option, name.empty() ? option.key() : name, trees});
    return;
  }
  for (auto first = all.begin(); first != all.end();) {
    const auto last = std::ranges::upper_bound(all, file_of(*first), {}, file_of);
    const std::string& file = run_of(*first).file;
    given_.push_back({&option, file.empty() ? option.key() : file, trees.subset({first, last})});
    first = last;
  }
}

/// Numbers the names that repeat, or that would hide a file.
std::shared_ptr<std::map<std::string, std::any>> Call::name_held_inputs() {
  std::set<std::string> taken;
  for (const Given& given : given_) {
    if (!given.held.has_value() && given.option->reads != Option::Reads::kNothing)
      taken.insert(given.word);
  }
  auto held = std::make_shared<std::map<std::string, std::any>>();
  std::map<std::string, std::size_t> uses;
  for (Given& given : given_) {
    if (!given.held.has_value()) continue;
    const std::string wanted = given.word;
    while (!taken.insert(given.word).second)
      given.word = fmt::format("{} ({})", wanted, ++uses[wanted] + 1);
    held->emplace(given.word, std::move(given.held));
  }
  return held;
}

Document Call::run(const Context& context) && {
  if (!notation_) return run_as_shell_would(context);
  std::vector<std::string> words = command_->invocation->files_read;
  for (const Given& given : given_) words.push_back(given.word);
  const auto keywords = std::make_shared<const Keywords>(*notation_, command_->name, words);
  Context rewording = context;
  if (context.on_notice) {
    rewording.on_notice = [keywords, tell = context.on_notice](const Notice& notice) {
      tell({notice.kind, keywords->reworded(notice.text)});
    };
  }
  Document document = with_keywords(*keywords, [&] { return run_as_shell_would(rewording); });
  if (!document.matrix) return document;
  // The distances are worked out later, and that too may fail.
  if (document.is_bare) with_keywords(*keywords, [&] { return document.matrix->size(); });
  document.matrix->fill = [keywords,
                           fill = std::move(document.matrix->fill)](std::span<double> out) {
    with_keywords(*keywords, [&] { fill(out); });
  };
  return document;
}

Document Call::run_as_shell_would(const Context& context) {
  Invocation& invocation = *command_->invocation;
  invocation.context = context;
  const std::shared_ptr<Held> held = name_held_inputs();
  invocation.context.held = held;
  invocation.wants_every_part = true;
  const std::vector<std::string_view> name = split(command_->name, " ");
  std::vector<std::string> words(name.begin(), name.end());
  std::vector<Setting> settings;
  for (const Option& option : command_->options) {
    std::size_t times = 0;
    for (const Given& given : given_) {
      if (given.option != &option) continue;
      if (++times > 1 && !option.repeats)
        throw InputError(fmt::format("{} takes one input; give only one", option.key()));
      settings.push_back({&option, given.word});
      if (!option.is_positional()) words.push_back(option.long_name());
      if (!option.is_flag()) words.push_back(given.word);
    }
    if (times == 0 && option.is_positional() && option.required)
      throw InputError(fmt::format("no {} given; give one at least", option.key()));
  }
  set_options(*command_, settings);
  read_named_files(*held, command_->reading, context);
  invocation.provenance.command = command_line(words);
  Outputs outputs;
  Document document = execute(*command_, outputs);
  // What went to a file is not worked out a second time.
  if (!invocation.output.path.empty()) document.matrix.reset();
  return document;
}

}  // namespace treeatlas::commands
