#include <algorithm>
#include <memory>

#include "genealogy/built_trees.hpp"
#include "genealogy/words.hpp"
#include "load/sheet_columns.hpp"
#include "treeatlas/analysis/build.hpp"

namespace treeatlas {

namespace {

/// The synonyms in a cell.
std::vector<std::string_view> forms_in(std::string_view cell) {
  // In small letters, "na", "nan" and "null" are words.
  if (cell == "NA" || cell == "#N/A" || lower_case(cell) == "n/a") return {};
  std::vector<std::string_view> forms = split(cell, ",;/");
  std::ranges::transform(forms, forms.begin(), trim);
  std::erase_if(forms, [](std::string_view form) {
    return form.find_first_not_of("?-") == std::string_view::npos;
  });
  return forms;
}

/// As in ASJP and SAMPA, where capitals are other sounds.
bool has_inner_capital(std::string_view form) {
  return std::ranges::adjacent_find(form, [](char a, char b) {
           return a >= 'a' && a <= 'z' && b >= 'A' && b <= 'Z';
         }) != form.end();
}

}  // namespace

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
    const std::string& cell = row.cells[form];
    if (cell.size() > kLongestWord)
      throw InputError({sheet.file, row.line},
                       fmt::format("{} is over {} bytes long; give one word to a row",
                                   excerpt(cell), kLongestWord));
    for (const std::string_view each : forms_in(cell))
      words[of_meaning].push_back({of_language, letters_of(each, columns.keep_case)});
  }
  const auto odd = std::ranges::find_if(
      sheet.rows, [&](const Sheet::Row& row) { return has_inner_capital(row.cells[form]); });
  if (odd != sheet.rows.end() && !columns.keep_case) {
    context.warn(
        at({sheet.file, odd->line},
           fmt::format(
               "letter case is ignored; if the capitals in {} are other sounds, give --keep-case",
               excerpt(odd->cells[form]))));
  }
  if (words.empty()) throw InputError({sheet.file}, "there are no words below the header");
  // Sums are rounded, and meanings drawn, in an order that the rows' order does not change.
  words = pick(words, order_by_name(meanings.names));
  const auto distances =
      std::make_shared<const WordDistances>(words, languages.names.size(), context);
  return {.matrix = {sheet.file, languages.names, languages.lines,
                     distances->over(all_indices(words.size()))},
          .unit = "meaning",
          .units = words.size(),
          .resampled = [distances](std::span<const Index> chosen, const Context&) {
            return distances->over(chosen);
          }};
}

}  // namespace treeatlas
