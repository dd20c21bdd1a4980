#include "tree/labels.hpp"

#include <algorithm>
#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>

#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// These never join the words of a name, so a number beside one is a support.
constexpr std::string_view kClearJoints = "/|:;,=@~()[]{}<>";
/// These also join a name to its serial number, as in "Node_12".
constexpr std::string_view kAnyJoints = "/|:;,=@~()[]{}<>_- #+*&^!$";
constexpr std::string_view kClosingMarks = ")]}>";

bool is_missing_field(std::string_view field) {
  constexpr std::array<std::string_view, 9> kMarks{"",   "-",   "--",  "*",   "?",
                                                   "NA", "nan", "NaN", "-nan"};
  return std::ranges::find(kMarks, field) != kMarks.end();
}

/// Beside a name, a number that no support could be is part of it, as in "A/Perth/16/2009".
bool could_be_supports(std::string_view text) {
  constexpr double kMostSupport = 100;
  constexpr std::size_t kLongest = 200;
  if (text.size() > kLongest) return false;
  if (text.empty() || !(is_digit(text.front()) || text.front() == '.')) return false;
  if (text.size() > 1 && text[0] == '0' && is_digit(text[1])) return false;
  const std::vector<double> fields = support_fields(text);
  return !fields.empty() &&
         std::ranges::none_of(fields, [](double field) { return field > kMostSupport; });
}

/// Cuts at the one of the `joints` that leaves the longest supports at the label's end.
std::optional<LabelParts> with_supports_last(std::string_view label, std::string_view joints) {
  const bool is_closed = kClosingMarks.find(label.back()) != std::string_view::npos;
  for (std::size_t at = 0; (at = label.find_first_of(joints, at + 1)) != std::string_view::npos;) {
    const std::string_view supports =
        trim(label.substr(at + 1, label.size() - at - (is_closed ? 2 : 1)));
    if (!could_be_supports(supports)) continue;
    const std::string_view name = label.substr(0, label.find_last_not_of(' ', at - 1) + 1);
    return LabelParts{{}, name, label.substr(name.size()), supports};
  }
  return std::nullopt;
}

std::optional<LabelParts> with_supports_first(std::string_view label, std::string_view joints) {
  for (std::size_t at = label.size() - 1;
       at > 0 && (at = label.find_last_of(joints, at - 1)) != std::string_view::npos;) {
    const std::string_view supports = trim(label.substr(0, at));
    if (!could_be_supports(supports)) continue;
    // A bracket that opens before the name goes with it, since it closes after it.
    const bool opens = kClosingMarks.find(label.back()) != std::string_view::npos &&
                       std::string_view("([{<").find(label[at]) != std::string_view::npos;
    const std::size_t start =
        opens ? at : std::min(label.find_first_not_of(' ', at + 1), label.size());
    return LabelParts{label.substr(0, start), label.substr(start), {}, supports};
  }
  return std::nullopt;
}

std::optional<LabelParts> cut_label(std::string_view label, std::string_view joints) {
  if (label.empty()) return std::nullopt;
  const std::optional<LabelParts> parts = with_supports_last(label, joints);
  return parts ? parts : with_supports_first(label, joints);
}

bool is_word_for_any_node(std::string_view name) {
  constexpr std::array<std::string_view, 14> kWords{
      "node",  "n",     "anc",     "ancestor", "inner", "internal", "int",
      "clade", "group", "cluster", "lineage",  "edge",  "branch",   "root"};
  return std::ranges::find(kWords, lower_case(name)) != kWords.end();
}

/// Whether the labels number the inner nodes, the root among them, from 0, from 1 or on from the
/// leaves, as PAML and ape do.
bool labels_number_the_nodes(const Tree& tree) {
  if (!is_whole_number(tree.notes().back().label)) return false;
  std::vector<double> numbers;
  for (Index i = 0; i < tree.nodes().size(); ++i) {
    if (tree.nodes()[i].is_leaf()) continue;
    if (!is_whole_number(tree.notes()[i].label)) return false;
    numbers.push_back(parse_number(tree.notes()[i].label).value_or(-1));
  }
  std::ranges::sort(numbers);
  const double past_leaves = numbers.front() - static_cast<double>(tree.leaf_count());
  return numbers.size() > 2 && (numbers.front() <= 1 || past_leaves == 0 || past_leaves == 1) &&
         std::ranges::adjacent_find(numbers, [](double a, double b) { return b != a + 1; }) ==
             numbers.end();
}

/// Takes the number of "Primates_95" for a support unless the name needs it: because the rest is
/// also the stem of another label, or because the numbers merely count such labels.
void cut_doubtful_labels(std::span<LabelParts> labels) {
  boost::unordered_flat_map<std::string_view, std::size_t> uses;
  std::vector<std::pair<std::size_t, LabelParts>> cuts;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    std::optional<LabelParts> cut = cut_label(labels[i].name, kAnyJoints);
    // The root has no edge to support.
    if (cut && labels[i].before.empty() && labels[i].after.empty() && i + 1 < labels.size())
      cuts.emplace_back(i, *cut);
    if (!cut) continue;
    ++uses[cut->name];
    if (const auto stem = cut_label(cut->name, kAnyJoints)) ++uses[stem->name];
  }
  std::erase_if(cuts, [&](const auto& cut) {
    return uses[cut.second.name] > 1 || is_word_for_any_node(cut.second.name);
  });
  std::vector<bool> is_counted(cuts.size() + 2);
  const bool are_serial = std::ranges::all_of(cuts, [&](const auto& cut) {
    const std::string_view text = cut.second.supports;
    const double number = is_whole_number(text) ? parse_number(text).value_or(kNA) : kNA;
    if (!(number < static_cast<double>(is_counted.size()))) return false;
    const auto place = static_cast<std::size_t>(number);
    return !is_counted[place] && (is_counted[place] = true);
  });
  if (are_serial) return;
  for (const auto& [i, cut] : cuts) labels[i] = cut;
}

}  // namespace

std::vector<double> support_fields(std::string_view text) {
  if (text.starts_with('/')) text.remove_prefix(1);
  std::vector<double> fields;
  for (std::string_view field : split(text, "/|,;")) {
    field = trim(field);
    if (field.ends_with('%')) field.remove_suffix(1);
    const std::optional<double> number = parse_number(field);
    if (!number && !is_missing_field(field)) return {};
    fields.push_back(number.value_or(kNA));
  }
  if (std::ranges::all_of(fields, [](double field) { return std::isnan(field); })) return {};
  return fields;
}

LabelParts label_parts(std::string_view label) {
  if (label.empty()) return {};
  if (!support_fields(label).empty()) return {.after = label, .supports = label};
  // ASTRAL writes its annotations of the edge as a label.
  if (const std::size_t open = label.find('[');
      label.ends_with(']') && label.find('=', open) != std::string_view::npos)
    return {.name = label.substr(0, open), .after = label.substr(open)};
  return cut_label(label, kClearJoints).value_or(LabelParts{.name = label});
}

std::vector<LabelParts> label_parts(const Tree& tree) {
  std::vector<LabelParts> labels;
  if (tree.notes().empty()) return labels;
  const bool are_names = labels_number_the_nodes(tree);
  labels.reserve(tree.notes().size());
  for (const NodeNote& note : tree.notes())
    labels.push_back(are_names ? LabelParts{.name = note.label} : label_parts(note.label));
  cut_doubtful_labels(labels);
  return labels;
}

}  // namespace treeatlas
