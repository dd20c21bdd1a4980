#include "genealogy/words.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

double edit_share(std::u32string_view a, std::u32string_view b) {
  std::vector<Index> row = all_indices(b.size() + 1);
  for (const char32_t letter : a) {
    Index diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const Index replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back() / static_cast<double>(std::max<std::size_t>({1, a.size(), b.size()}));
}

WordDistances::WordDistances(std::span<const std::vector<Word>> meanings, std::size_t languages,
                             const Context& context)
    : languages_(languages), meanings_(meanings.size()) {
  using Forms = std::set<std::u32string_view>;
  std::vector<std::vector<Forms>> sets(meanings.size());
  double cells = std::pow(static_cast<double>(languages), 2) * 2;
  for (std::size_t m = 0; m < meanings.size(); ++m) {
    std::map<Index, Forms> of_language;
    for (const Word& word : meanings[m]) of_language[word.language].insert(word.form);
    std::map<Forms, Index> number_of;
    meanings_[m].set_of.assign(languages, kNone);
    for (const auto& [language, forms] : of_language) {
      const auto [entry, is_new] = number_of.try_emplace(forms, static_cast<Index>(sets[m].size()));
      if (is_new) sets[m].push_back(forms);
      meanings_[m].set_of[language] = entry->second;
    }
    cells += std::pow(static_cast<double>(sets[m].size()), 2);
  }
  require_memory(cells * sizeof(double), "comparing these words",
                 "give fewer languages or meanings");
  const auto compare = [&](std::size_t m) {
    Matrix& between = meanings_[m].between_sets = Matrix(sets[m].size(), sets[m].size());
    for (std::size_t i = 0; i < between.rows(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        double least = 1;
        for (const std::u32string_view a : sets[m][i]) {
          for (const std::u32string_view b : sets[m][j]) least = std::min(least, edit_share(a, b));
        }
        between(i, j) = between(j, i) = least;
      }
    }
  };
  parallel_for(context, meanings.size(), compare, "comparing words");
}

Matrix WordDistances::over(std::span<const Index> meanings) const {
  // Sums are below the diagonal, and counts above.
  Matrix square(languages_, languages_);
  for (const Index chosen : meanings) {
    const auto& [set_of, between] = meanings_[chosen];
    for (std::size_t a = 0; a < languages_; ++a) {
      for (std::size_t b = 0; b < a && set_of[a] != kNone; ++b) {
        if (set_of[b] == kNone) continue;
        square(a, b) += between(set_of[a], set_of[b]);
        ++square(b, a);
      }
    }
  }
  for (std::size_t a = 0; a < languages_; ++a) {
    for (std::size_t b = 0; b < a; ++b)
      square(a, b) = square(b, a) = square(b, a) > 0 ? square(a, b) / square(b, a) : kNA;
  }
  return square;
}

}  // namespace treeatlas
