#pragma once

// What counts of independent genes for a branch and its two rivals say under the multispecies
// coalescent. There the true arrangement has a chance above a third, and the others equal chances.
// The branch comes first, and counts need not be whole.

#include <array>
#include <cstdint>
#include <span>

namespace treeatlas {

using ThreeCounts = std::array<double, 3>;

/// The probability that the branch is true (Sayyari & Mirarab 2016). NA if there are no genes.
double local_posterior(const ThreeCounts& counts);

/// The branch's length in coalescent units, as ASTRAL estimates it. NA if there are no genes.
double coalescent_length(const ThreeCounts& counts);

/// The chi-squared test of equal thirds (Sayyari & Mirarab 2018). NA for 15 genes or fewer.
double polytomy_p_value(const ThreeCounts& counts);

/// The two-sided binomial test that two counts have equal chances.
double unequal_p_value(double one, double other);

/// The internode certainty (Salichos & Rokas 2013) of a split and its commonest conflict: from -1,
/// if there is only the conflict, to 1. NA if there is neither.
double internode_certainty(double split, double conflict);

/// For a series of `outcomes` from 0 to 2, among which any other number is none of them: the chance
/// that neighbours would be the same so often if the order were random. It errs on the high side.
double neighbours_alike_p_value(std::span<const std::uint8_t> outcomes);

/// How many neighbours in such a series are worth one independent outcome. It is 1 at least.
double dependent_run(std::span<const std::uint8_t> outcomes, const ThreeCounts& scores);

}  // namespace treeatlas
