#include "genealogy/characters.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "numeric/bits.hpp"
#include "space/drivers.hpp"

namespace treeatlas {
namespace {

constexpr std::size_t kWordBits = 64;
constexpr std::array<std::string_view, 3> kStates{"ACGT", "ACDEFGHIKLMNPQRSTVWY", "0123456789"};

Characters::Alphabet alphabet_of(std::span<const std::string> sequences) {
  std::array<std::size_t, 256> counts{};
  for (const std::string& sequence : sequences) {
    for (const char c : sequence) ++counts[static_cast<unsigned char>(c)];
  }
  const auto count = [&](std::string_view states) {
    std::size_t sum = 0;
    for (const char c : states) sum += counts[static_cast<unsigned char>(c)];
    return sum;
  };
  if (count(kStates[2]) > 0) return Characters::Alphabet::kDigits;
  // Most letters of a protein are not A, C, G or T, and no nucleotide code is one of EFILPQ.
  const std::size_t times = count("EFILPQ") > 0 ? 9 : 1;
  return count("ACGTUN") < times * count("DEFHIKLMPQRSVWY") ? Characters::Alphabet::kAminoAcids
                                                            : Characters::Alphabet::kNucleotides;
}

}  // namespace

Characters::Characters(std::span<const std::string> sequences)
    : size_(sequences.size()),
      sites_(sequences.empty() ? 0 : sequences[0].size()),
      alphabet_(alphabet_of(sequences)) {
  std::array<std::uint8_t, 256> state_of{};
  std::uint8_t next = 0;
  for (const char c : kStates[static_cast<std::size_t>(alphabet_)])
    state_of[static_cast<unsigned char>(c)] = ++next;
  if (alphabet_ == Alphabet::kNucleotides) state_of['U'] = state_of['T'];
  states_.reserve(size_ * sites_);
  for (const std::string& sequence : sequences) {
    for (const char c : sequence) states_.push_back(state_of[static_cast<unsigned char>(c)]);
  }
  // Digits have as many states as the highest of them says.
  const unsigned highest =
      alphabet_ == Alphabet::kDigits ? std::max<unsigned>(2, std::ranges::max(states_)) : next;
  state_count_ = highest;
  planes_ = 1 + std::bit_width(highest - 1);
  pack();
}

void Characters::pack() {
  words_ = (sites_ + kWordBits - 1) / kWordBits;
  bits_.assign(size_ * planes_ * words_, 0);
  for (std::size_t row = 0; row < size_; ++row) {
    for (std::size_t word = 0; word < words_; ++word) {
      const std::size_t first = word * kWordBits;
      const std::span<const std::uint8_t> states(&states_[row * sites_ + first],
                                                 std::min(kWordBits, sites_ - first));
      for (std::size_t plane = 0; plane < planes_; ++plane) {
        std::uint64_t bits = 0;
        for (std::size_t i = 0; i < states.size(); ++i)
          bits |= std::uint64_t{plane == 0 ? states[i] > 0 : (states[i] >> (plane - 1) & 1U) > 0}
                  << i;
        bits_[(row * planes_ + plane) * words_ + word] = bits;
      }
    }
  }
}

Characters Characters::at_sites(std::span<const Index> sites) const {
  Characters chosen;
  chosen.size_ = size_;
  chosen.sites_ = sites.size();
  chosen.alphabet_ = alphabet_;
  chosen.state_count_ = state_count_;
  chosen.planes_ = planes_;
  chosen.states_.resize(size_ * sites.size());
  for (std::size_t row = 0; row < size_; ++row) {
    for (std::size_t i = 0; i < sites.size(); ++i)
      chosen.states_[row * sites.size() + i] = states_[row * sites_ + sites[i]];
  }
  chosen.pack();
  return chosen;
}

double Characters::distance(Index a, Index b, Substitution model) const {
  const std::size_t stride = planes_ * words_;
  const auto [compared, differing] =
      compare_planes(bits_.data() + a * stride, bits_.data() + b * stride, planes_, words_);
  if (compared == 0) return kNA;
  if (model == Substitution::kHamming || differing == 0) return static_cast<double>(differing);
  const double share = static_cast<double>(differing) / static_cast<double>(compared);
  if (model == Substitution::kProportion) return share;
  const double most = 1 - 1 / state_count_;
  return -most * std::log1p(-std::min(1.0, share / most));
}

Matrix Characters::distances(std::span<const Index> rows, Substitution model,
                             const Context& context) const {
  class Pairs final : public Distances {
   public:
    Pairs(const Characters& characters, std::span<const Index> rows, Substitution model)
        : characters_(&characters), rows_(rows), model_(model) {}
    std::size_t size() const override { return rows_.size(); }
    void fill(const Tile& tile) const override {
      tile.fill_with(
          [&](Index a, Index b) { return characters_->distance(rows_[a], rows_[b], model_); });
    }

   private:
    const Characters* characters_;
    std::span<const Index> rows_;
    Substitution model_;
  };
  constexpr std::size_t kFew = 64;
  if (rows.size() > kFew) return square_matrix(Pairs(*this, rows, model), context);
  Matrix square(rows.size(), rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j)
      square(i, j) = square(j, i) = distance(rows[i], rows[j], model);
  }
  return square;
}

}  // namespace treeatlas
