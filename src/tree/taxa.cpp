#include "treeatlas/tree/taxa.hpp"

#include <algorithm>
#include <utility>

#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

std::string with_spaces(std::string_view name) {
  std::string spaced(name);
  std::ranges::replace(spaced, '_', ' ');
  return spaced;
}

std::string letters_and_digits(std::string_view name) {
  std::string plain = lower_case(name);
  std::erase_if(plain,
                [](char c) { return std::string_view(" _-.'\"").find(c) != std::string::npos; });
  return plain;
}

}  // namespace

std::optional<TaxonId> Taxa::find(std::string_view name, bool quoted) const {
  const std::string spelling = composed(name);
  auto found = by_spelling_.find(spelling);
  if (found == by_spelling_.end() && !quoted) found = by_spelling_.find(with_spaces(spelling));
  return found == by_spelling_.end() ? std::nullopt : std::optional(found->second);
}

TaxonId Taxa::intern(std::string_view name, bool quoted) {
  const TaxonId taxon = find(name, quoted).value_or(static_cast<TaxonId>(size()));
  std::string spelling = composed(name);
  if (taxon == size()) names_.push_back(spelling);
  if (!quoted) by_spelling_.emplace(with_spaces(spelling), taxon);
  by_spelling_.emplace(std::move(spelling), taxon);
  return taxon;
}

bool spelled_alike(std::string_view a, std::string_view b) {
  constexpr std::size_t kShortestWithTypo = 5;
  const std::string plain_a = letters_and_digits(a);
  const std::string plain_b = letters_and_digits(b);
  if (plain_a == plain_b) return true;
  if (std::min(plain_a.size(), plain_b.size()) < kShortestWithTypo) return false;

  const auto [from_a, from_b] = std::ranges::mismatch(plain_a, plain_b);
  std::string_view x(from_a, plain_a.end());
  std::string_view y(from_b, plain_b.end());
  while (!x.empty() && !y.empty() && x.back() == y.back()) {
    x.remove_suffix(1);
    y.remove_suffix(1);
  }
  if (std::ranges::any_of(x, is_digit) || std::ranges::any_of(y, is_digit)) return false;
  const bool swapped = x.size() == 2 && y.size() == 2 && x[0] == y[1] && x[1] == y[0];
  return swapped || (x.size() <= 1 && y.size() <= 1);
}

}  // namespace treeatlas
