#pragma once

// Each format's reader finds the trees of a text and hands them to a collector.

#include <cstdint>
#include <optional>
#include <string_view>

#include "io/text_source.hpp"
#include "io/tree_collector.hpp"

namespace treeatlas {

enum class Format : std::uint8_t { kNewick, kNexus, kTnt, kTable };

struct TextLayout {
  Format format = Format::kNewick;
  /// The bytes before the first tree's line: titles, a header, or a count of trees.
  std::size_t preamble = 0;
};

/// Works out the format from the start of the text, consuming nothing; none if it has no tree.
std::optional<TextLayout> recognise(TextSource& source);

void read_newick(TextSource& source, const TextLayout& layout, TreeCollector& trees);
void read_nexus(TextSource& source, TreeCollector& trees);
void read_tnt(TextSource& source, TreeCollector& trees);
void read_tree_table(TextSource& source, const TextLayout& layout, TreeCollector& trees);

/// Whether a tree starts on this line, and not just words in parentheses.
bool holds_tree(std::string_view line);

/// How many more '(' than ')' the Newick `text` has, outside comments and quotes.
std::ptrdiff_t open_parentheses(std::string_view text);

}  // namespace treeatlas
