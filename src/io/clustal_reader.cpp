// Clustal's alignments: a title, and then blocks with a line for each sequence. A line has a name,
// some states and perhaps their running count. Marks of conservation may end a block.

#include <unordered_map>
#include <utility>

#include "io/alignment_formats.hpp"
#include "io/lexer.hpp"
#include "io/lines.hpp"

namespace treeatlas {
namespace {

constexpr ByteSet kClustalBlanks(" \t");

std::string_view without_running_count(std::string_view states) {
  const std::size_t blank = states.find_last_of(" \t");
  const bool has_count =
      blank != std::string_view::npos && is_whole_number(states.substr(blank + 1));
  return has_count ? states.substr(0, blank) : states;
}

}  // namespace

bool is_clustal(std::string_view start) {
  const std::string title = lower_case(take_line(start));
  // MUSCLE, ProbCons and Kalign put their own names in the title.
  if (title.find("clustal") == std::string::npos &&
      title.find("multiple sequence alignment") == std::string::npos)
    return false;
  // A table of distances may have such a title too, but its rows end in numbers.
  for (int i = 0; i < 2 && !start.empty(); ++i) {
    start = trim(start);
    const std::string_view row = trim(take_line(start));
    const std::string_view states =
        without_running_count(trim(row.substr(kClustalBlanks.before(row).size())));
    if (states.empty() || states.find_first_of("0123456789") != std::string_view::npos)
      return false;
  }
  return true;
}

Alignment read_clustal(TextSource& source) {
  AlignmentBuilder rows(source.name());
  std::unordered_map<std::string, std::size_t> row_of;
  std::size_t last_line = 0;
  std::size_t block_start = 0;
  std::vector<std::size_t> last_line_of;
  LineReader lines(source);
  for (auto batch = lines.next_batch(); !batch.empty(); batch = lines.next_batch()) {
    for (const TextLine& line : batch) {
      const std::string_view text = trim(line.text);
      if (text.find_first_not_of("*:. \t") == std::string_view::npos) continue;
      if (line.number > last_line + 1) block_start = line.number;
      const bool is_title = std::exchange(last_line, line.number) == 0;
      if (is_title) continue;
      const std::string_view name = kClustalBlanks.before(text);
      const auto [entry, is_new] = row_of.try_emplace(std::string(name), rows.size());
      // A name that is twice in one block gets a second row, which the builder then refuses.
      if (is_new || last_line_of[entry->second] >= block_start) {
        entry->second = rows.add(name, line.number);
        last_line_of.push_back(0);
      }
      last_line_of[entry->second] = line.number;
      rows.append(entry->second, without_running_count(trim(text.substr(name.size()))),
                  line.number);
    }
  }
  return std::move(rows).finish();
}

}  // namespace treeatlas
