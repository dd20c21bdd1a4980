#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/base/matrix.hpp"

namespace treeatlas {

/// Levenshtein's distance over the length of the longer word (Serva & Petroni 2008).
double edit_share(std::u32string_view a, std::u32string_view b);

struct Word {
  Index language = 0;
  std::u32string form;
};

/// Distances between languages: the mean `edit_share` over the meanings that both have a word for.
/// Of synonyms, the closest two count.
class WordDistances {
 public:
  /// `meanings` has the words for each.
  WordDistances(std::span<const std::vector<Word>> meanings, std::size_t languages,
                const Context& context = default_context());

  /// Over these meanings, which may repeat. NA for two languages that share none.
  Matrix over(std::span<const Index> meanings) const;

 private:
  struct Meaning {
    /// For each language, its set of forms among the distinct sets, or `kNone`.
    std::vector<Index> set_of;
    Matrix between_sets;
  };

  std::size_t languages_;
  std::vector<Meaning> meanings_;
};

}  // namespace treeatlas
