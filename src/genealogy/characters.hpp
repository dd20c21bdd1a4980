#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "treeatlas/base/context.hpp"
#include "treeatlas/base/matrix.hpp"
#include "treeatlas/genealogy/reconstruction.hpp"

namespace treeatlas {

/// Aligned sequences as planes of bits. Each pair is compared on the sites at which both have a
/// definite state: gaps and ambiguity codes are deleted pairwise.
class Characters {
 public:
  enum class Alphabet : std::uint8_t { kNucleotides, kAminoAcids, kDigits };

  /// The sequences are in capitals and of one length. The alphabet is worked out from them.
  explicit Characters(std::span<const std::string> sequences);

  std::size_t size() const { return size_; }
  std::size_t sites() const { return sites_; }

  /// NA if the two share no site.
  double distance(Index a, Index b, Substitution model) const;
  /// Among these sequences, as a square.
  Matrix distances(std::span<const Index> rows, Substitution model,
                   const Context& context = default_context()) const;
  /// The sequences at these sites, which may repeat.
  Characters at_sites(std::span<const Index> sites) const;

 private:
  Characters() = default;
  void pack();

  std::size_t size_ = 0;
  std::size_t sites_ = 0;
  Alphabet alphabet_ = Alphabet::kNucleotides;
  /// From 1, and 0 where there is none; sequence by sequence.
  std::vector<std::uint8_t> states_;
  double state_count_ = 0;
  /// The first says where there is a state, and the rest are its low bits.
  std::size_t planes_ = 0;
  std::size_t words_ = 0;
  std::vector<std::uint64_t> bits_;
};

}  // namespace treeatlas
