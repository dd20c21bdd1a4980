// MEGA's .meg file of distances: "#mega", commands from '!' to ';', a "#name" for each taxon, and
// one triangle. The numbers of rows and columns are in brackets, as comments.

#include <fmt/core.h>

#include <algorithm>

#include "io/lexer.hpp"
#include "io/limits.hpp"
#include "io/matrix_formats.hpp"
#include "io/sheet.hpp"

namespace treeatlas {
namespace {

constexpr std::string_view kMark = "#mega";

struct MegaText {
  std::vector<std::string> names;
  std::vector<double> values;
  bool is_upper = false;
};

MegaText read_words(std::string_view text, const std::string& file) {
  MegaText mega;
  Words words(trim(text).substr(kMark.size()));
  for (words.skip(); !words.rest().empty(); words.skip()) {
    const std::string_view rest = words.rest();
    const auto error = [&](const std::string& message) {
      return InputError({file, 1 + count_line_ends({text.data(), rest.data()})}, message);
    };
    if (rest.starts_with('!')) {
      const std::string command = lower_case(rest.substr(0, rest.find(';')));
      if (command.starts_with("!format")) mega.is_upper = command.find("upper") != command.npos;
      words = Words(rest.substr(std::min(rest.size(), command.size() + 1)));
    } else if (rest.starts_with('#')) {
      const std::string_view line = first_line(rest);
      mega.names.emplace_back(trim(line.substr(1)));
      if (mega.names.size() > kMostLeaves)
        throw error(fmt::format("there are over {} names, the limit", kMostLeaves));
      words = Words(rest.substr(line.size()));
    } else {
      const std::string_view word = words.next();
      const std::optional<double> value = parse_number(word);
      if (!value && !is_missing(word) && word != "n/c") {
        throw error(fmt::format("{} is not a distance; correct it, or export sequences as FASTA",
                                excerpt(word)));
      }
      mega.values.push_back(value.value_or(kNA));
    }
  }
  return mega;
}

}  // namespace

bool is_mega(const TextSource& source) {
  return lower_case(trim(source.window()).substr(0, kMark.size())) == kMark;
}

NamedMatrix read_mega(TextSource& source) {
  while (!source.exhausted()) source.extend(1);
  MegaText mega = read_words(source.window(), source.name());
  const std::size_t size = mega.names.size();
  if (size < 2 || mega.values.size() != size * (size - 1) / 2) {
    throw InputError({source.name()},
                     fmt::format("there are {} and {}; give one distance for each pair",
                                 counted(size, "name"), counted(mega.values.size(), "distance")));
  }
  Matrix distances = blank_matrix(size);
  auto value = mega.values.begin();
  for (std::size_t row = 0; row < size; ++row) {
    const std::span<double> cells = distances.row(row);
    for (double& cell : mega.is_upper ? cells.subspan(row + 1) : cells.first(row)) cell = *value++;
  }
  return {.names = std::move(mega.names), .distances = std::move(distances)};
}

}  // namespace treeatlas
