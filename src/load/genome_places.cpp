#include "load/genome_places.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "io/windows.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

constexpr std::array kStartHeadings{"start", "chromstart", "window start", "begin"};
constexpr std::array kEndHeadings{"end", "chromend", "window end", "stop"};
constexpr std::array kMiddleHeadings{"position", "pos", "mid",   "midpoint",
                                     "middle",   "bp",  "window"};

/// A position is a number of bases, so commas between threes of digits are for thousands.
double parse_genome_position(std::string cell) {
  const std::vector<std::string_view> groups = split(cell, ", ");
  const auto is_three_digits = [](std::string_view group) {
    return group.size() == 3 && is_whole_number(group);
  };
  if (groups.size() > 1 && std::all_of(groups.begin() + 1, groups.end(), is_three_digits))
    std::erase_if(cell, [](char c) { return c == ',' || c == ' '; });
  return parse_decimal(cell).value_or(kNA);
}

/// Whether the cell is like "50.001", which could be thousands of bases or a position in Mb.
bool has_doubtful_point(std::string_view cell) {
  const std::size_t point = cell.find('.');
  return point >= 1 && point <= 3 && cell.size() == point + 4;
}

/// The first column with one of these headings that holds a number. Empty if there is none.
std::vector<double> genome_positions(const Metadata& metadata,
                                     std::span<const char* const> headings) {
  for (const char* const heading : headings) {
    std::vector<double> positions;
    for (const std::string& cell :
         metadata.cells_of(heading).value_or(std::vector<std::string>())) {
      positions.push_back(parse_genome_position(cell));
      if (std::isnan(positions.back()) || !has_doubtful_point(cell)) continue;
      throw InputError(fmt::format(
          "column {} has {}, but positions are numbers of bases; write them in full, with no point",
          excerpt(heading), excerpt(cell)));
    }
    if (!std::ranges::all_of(positions, [](double x) { return std::isnan(x); })) return positions;
  }
  return {};
}

/// The median distance between neighbours on a chromosome, or 1 if no window has a neighbour.
double usual_window_step(std::span<const GenomePlaces::Window> windows) {
  std::vector<std::pair<Index, double>> starts;
  for (const GenomePlaces::Window& window : windows) {
    if (window.chromosome != kNone) starts.emplace_back(window.chromosome, window.start);
  }
  std::ranges::sort(starts);
  std::vector<double> steps;
  for (std::size_t i = 1; i < starts.size(); ++i) {
    if (starts[i].first == starts[i - 1].first && starts[i].second > starts[i - 1].second)
      steps.push_back(starts[i].second - starts[i - 1].second);
  }
  std::ranges::sort(steps);
  return steps.empty() ? 1 : steps[(steps.size() - 1) / 2];
}

std::optional<GenomePlaces> read_genome_places(const Metadata& metadata, const std::string& heading,
                                               const Context& context) {
  std::vector<double> starts = genome_positions(metadata, kStartHeadings);
  std::vector<double> ends = genome_positions(metadata, kEndHeadings);
  // The share of a window that lies before its one position.
  double before = starts.empty() ? 1 : 0;
  const bool has_both = !starts.empty() && !ends.empty();
  if (!has_both) {
    const std::vector<double> middles = genome_positions(metadata, kMiddleHeadings);
    if (starts.empty() && !middles.empty()) before = 0.5;
    if (starts.empty()) starts = middles.empty() ? ends : middles;
    ends = starts;
  }
  if (starts.empty()) return std::nullopt;
  Factor chromosomes = metadata.factor(heading, Metadata::Values::kIdentifiers, context.quiet());
  GenomePlaces places{std::move(chromosomes.levels),
                      std::vector<GenomePlaces::Window>(starts.size())};
  for (std::size_t tree = 0; tree < starts.size(); ++tree) {
    const auto [start, end] = std::minmax(starts[tree], ends[tree]);
    if (std::isfinite(starts[tree] + ends[tree]) && start >= 0)
      places.of_tree[tree] = {chromosomes.of_tree[tree], start, end};
  }
  const double width = has_both ? 0 : usual_window_step(places.of_tree);
  for (GenomePlaces::Window& window : places.of_tree) {
    window.start = std::max(window.start - before * width, 0.0);
    window.end += (1 - before) * width;
  }
  return places;
}

}  // namespace

std::vector<std::string> repeated_position_columns(const Metadata& metadata) {
  std::vector<std::string> columns = metadata.columns();
  std::erase_if(columns, [](const std::string& column) {
    const std::string plain = plain_form(column);
    return !std::ranges::contains(kStartHeadings, plain) &&
           !std::ranges::contains(kEndHeadings, plain) &&
           !std::ranges::contains(kMiddleHeadings, plain);
  });
  if (!columns.empty()) columns.erase(columns.begin());
  return columns;
}

std::optional<GenomePlaces> find_genome_places(const Metadata& metadata, const Context& context) {
  const std::vector<std::string> columns = metadata.columns();
  const std::optional<std::size_t> column = find_any_column(columns, chromosome_headings());
  if (!column) return std::nullopt;
  std::optional<GenomePlaces> places;
  try {
    places = read_genome_places(metadata, columns[*column], context);
  } catch (const InputError& error) {
    context.warn(std::string(error.what()) + "; until then nothing is plotted along the genome");
  }
  if (!places) return std::nullopt;
  const auto unplaced = static_cast<std::size_t>(
      std::ranges::count(places->of_tree, kNone, &GenomePlaces::Window::chromosome));
  if (unplaced > 0) {
    context.warn(fmt::format(
        "{} no chromosome, or no number for a position, and cannot be plotted along the genome",
        counted(unplaced, "tree has", "trees have")));
  }
  return unplaced < places->of_tree.size() ? places : std::nullopt;
}

}  // namespace treeatlas
