#pragma once

#include <algorithm>
#include <array>
#include <boost/config.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text_words.hpp"
#include "treeatlas/base/random.hpp"

namespace treeatlas {

/// A label that names a taxon, or may.
struct Label {
  enum class Place : std::uint8_t { kLeaf, kInner, kSampledAncestor };

  /// As written, with its quotes and without its tags.
  std::string_view text;
  Place place = Place::kLeaf;
};

/// Numbers the distinct labels of some trees in order of first appearance. Each call also takes the
/// `end` of the text that the label is part of, which lets it read whole words.
class LabelTable {
 public:
  const std::vector<Label>& labels() const { return labels_; }

  /// `kNone` for a new label.
  [[gnu::always_inline]] Index find(Label label, const char* end) const {
    const Numbers& numbers = numbers_[std::to_underlying(label.place)];
    const auto found = numbers.find(Key(label.text, end));
    return found == numbers.end() ? kNone : found->second;
  }

  /// Adds the label if it is new.
  Index number(Label label, const char* end) {
    const auto [entry, is_new] = numbers_[std::to_underlying(label.place)].try_emplace(
        Key(label.text, end), static_cast<Index>(labels_.size()));
    if (is_new) labels_.push_back(label);
    return entry->second;
  }

 private:
  /// A name is looked up for every leaf, and most are covered by their first and last eight bytes.
  struct Key {
    Key(std::string_view label, const char* end) : text(label) {
      const std::size_t bytes = std::min(text.size(), kTextWordBytes);
      const TextWord mask = (TextWord{1} << (4 * bytes) << (4 * bytes)) - 1;
      first = text_word_at(text.data(), end) & mask;
      last = text_word_at(text.data() + text.size() - bytes, end) & mask;
    }
    bool operator==(const Key& other) const {
      return first == other.first && last == other.last && text.size() == other.text.size() &&
             (text.size() <= 2 * kTextWordBytes || text == other.text);
    }

    std::string_view text;
    TextWord first;
    TextWord last;
  };
  struct KeyHash {
    using is_avalanching = void;
    std::size_t operator()(const Key& key) const {
      std::uint64_t hash = key.first;
      const char* const end = key.text.data() + key.text.size();
      for (std::size_t at = kTextWordBytes; at + kTextWordBytes < key.text.size();
           at += kTextWordBytes)
        hash = mix_bits(hash) ^ text_word_at(key.text.data() + at, end);
      // The parser waits for this, and one wide product mixes well enough.
      const auto product = boost::uint128_type{hash ^ mix_bits(0)} * (key.last ^ mix_bits(1));
      return static_cast<std::size_t>(product ^ (product >> 64U));
    }
  };
  using Numbers = boost::unordered_flat_map<Key, Index, KeyHash>;

  /// For each `Label::Place`.
  std::array<Numbers, 3> numbers_;
  std::vector<Label> labels_;
};

}  // namespace treeatlas
