#pragma once

#include <string_view>

#include "ranked/f_matrix.hpp"
#include "treeatlas/analysis/ranked.hpp"

namespace treeatlas {

/// A model with more leaves has too many shapes to list.
inline constexpr std::size_t kMostLeavesListed = 11;

/// The trees' codes. Throws `InputError` for a tip-dated tree, which `method` cannot take.
std::vector<ranked::Code> codes_of(const RankedSample& sample, std::string_view method);

/// `ranked_mean`, with the trees padded to fill this `room` at least.
RankedMean ranked_mean_in(const ranked::Alignment& room, const RankedSample& sample,
                          const ranked::MeanOptions& options, const Context& context);

/// The weight of each distinct tree, as a share of the whole.
std::vector<double> shares_of(const Topologies& distinct, std::span<const double> weights);

/// Each tree's signed squared distance to the `reference`, by default Kingman's first mean.
std::vector<double> signed_squares(std::span<const ranked::Code> codes,
                                   const std::optional<ranked::Code>& reference,
                                   const Context& context);
double signed_root(double square);

}  // namespace treeatlas
