#include <algorithm>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <boost/iostreams/device/back_inserter.hpp>
#include <boost/iostreams/filter/zlib.hpp>
#include <cmath>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "present/atlas.hpp"
#include "tree/sample.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas {
namespace {

/// Only scripts read this JSON, so its keys need no order, and its large arrays are never copied
/// to keep one.
using PageData = nlohmann::json;

std::string deflated(const std::string& text) {
  namespace bio = boost::iostreams;
  std::string bytes;
  auto sink = bio::back_inserter(bytes);
  bio::zlib_compressor compressor(bio::zlib::best_speed);
  compressor.write(sink, text.data(), std::ssize(text));
  compressor.close(sink, std::ios_base::out);
  return bytes;
}

std::string pack(const PageData& json) {
  namespace iterators = boost::archive::iterators;
  using Base64 = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
  const std::string bytes = deflated(json.dump(-1, ' ', false, PageData::error_handler_t::replace));
  std::string text(Base64(bytes.data()), Base64(bytes.data() + bytes.size()));
  return text.append((4 - text.size() % 4) % 4, '=');
}

double rounded(double value, int digits) {
  if (value == 0 || !std::isfinite(value)) return value;
  const int places = digits - 1 - static_cast<int>(std::floor(std::log10(std::abs(value))));
  const double scale = std::pow(10.0, std::min(std::abs(places), 300));
  return places >= 0 ? std::round(value * scale) / scale : std::round(value / scale) * scale;
}

PageData numbers(std::span<const double> values, int digits) {
  PageData array = PageData::array();
  for (const double value : values) array.push_back(rounded(value, digits));
  return array;
}

PageData json_of(const Figure& figure) {
  constexpr std::array kKinds{"points", "stars", "crosses", "line", "dashes", "area"};
  constexpr int kDigits = 9;
  PageData json{{"name", figure.name},         {"title", figure.title},
                {"caption", figure.caption},   {"xTitle", figure.x_title},
                {"yTitle", figure.y_title},    {"oneScale", figure.one_scale},
                {"series", PageData::array()}, {"notes", PageData::array()}};
  for (const Series& series : figure.series) {
    json["series"].push_back({{"name", series.name},
                              {"kind", kKinds[static_cast<std::size_t>(series.kind)]},
                              {"colour", series.colour},
                              {"opacity", series.opacity},
                              {"x", numbers(series.x, kDigits)},
                              {"y", numbers(series.y, kDigits)},
                              {"labels", series.labels},
                              {"sizes", series.sizes}});
  }
  for (const auto& [x, y, text, above] : figure.notes)
    json["notes"].push_back({{"x", x}, {"y", y}, {"text", text}, {"above", above}});
  if (figure.picture) json["svg"] = to_svg(figure);
  return json;
}

/// With numbers for taxa. `digits` is that of the lengths: 0 for none, and below 0 for all.
std::string numbered_newick(const Tree& tree, const Taxa& numbers, int digits) {
  std::vector<Node> nodes(tree.nodes().begin(), tree.nodes().end());
  for (Node& node : nodes)
    node.length = digits < 0 ? node.length : (digits == 0 ? kNA : rounded(node.length, digits));
  return to_newick(Tree(std::move(nodes), tree.is_rooted()), numbers);
}

/// The most that keeps the page small enough to send by email, judged on a sample.
int affordable_digits(const TreeSet& trees, const Taxa& numbers) {
  constexpr std::size_t kMostBytes = 5'000'000;
  const std::size_t step = trees.size() / 50 + 1;
  for (const int digits : {-1, 4}) {
    std::string sample;
    for (std::size_t i = 0; i < trees.size(); i += step)
      sample += numbered_newick(trees[i], numbers, digits);
    if (deflated(sample).size() * step < kMostBytes) return digits;
  }
  return 0;
}

void add_trees(PageData& json, const Atlas& atlas, const Context& context) {
  const TreeSet& trees = atlas.trees;
  Taxa numbers;
  json["taxa"] = trees.taxa().names();
  for (TaxonId taxon = 0; taxon < trees.taxa().size(); ++taxon) {
    numbers.intern(std::to_string(taxon));
    json["newickLabels"].push_back(newick_label(trees.taxa(), taxon));
  }
  const bool has_lengths = std::ranges::any_of(trees.trees(), &Tree::has_branch_lengths);
  const int digits = has_lengths ? affordable_digits(trees, numbers) : -1;
  json["lengths"] = digits < 0 ? "exact" : (digits == 0 ? "dropped" : "rounded");
  std::unordered_map<std::string, std::size_t> known;
  for (std::size_t i = 0; i < trees.size(); ++i) {
    const auto [entry, is_new] =
        known.try_emplace(numbered_newick(trees[i], numbers, digits), known.size());
    if (is_new) json["newicks"].push_back(entry->first);
    json["newickOf"].push_back(entry->second);
    json["weights"].push_back(trees.info(i).weight);
  }
  json["centres"] = PageData::array();
  for (const auto& [name, tree] : atlas.centres)
    json["centres"].push_back({{"name", name}, {"newick", numbered_newick(tree, numbers, -1)}});
  json["names"] = trees.names();
  json["rooted"] = atlas.rooted;
  json["dated"] = atlas.rooted && has_lengths && digits != 0 && sample_of(trees).dated;
  json["candidates"] = nullptr;
  if (trees.all_have_same_taxa()) return;
  json["candidates"] = PageData::array();
  const CladeContrast tried = contrast_clades(trees, atlas.groups, {atlas.rooted}, context.quiet());
  for (const CladeDifference& clade : tried.clades) json["candidates"].push_back(clade.side);
}

PageData grouping(const std::string& name, const std::vector<std::string>& cells) {
  std::vector<std::string> levels;
  std::unordered_map<std::string, std::size_t> level_of;
  PageData of = PageData::array();
  for (const std::string& cell : cells) {
    if (level_of.try_emplace(cell, levels.size()).second)
      levels.push_back(cell.empty() ? "NA" : cell);
    of.push_back(level_of[cell]);
  }
  return {{"name", name}, {"levels", levels}, {"of", of}};
}

PageData colourings(const Atlas& atlas) {
  constexpr std::size_t kMostRuns = 50;
  PageData all = PageData::array({{{"name", atlas.grouping},
                                   {"levels", atlas.groups.names},
                                   {"of", atlas.groups.of_tree},
                                   {"outliers", atlas.has_outliers}}});
  const TreeSet& trees = atlas.trees;
  if (trees.runs().size() > 1 && trees.runs().size() <= kMostRuns && atlas.grouping != "run") {
    std::vector<std::string> runs;
    for (std::size_t i = 0; i < trees.size(); ++i)
      runs.push_back(trees.runs()[trees.info(i).run].name);
    all.push_back(grouping("run", runs));
  }
  for (const auto& [name, cells] : atlas.covariates.columns()) {
    if (name == "tree" || name == atlas.grouping) continue;
    if (const auto* const values = std::get_if<Table::Numbers>(&cells)) {
      all.push_back({{"name", name}, {"values", numbers(pick(*values, atlas.positions), 7)}});
    } else {
      all.push_back(grouping(name, pick(std::get<Table::Texts>(cells), atlas.positions)));
    }
  }
  return all;
}

/// For each point up to the last that a tree has, its number among those, or `kNone`.
Labels slots_of(const Labels& point_of_tree) {
  Labels slots(std::ranges::max(point_of_tree) + 1, kNone);
  for (const Index point : point_of_tree) slots[point] = 0;
  Index next = 0;
  for (Index& slot : slots) slot = slot == kNone ? kNone : next++;
  return slots;
}

PageData json_of(const AtlasMap& shown, const Labels& slots) {
  const ScoredMap& map = *shown.map;
  const std::size_t points = slots.back() + 1;
  const Labels own = shown.points.empty() ? slots : pick(slots, shown.points);
  const auto axes_of = [&](const Matrix& axes) {
    // Five digits of the longest axis are finer than any screen.
    const double longest =
        std::abs(std::ranges::max(axes.values(), {}, [](double x) { return std::abs(x); }));
    const double scale = longest > 0 ? std::pow(10, 4 - std::floor(std::log10(longest))) : 1;
    PageData rows = PageData::array();
    for (std::size_t axis = 0; axis < std::min(axes.rows(), kMostDimensions); ++axis) {
      std::vector<double> row(points, kNA);
      for (std::size_t i = 0; i < own.size(); ++i) {
        if (own[i] != kNone) row[own[i]] = std::round(axes(axis, i) * scale) / scale;
      }
      rows.push_back(row);
    }
    return rows;
  };
  PageData json{{"name", name_of(map.request.method) + " of " + shown.metric},
                {"axes", axes_of(map.in(2).axes)},
                {"meanings", shown.axis_meanings},
                {"solid", map.fits.size() > 2 ? axes_of(map.in(3).axes) : PageData()},
                {"links", PageData::array()},
                {"estimated", map.views_are_estimates},
                {"quality", PageData::object()}};
  for (std::size_t i = 1; i < map.spanning_tree.size(); ++i) {
    if (map.spanning_tree[i] != kNone) json["links"].push_back({own[i], own[map.spanning_tree[i]]});
  }
  const auto add_quality = [&](const std::string& key, const MapQuality& quality) {
    json["quality"][key] = {quality.trustworthiness, quality.continuity};
  };
  for (const MapScore& score : map.scores) add_quality(std::to_string(score.dimensions), score);
  for (const ViewScore& view : map.views)
    add_quality(std::to_string(view.first) + "," + std::to_string(view.second), view);
  return json;
}

PageData json_of(const NamedTable& named) {
  PageData json{{"title", named.name}};
  for (const auto& [name, cells] : named.table.columns()) {
    json["columns"].push_back(name);
    json["cells"].push_back(std::visit([](const auto& values) { return PageData(values); }, cells));
  }
  return json;
}

}  // namespace

std::string packed(const std::vector<Figure>& figures) {
  PageData json = PageData::array();
  for (const Figure& figure : figures) json.push_back(json_of(figure));
  return pack(json);
}

std::string packed(const Atlas& atlas, const Context& context) {
  constexpr std::size_t kMostClades = 10;
  PageData json{{"colourings", colourings(atlas)},
                {"remark", atlas.remark},
                {"addition", PageData::parse(atlas.addition.json)},
                {"figures", PageData::array()},
                {"clades", PageData::array()},
                {"cladeGroups", atlas.clades->short_names}};
  add_trees(json, atlas, context);
  const Labels slots = slots_of(atlas.point_of_tree);
  json["pointOf"] = pick(slots, atlas.point_of_tree);
  for (const AtlasMap& map : atlas.maps) json["maps"].push_back(json_of(map, slots));
  if (atlas.backdrop) {
    PageData axes{PageData::array(), PageData::array()};
    for (const auto& [x, y] : atlas.places) {
      axes[0].push_back(rounded(x, 7));
      axes[1].push_back(rounded(y, 7));
    }
    json["maps"].push_back({{"name", "the trees"},
                            {"axes", axes},
                            {"links", PageData::array()},
                            {"quality", PageData::object()},
                            {"backdrop", json_of(*atlas.backdrop)}});
  }
  for (const Figure& figure : atlas.figures) {
    if (!figure.name.starts_with("map")) json["figures"].push_back(json_of(figure));
  }
  for (const NamedTable& table : atlas.tables) json["tables"].push_back(json_of(table));
  for (const CladeDifference& clade :
       std::span(atlas.clades->clades).first(std::min(kMostClades, atlas.clades->clades.size())))
    json["clades"].push_back({{"taxa", clade.side}, {"frequencies", clade.frequencies}});
  return pack(json);
}

}  // namespace treeatlas
