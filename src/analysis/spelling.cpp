#include "spelling.hpp"

#include <utf8.h>

#include <algorithm>
#include <array>

namespace treeatlas {
namespace {

/// From `first` to `last`, each capital is `shift` below its small letter. If that is 1, capitals
/// and small letters alternate.
struct Capitals {
  char32_t first;
  char32_t last;
  char32_t shift;
};

constexpr auto kCapitals = std::to_array<Capitals>(
    {{U'A', U'Z', 32},  {U'À', U'Ö', 32}, {U'Ø', U'Þ', 32}, {U'Ā', U'Į', 1},   {U'Ĳ', U'Ķ', 1},
     {U'Ĺ', U'Ň', 1},   {U'Ŋ', U'Ŷ', 1},  {U'Ź', U'Ž', 1},  {U'Ɔ', U'Ɔ', 206}, {U'Ə', U'Ə', 202},
     {U'Ɛ', U'Ɛ', 203}, {U'Ơ', U'Ƥ', 1},  {U'Ư', U'Ư', 1},  {U'Ǎ', U'Ǜ', 1},   {U'Ǟ', U'Ǯ', 1},
     {U'Ǹ', U'Ȟ', 1},   {U'Ά', U'Ά', 38}, {U'Έ', U'Ί', 37}, {U'Ό', U'Ό', 64},  {U'Ύ', U'Ώ', 63},
     {U'Α', U'Ρ', 32},  {U'Σ', U'Ϋ', 32}, {U'ς', U'ς', 1},  {U'Ѐ', U'Џ', 80},  {U'А', U'Я', 32},
     {U'Ѡ', U'Ҁ', 1},   {U'Ҋ', U'Ҿ', 1},  {U'Ӂ', U'Ӎ', 1},  {U'Ӑ', U'Ԯ', 1},   {U'Ḁ', U'Ẕ', 1},
     {U'Ạ', U'Ỿ', 1}});

/// Unicode's canonical compositions: each of `plain`, followed by the `mark`, is that of `marked`.
struct Accent {
  char32_t mark;
  std::u32string_view plain;
  std::u32string_view marked;
};

constexpr auto kAccents = std::to_array<Accent>({
    {0x300, U"aeiouünеиēōwâăêôơưy", U"àèìòùǜǹѐѝḕṑẁầằềồờừỳ"},
    {0x301,
     U"aeiouyclnrszügåæø¨ϊαεηιϋουωгкçēïkmõō"
     U"pũwâăêôơư",
     U"áéíóúýćĺńŕśźǘǵǻǽǿ΅ΐάέήίΰόύώѓќḉḗḯḱḿṍṓ"
     U"ṕṹẃấắếốớứ"},
    {0x302, U"aeioucghjswyzạẹọ", U"âêîôûĉĝĥĵŝŵŷẑậệộ"},
    {0x303, U"anoiuvâăeêôơưy", U"ãñõĩũṽẫẵẽễỗỡữỹ"},
    {0x304, U"aeiouüäȧæǫöõȯyиуgḷṛ", U"āēīōūǖǟǡǣǭȫȭȱȳӣӯḡḹṝ"},
    {0x306, U"aegiouиужаеȩạ", U"ăĕğĭŏŭйўӂӑӗḝặ"},
    {0x307, U"cegzaobdfhmnprsśšṣtwxyſ", U"ċėġżȧȯḃḋḟḣṁṅṗṙṡṥṧṩṫẇẋẏẛ"},
    {0x308, U"aeiouyιυеіаәжзиоөэучыhõūwxt", U"äëïöüÿϊϋёїӓӛӝӟӥӧӫӭӱӵӹḧṏṻẅẍẗ"},
    {0x309, U"aâăeêioôơuưy", U"ảẩẳẻểỉỏổởủửỷ"},
    {0x30A, U"auwy", U"åůẘẙ"},
    {0x30B, U"ouу", U"őűӳ"},
    {0x30C, U"cdelnrstzaiouügkʒjh", U"čďěľňřšťžǎǐǒǔǚǧǩǯǰȟ"},
    {0x30F, U"aeioruѵ", U"ȁȅȉȍȑȕѷ"},
    {0x311, U"aeioru", U"ȃȇȋȏȓȗ"},
    {0x31B, U"ou", U"ơư"},
    {0x323, U"bdhklmnrstvwzaeioơuưy", U"ḅḍḥḳḷṃṇṛṣṭṿẉẓạẹịọợụựỵ"},
    {0x324, U"u", U"ṳ"},
    {0x325, U"a", U"ḁ"},
    {0x326, U"st", U"șț"},
    {0x327, U"cgklnrstedh", U"çģķļņŗşţȩḑḩ"},
    {0x328, U"aeiuo", U"ąęįųǫ"},
    {0x32D, U"delntu", U"ḓḙḽṋṱṷ"},
    {0x32E, U"h", U"ḫ"},
    {0x330, U"eiu", U"ḛḭṵ"},
    {0x331, U"bdklnrtzh", U"ḇḏḵḻṉṟṯẕẖ"},
});

char32_t small(char32_t letter) {
  for (const auto [first, last, shift] : kCapitals) {
    if (letter < first) break;
    if (letter <= last && (shift > 1 || (letter - first) % 2 == 0)) return letter + shift;
  }
  return letter;
}

}  // namespace

std::u32string letters_of(std::string_view text, bool keep_case) {
  std::u32string letters;
  for (const char32_t letter : utf8::utf8to32(text)) {
    const auto accent = std::ranges::find(kAccents, letter, &Accent::mark);
    const std::size_t at = accent == kAccents.end() || letters.empty()
                               ? std::u32string::npos
                               : accent->plain.find(letters.back());
    if (at == std::u32string::npos) {
      letters += keep_case ? letter : small(letter);
    } else {
      letters.back() = accent->marked[at];
    }
  }
  return letters;
}

}  // namespace treeatlas
