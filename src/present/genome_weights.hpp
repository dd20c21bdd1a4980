#pragma once

#include "present/genome_figure.hpp"
#include "structure/weight_words.hpp"

namespace treeatlas {

/// The weights of the heaviest topologies along each chromosome, as Twisst plots them.
inline Figure genome_weights_figure(const GenomePlaces& places, const TopologyWeights& weights,
                                    const Taxa& taxa) {
  return genome_figure(places, {.name = "genome_weights",
                                .title = "Topology weights along the genome",
                                .tracks = topology_names(weights, taxa),
                                .shares = weights.weights});
}

}  // namespace treeatlas
