#include <utf8.h>

#include <memory>

#include "sheet_columns.hpp"
#include "treeatlas/analysis/build.hpp"
#include "treeatlas/genealogy/words.hpp"

namespace treeatlas {

Evidence read_word_list(const std::string& path, const WordColumns& columns,
                        const Context& context) {
  constexpr std::size_t kLongestWord = 1000;
  const WantedColumn wanted_language{
      "--language", columns.language, {"language", "doculect", "language id", "dialect"}};
  const Sheet sheet = read_sheet(path, wanted_language.headings(), context);
  const std::size_t language = wanted_language.require(sheet);
  const std::size_t meaning =
      WantedColumn{"--meaning", columns.meaning, {"meaning", "concept", "parameter id", "gloss"}}
          .require(sheet);
  const std::size_t form =
      WantedColumn{"--form", columns.form, {"form", "word", "value"}}.require(sheet);
  Levels languages;
  Levels meanings;
  std::vector<std::vector<Word>> words;
  for (const Sheet::Row& row : sheet.rows) {
    const Index of_language = languages.of(sheet, row, language);
    const Index of_meaning = meanings.of(sheet, row, meaning);
    words.resize(meanings.names.size());
    // In small letters, "na", "nan" and "null" are words.
    const std::string& cell = row.cells[form];
    if (cell.empty() || cell == "NA" || cell == "#N/A" || cell == "?" || cell == "-") continue;
    if (cell.size() > kLongestWord)
      throw InputError({sheet.file, row.line},
                       fmt::format("{} is over {} bytes long; give one word to a row",
                                   excerpt(cell), kLongestWord));
    words[of_meaning].push_back({of_language, utf8::utf8to32(lower_case(cell))});
  }
  if (words.empty()) throw InputError({sheet.file}, "there are no words below the header");
  const auto distances =
      std::make_shared<const WordDistances>(words, languages.names.size(), context);
  return {
      .matrix = {sheet.file, languages.names, languages.lines,
                 distances->over(all_indices(words.size()))},
      .unit = "meaning",
      .units = words.size(),
      .resampled = [distances](std::span<const Index> chosen) { return distances->over(chosen); }};
}

}  // namespace treeatlas
