#pragma once

// What the verdict, the tables and the page of `converge` say in the same words.

#include <string>
#include <string_view>
#include <vector>

#include "treeatlas/analysis/converge.hpp"

namespace treeatlas {

/// "(Ash, Birch, Cedar and 4 more)".
std::string taxa_in_words(std::span<const TaxonId> taxa, const Convergence& result);
/// "root height", "kappa" or "the age of (Ash, Birch)".
std::string name_in_words(const ParameterDiagnosis& parameter, const Convergence& result);
/// The short names of the runs, or of the halves of a single one.
std::vector<std::string> group_labels(const Convergence& result);

/// The same, with the digits that it takes to show on which side of the `other` it lies.
std::string number_beside(double value, double other, int digits = 3);
/// Rounded down, so that it is under a whole limit exactly when the ESS is.
std::string ess_in_words(double ess);
std::string rhat_in_words(double rhat, double limit);

/// Its name in the JSON and the tables.
std::string_view key_of(Criterion criterion);
/// "passed", "failed" or "not judged".
std::string_view word_for(Judgement::Outcome outcome);

/// A row of the page's table of criteria.
struct CriterionWords {
  std::string question;
  std::string found;
  std::string needed;
};

CriterionWords words_for(const Judgement& judgement, const Convergence& result);

/// What to do next, in one line.
std::string next_step(const Convergence& result);

}  // namespace treeatlas
