#pragma once

#include <cmath>
#include <nlohmann/json.hpp>

#include "treeatlas/base/text.hpp"
#include "treeatlas/present/json.hpp"

namespace treeatlas {

using Json = nlohmann::ordered_json;

inline std::string one_line(const Json& value) {
  // Paths and arguments need not be UTF-8.
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// A key to a line, down to the second level.
inline std::string text_of(const Json& document) {
  const auto lines = [](const Json& object, const std::string& indent, const auto& text_of_value) {
    std::string text = "{";
    for (const auto& [key, value] : object.items()) {
      text += (text.size() > 1 ? ",\n  " : "\n  ") + indent + one_line(key) + ": " +
              text_of_value(value);
    }
    return text + "\n" + indent + "}";
  };
  const auto member = [&](const Json& value) {
    return value.is_object() ? lines(value, "  ", one_line) : one_line(value);
  };
  return lines(document, "", member) + "\n";
}

inline Json document(const Provenance& provenance) {
  return {{"format_version", kJsonFormatVersion},
          {"version", version()},
          {"command", provenance.command},
          {"seed", provenance.seed}};
}

template <typename Range, typename Convert>
Json array_of(const Range& items, const Convert& convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(std::invoke(convert, item));
  return array;
}

template <typename T>
Json or_null(bool known, const T& value) {
  return known ? Json(value) : Json();
}

inline void add_metric(Json& json, const MetricChoice& metric) {
  json["metric"] = metric.name;
  json["rooted"] = metric.options.rooted;
  json["normalize"] = metric.options.normalize;
  json["shared_taxa"] = metric.options.shared_taxa;
  json["lengths"] = metric.options.lengths;
  json["lambda"] = metric.options.lambda;
  json["pendants"] = metric.options.pendants;
  json["l1"] = metric.options.l1;
  json["pairwise"] = metric.options.pairwise;
  json["subsample_leaves"] =
      or_null(metric.options.reading.subsample_leaves > 0, metric.options.reading.subsample_leaves);
}

inline Json measured_document(const Provenance& provenance,
                              const std::optional<MetricChoice>& metric,
                              const std::vector<std::string>& caveats) {
  Json json = document(provenance);
  if (metric) add_metric(json, *metric);
  json["caveats"] = caveats;
  return json;
}

inline Json json_of_run(const Run& run) {
  return {{"name", run.name},
          {"file", run.file},
          {"format", run.format},
          {"sampler", or_null(!run.sampler.empty(), run.sampler)},
          {"trees_read", run.trees_read},
          {"burnin", run.burnin}};
}

inline Json json_of_number(double value) {
  constexpr double kLargestExact = 0x1p53;
  const bool is_whole = value == std::floor(value) && std::abs(value) < kLargestExact;
  return is_whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

inline Json json_of_column(const Table::Column& column) {
  if (const auto* const texts = std::get_if<Table::Texts>(&column.cells)) return *texts;
  return array_of(std::get<Table::Numbers>(column.cells), json_of_number);
}

inline Json json_of_table(const Table& table) {
  Json json = Json::object();
  for (const Table::Column& column : table.columns()) json[column.name] = json_of_column(column);
  return json;
}

}  // namespace treeatlas
