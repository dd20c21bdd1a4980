#pragma once

// Coordinates from the eigenvectors of a random walk among the points.

#include <cstddef>
#include <cstdint>

#include "treeatlas/stats/clustering.hpp"
#include "treeatlas/stats/maps.hpp"

namespace treeatlas {

/// Coifman & Lafon (2006), with the kernel exp(-d^2 / (2 s^2)) and s the median distance.
Embedding diffusion_map(const Matrix& distances, std::size_t dimensions,
                        const Context& context = default_context());

/// Belkin & Niyogi (2003), on the graph of 50 nearest neighbours. The eigenvalues are those of the
/// normalised Laplacian. A graph in several parts is joined by its shortest links, with a caveat.
Embedding laplacian_map(const Matrix& distances, std::size_t dimensions,
                        const Context& context = default_context());

/// The lowest `count` unit eigenvectors of I - D^-1/2 W D^-1/2, the trivial one first.
Embedding spectral_axes(const Matrix& distances, std::size_t count, Affinity affinity,
                        const Context& context = default_context());

}  // namespace treeatlas
