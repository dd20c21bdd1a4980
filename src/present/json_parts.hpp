#pragma once

// What the JSON of every command is made from. A number that is NA is written as null.

#include <cmath>
#include <nlohmann/json.hpp>

#include "treeatlas/base/text.hpp"
#include "treeatlas/present/json.hpp"

namespace treeatlas {

using Json = nlohmann::ordered_json;

/// The keys that every document starts with: the versions, the command and the seed.
Json document(const Provenance& provenance);
/// The same, followed by the metric, if there is one, and the caveats.
Json measured_document(const Provenance& provenance, const std::optional<MetricChoice>& metric,
                       const std::vector<std::string>& caveats);
void add_metric(Json& json, const MetricChoice& metric);
/// The text of a document, with a key to a line down to the second level.
std::string text_of(const Json& document);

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

Json json_of_run(const Run& run);
/// A whole number is written without a decimal point.
Json json_of_number(double value);
/// An array for each row.
Json json_of_rows(const Matrix& matrix);
Json json_of_column(const Table::Column& column);
/// An object with an array for each column.
Json json_of_table(const Table& table);
Json json_of_newicks(const TreeSet& trees);

}  // namespace treeatlas
