#include "load/name_list.hpp"

#include <filesystem>
#include <optional>

#include "io/lines.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

bool names_a_file(const std::string& item, const Context& context) {
  std::error_code no_such_file;
  return context.find_held<std::string>(item) != nullptr ||
         (std::filesystem::exists(item, no_such_file) &&
          !std::filesystem::is_directory(item, no_such_file));
}

}  // namespace

std::vector<ListedName> read_name_list(std::span<const std::string> items,
                                       const std::function<bool(std::string_view)>& is_known,
                                       const Context& context) {
  // A name may be in quotes, as in a tree or a spreadsheet.
  const auto known = [&](std::string_view name) -> std::optional<std::string_view> {
    name = trim(name);
    if (is_known(name)) return name;
    if (name.size() < 2 || name.front() != name.back() || (name[0] != '"' && name[0] != '\''))
      return std::nullopt;
    name = name.substr(1, name.size() - 2);
    return is_known(name) ? std::optional(name) : std::nullopt;
  };
  std::vector<ListedName> names;
  const auto add = [&](std::string_view list, const Location& where) {
    for (const std::string_view name : known(list) ? std::vector{list} : split(list, ",\t")) {
      if (!trim(name).empty())
        names.push_back({std::string(known(name).value_or(trim(name))), where});
    }
  };
  for (const std::string& item : items) {
    if (known(item) || !names_a_file(item, context)) {
      add(item, {});
      continue;
    }
    TextSource source(item, context);
    LineReader reader(source);
    for (auto lines = reader.next_batch(); !lines.empty(); lines = reader.next_batch()) {
      for (const auto& [text, line] : lines) {
        if (!trim(text).starts_with('#') || known(text)) add(text, {item, line});
      }
    }
  }
  return names;
}

}  // namespace treeatlas
