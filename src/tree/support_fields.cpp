#include "tree/support_fields.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tree/edge_notes.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

struct EdgeSupports {
  Index node = 0;
  std::string_view text;
  std::vector<double> fields;
  /// The name that the supports are joined to, if any.
  std::string_view name;
};

/// Of the inner edges that have any.
std::vector<EdgeSupports> supports_of_edges(const Tree& tree) {
  const std::vector<LabelParts> labels = label_parts(tree);
  std::vector<EdgeSupports> edges;
  for (Index i = 0; i + 1 < labels.size(); ++i) {
    if (tree.nodes()[i].is_leaf()) continue;
    const std::string_view text = support_text(tree.notes()[i], labels[i]);
    if (text.empty()) continue;
    edges.push_back(
        {i, text, support_fields(text), labels[i].supports.empty() ? "" : labels[i].name});
  }
  std::size_t most = 0;
  for (const EdgeSupports& edge : edges) most = std::max(most, edge.fields.size());
  // Among labels such as "88.1/97", the slash of "/97" follows a missing support and not a name.
  for (EdgeSupports& edge : edges) {
    if (edge.text.starts_with('/') && edge.fields.size() < most)
      edge.fields.insert(edge.fields.begin(), kNA);
  }
  return edges;
}

/// What one field holds in all the labels.
struct FieldValues {
  double least = kNA;
  double most = kNA;
  bool are_whole = true;

  void add(double value) {
    least = std::fmin(least, value);
    most = std::fmax(most, value);
    are_whole = are_whole && (std::isnan(value) || value == std::round(value));
  }
  bool are_supports() const { return least >= 0 && most <= 100; }
  bool are_proportions() const { return are_supports() && most <= 1; }
  bool are_whole_percentages() const { return are_supports() && most > 1 && are_whole; }
};

struct LabelsOfOneWidth {
  std::vector<FieldValues> fields;
  std::string example;
};

/// Bootstraps are written as whole percentages, while SH-aLRT and concordance factors have
/// decimals. IQ-TREE writes its bootstrap last, unless it then appends concordance factors.
std::pair<std::size_t, std::string_view> likeliest_field(std::span<const FieldValues> fields) {
  constexpr std::string_view kWhole = ", which is whole in every label, as a bootstrap is";
  if (fields.back().are_whole_percentages()) return {fields.size() - 1, kWhole};
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (fields[i].are_whole_percentages()) return {i, kWhole};
  }
  for (std::size_t i = fields.size(); i-- > 0;) {
    if (fields[i].are_proportions()) return {i, ", which runs from 0 to 1, as a probability does"};
  }
  for (std::size_t i = fields.size(); i-- > 0;) {
    if (fields[i].are_supports()) return {i, ""};
  }
  return {fields.size() - 1, ""};
}

std::string remark_on_field(const LabelsOfOneWidth& labels, std::size_t asked) {
  const std::size_t width = labels.fields.size();
  const std::string example = excerpt(labels.example);
  if (width == 1) return fmt::format("labels such as {} have one support, which was used", example);
  if (asked > width)
    return fmt::format("labels such as {} have no field {}, so their edges stay", example, asked);
  if (asked > 0)
    return fmt::format("used field {} of {} in labels such as {}", asked, width, example);
  const auto [field, reason] = likeliest_field(labels.fields);
  return fmt::format(
      "used field {} of {} in labels such as {}{}; --support-field N chooses another", field + 1,
      width, example, reason);
}

}  // namespace

FieldChoice::FieldChoice(const TreeStream& trees, std::size_t asked) {
  std::map<std::size_t, LabelsOfOneWidth> by_width;
  const auto add = [&](const Tree& tree) {
    for (const EdgeSupports& edge : supports_of_edges(tree)) {
      LabelsOfOneWidth& labels = by_width[edge.fields.size()];
      if (labels.fields.empty())
        labels = {std::vector<FieldValues>(edge.fields.size()), std::string(edge.text)};
      for (std::size_t i = 0; i < edge.fields.size(); ++i) labels.fields[i].add(edge.fields[i]);
      if (edge.name.empty() || !remarks_.empty()) continue;
      remarks_.push_back(fmt::format("read labels such as {} as the name {} and the support {}",
                                     excerpt(tree.notes()[edge.node].label), excerpt(edge.name),
                                     edge.text));
    }
  };
  trees.for_each([&](const TreeSet& batch) { std::ranges::for_each(batch.trees(), add); },
                 TreeStream::Notes::kNeeded);
  if (!by_width.empty() && asked > by_width.rbegin()->first) {
    const auto& [width, labels] = *by_width.rbegin();
    throw InputError(fmt::format(
        "--support-field {} is too high, since labels such as {} hold {}; count from 1, and leave "
        "out any name",
        asked, excerpt(labels.example), counted(width, "support")));
  }
  for (const auto& [width, labels] : by_width) {
    field_of_[width] = width == 1 || asked == 0 ? likeliest_field(labels.fields).first : asked - 1;
    if (width > 1 || asked > 1) remarks_.push_back(remark_on_field(labels, asked));
  }
}

std::vector<double> FieldChoice::supports_of(const Tree& tree) const {
  std::vector<double> supports(tree.nodes().size(), kNA);
  for (const EdgeSupports& edge : supports_of_edges(tree)) {
    const std::size_t field = field_of_.at(edge.fields.size());
    if (field < edge.fields.size()) supports[edge.node] = edge.fields[field];
  }
  return supports;
}

}  // namespace treeatlas
