#pragma once

// Where the tags of io/tags.hpp start in a label. Files and other programs' trees share the rule.

#include <cstdint>
#include <string>
#include <string_view>

namespace treeatlas {

enum class TagChance : std::uint8_t { kNo, kIfTreeHasFreeTag, kYes };

/// Whether the mark that starts `rest` may start a tag, after this much of a leaf's `name`. One
/// that is joined to the name is more often part of it, and `JoinedTags` judges those that their
/// tree gives no sign about.
TagChance chance_of_leaf_tag(std::string_view name, std::string_view rest);

/// A label of another program's tree, with its tags set apart.
struct TaggedLabel {
  std::string name;
  /// The tags as annotations; empty if there are none.
  std::string comments;
  /// The tags are such only if their tree has one that stands free.
  bool is_doubtful = false;
  /// It has one of PAML's tags that stands free.
  bool has_free_tag = false;
};

/// A label in quotes is kept whole.
TaggedLabel split_tags(std::string_view label, bool is_leaf);

}  // namespace treeatlas
