#pragma once

// The sentences of a verdict. Each is whole, and is empty if there is nothing to say.

#include <cstddef>
#include <string>
#include <vector>

#include "treeatlas/structure/conflicts.hpp"

namespace treeatlas {

/// "They agree on 23 of 34 branches, and disagree in 8 places."
std::string describe_agreement(const Conflicts& found);

/// What moves where in the conflict of this rank, from 0, and how often.
std::string describe_conflict(const Conflicts& found, std::size_t rank);

/// The largest region where no grouping is common, if it lacks several branches.
std::string describe_unresolved(const Conflicts& found);

/// The commonest topologies of a few taxa.
std::string describe_topologies(const Conflicts& found);

/// All of those as lines, with a numbered line for each of the `most` largest conflicts.
std::vector<std::string> conflict_verdict(const Conflicts& found, std::size_t most);

/// "A goes with B": one of a conflict's splits, in terms that set it against its main rival.
std::string split_in_words(const Conflicts& found, const Conflict& conflict, Index split);

/// The two contradicting splits that the verdict tells of.
std::pair<Index, Index> main_rival_splits(const Conflict& conflict);

/// A few words for an axis or a legend: "where Tree_Shrew goes".
std::string conflict_title(const Conflicts& found, std::size_t rank);

}  // namespace treeatlas
