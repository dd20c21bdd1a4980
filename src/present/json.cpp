#include "treeatlas/present/json.hpp"

#include <cmath>

#include "present/json_parts.hpp"
#include "present/json_written.hpp"
#include "treeatlas/base/text.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas {
namespace {

std::string one_line(const Json& value) {
  // Paths and arguments need not be UTF-8.
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

Json written_array(std::size_t count, const std::function<Json(std::size_t)>& item) {
  Json::binary_t::container_type text{'['};
  for (std::size_t i = 0; i < count; ++i) text.append_range((i > 0 ? "," : "") + one_line(item(i)));
  text.push_back(']');
  return Json::binary(std::move(text));
}

std::string text_of(const Json& document) {
  const auto lines = [](const Json& object, const std::string& indent, const auto& text_of_value) {
    std::string text = "{";
    for (const auto& [key, value] : object.items()) {
      text += (text.size() > 1 ? ",\n  " : "\n  ") + indent + one_line(key) + ": " +
              text_of_value(value);
    }
    return text + "\n" + indent + "}";
  };
  const auto member = [&](const Json& value) {
    if (value.is_binary()) return std::string(value.get_binary().begin(), value.get_binary().end());
    return value.is_object() ? lines(value, "  ", one_line) : one_line(value);
  };
  return lines(document, "", member) + "\n";
}

Json document(const Provenance& provenance) {
  return {{"format_version", kJsonFormatVersion},
          {"version", version()},
          {"command", provenance.command},
          {"seed", provenance.seed}};
}

void add_metric(Json& json, const MetricChoice& metric) {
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

Json measured_document(const Provenance& provenance, const std::optional<MetricChoice>& metric,
                       const std::vector<std::string>& caveats) {
  Json json = document(provenance);
  if (metric) add_metric(json, *metric);
  json["caveats"] = caveats;
  return json;
}

Json json_of_run(const Run& run) {
  return {{"name", run.name},
          {"file", run.file},
          {"format", run.format},
          {"sampler", or_null(!run.sampler.empty(), run.sampler)},
          {"trees_read", run.trees_read},
          {"burnin", run.burnin}};
}

Json json_of_number(double value) {
  constexpr double kLargestExact = 0x1p53;
  const bool is_whole = value == std::floor(value) && std::abs(value) < kLargestExact;
  return is_whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

Json json_of_rows(const Matrix& matrix) {
  return array_of(all_indices(matrix.rows()),
                  [&](Index row) { return array_of(matrix.row(row), json_of_number); });
}

Json json_of_column(const Table::Column& column) {
  if (const auto* const texts = std::get_if<Table::Texts>(&column.cells)) return *texts;
  return array_of(std::get<Table::Numbers>(column.cells), json_of_number);
}

Json json_of_table(const Table& table) {
  Json json = Json::object();
  for (const Table::Column& column : table.columns()) json[column.name] = json_of_column(column);
  return json;
}

Json json_of_newicks(const TreeSet& trees) {
  return array_of(trees.trees(), [&](const Tree& tree) { return to_newick(tree, trees.taxa()); });
}

std::string to_json(const TreeSet& trees, const Provenance& provenance) {
  Json json = document(provenance);
  json["names"] = trees.names();
  json["weights"] =
      array_of(all_indices(trees.size()), [&](Index tree) { return trees.info(tree).weight; });
  json["newick"] = json_of_newicks(trees);
  return text_of(json);
}

std::string to_json(const NamedTable& table, const MetricChoice& metric,
                    const Provenance& provenance) {
  Json json = document(provenance);
  add_metric(json, metric);
  json[table.name] = json_of_table(table.table);
  return text_of(json);
}

std::string to_json(std::span<const NamedTable> tables) {
  Json json = Json::object();
  for (const auto& [name, table] : tables) json[name] = json_of_table(table);
  return one_line(json);
}

std::string open_matrix_json(const MetricChoice& metric, const std::string& approximation,
                             std::span<const std::string> row_names,
                             std::span<const std::string> col_names, const Provenance& provenance) {
  Json json = document(provenance);
  add_metric(json, metric);
  json["approximation"] = or_null(!approximation.empty(), approximation);
  json["rows"] = array_of(row_names, std::identity());
  json["columns"] = array_of(col_names, std::identity());
  const std::string text = text_of(json);
  return text.substr(0, text.rfind("\n}")) + ",\n  \"distances\": ";
}

}  // namespace treeatlas
