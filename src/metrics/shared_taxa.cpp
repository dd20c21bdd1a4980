#include "metrics/shared_taxa.hpp"

namespace treeatlas {

PairMask::PairMask(std::size_t taxa, CladeOptions options)
    : builder_(options),
      fewest_(fewest_shared_taxa(options.rooted, options.with_lengths)),
      leaf_of_(taxa, kNone) {}

bool PairMask::apply(const Tree& a, std::span<const TaxonId> a_taxa, const Tree& b,
                     std::span<const TaxonId> b_taxa) {
  shared_.resize(b_taxa.size());
  for (const TaxonId taxon : a_taxa) leaf_of_[taxon] = 0;
  Index count = 0;
  for (const TaxonId taxon : b_taxa) {
    shared_[count] = taxon;
    count += leaf_of_[taxon] == 0 ? 1 : 0;
  }
  shared_.resize(count);
  for (const TaxonId taxon : a_taxa) leaf_of_[taxon] = kNone;
  if (count < fewest_) return false;

  for (Index leaf = 0; leaf < count; ++leaf) leaf_of_[shared_[leaf]] = leaf;
  builder_.build(a, leaf_of_, count, first_);
  builder_.build(b, leaf_of_, count, second_);
  for (const TaxonId taxon : shared_) leaf_of_[taxon] = kNone;
  return true;
}

}  // namespace treeatlas
