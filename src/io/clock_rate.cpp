#include "io/clock_rate.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "treeatlas/base/text.hpp"
#include "treeatlas/tree/tree.hpp"

namespace treeatlas {
namespace {

using Digits = std::array<char, 32>;

/// The most significant digits that any of the tree's lengths was written with.
int digits_written(const Tree& tree) {
  std::ptrdiff_t most = 0;
  Digits text{};
  for (const Node& node : tree.nodes()) {
    if (std::isnan(node.length)) continue;
    char* const end = std::to_chars(text.data(), text.data() + text.size(), std::abs(node.length),
                                    std::chars_format::scientific)
                          .ptr;
    most = std::max(most, std::find(text.data(), end, 'e') - text.data() - 1);
  }
  return static_cast<int>(most);
}

double rounded_to_digits(double value, int digits) {
  Digits text{};
  const char* const end = std::to_chars(text.data(), text.data() + text.size(), value,
                                        std::chars_format::scientific, digits - 1)
                              .ptr;
  return parse_number({text.data(), end}).value_or(value);
}

}  // namespace

bool put_in_time(Tree& tree, TreeInfo& info) {
  constexpr std::string_view kKey = "clockrate";
  if (info.comments.find(kKey) == std::string::npos) return false;
  std::vector<Annotation> annotations;
  read_annotations(info.comments, annotations);
  const auto found = std::ranges::find(annotations, kKey, &Annotation::key);
  const double rate = found == annotations.end() ? 0 : parse_number(found->value).value_or(0);
  if (!(rate > 0) || rate == 1) return false;

  // Ranking tells leaves of one age from the digits of the lengths, so a time keeps only those that
  // are right: one fewer than were written. Lengths of very few digits were typed, and are exact.
  constexpr int kFewestRounded = 5;
  constexpr int kAllDigits = 15;
  const int written = digits_written(tree);
  const int digits = written < kFewestRounded ? kAllDigits : std::min(written - 1, kAllDigits);
  std::vector<Node> nodes(tree.nodes().begin(), tree.nodes().end());
  for (Node& node : nodes) {
    node.length = rounded_to_digits(node.length / rate, digits);
    if (std::isinf(node.length)) return false;
  }
  tree = Tree(std::move(nodes), tree.is_rooted(), {tree.notes().begin(), tree.notes().end()});
  info.comments.insert(static_cast<std::size_t>(found->key.data() - info.comments.data()),
                       "divided_by_");
  return true;
}

}  // namespace treeatlas
