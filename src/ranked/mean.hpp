#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "ranked/f_matrix.hpp"
#include "treeatlas/base/random.hpp"
#include "treeatlas/ranked/genealogy.hpp"

namespace treeatlas::ranked {

/// The Frechet mean of weighted trees with one number of leaves, under the L2 distance and their
/// joint alignment, which starts from the given `room`. Samples whose means and variances are to
/// be compared must be given the same room, since padding changes the distances.
Mean mean(std::span<const Genealogy> trees, std::span<const double> weights,
          const MeanOptions& options = {}, const Context& context = default_context(),
          Alignment room = {});

/// Room for all the `trees`, and for the mean of each of the `samples`, which list their members.
Alignment joint_room(std::span<const Genealogy> trees, std::span<const std::vector<Index>> samples);

/// The mean shape of Kingman's model, with its exact variance.
Mean kingman_mean_shape(std::size_t leaves, const MeanOptions& options = {},
                        const Context& context = default_context());

/// The states of a chain with nothing to prefer, which are uniform over the trees with the times
/// and samplings of `start`.
std::vector<Genealogy> wander(const Genealogy& start, const Annealing& chain);

}  // namespace treeatlas::ranked
