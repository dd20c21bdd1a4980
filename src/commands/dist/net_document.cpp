#include "commands/dist/net_document.hpp"

#include <fmt/core.h>

#include <cmath>

#include "present/json_parts.hpp"
#include "present/tree_table.hpp"

namespace treeatlas::commands {
namespace {

std::vector<std::string> on_net(const EmbeddedNet& net) {
  std::vector<std::string> lines{fmt::format("The net has {} of yours and {} drawn at random.",
                                             counted(net.given, "tree"),
                                             net.trees.size() - net.given)};
  lines.push_back(
      std::isnan(net.paths.most)
          ? "Its paths were not checked, since the true distances are known up to five leaves only."
          : fmt::format("Its paths are from {:.3g} to {:.3g} times the true distances.",
                        net.paths.least, net.paths.most));
  lines.push_back(fmt::format(
      "On {} axes, by Bourgain's embedding, distances are from {:.3g} to {:.3g} times those paths: "
      "{}.",
      net.axes.rows(), net.embedding.least, net.embedding.most,
      std::isnan(net.embedding.distortion())
          ? "some different trees fall in one place"
          : fmt::format("a distortion of {:.3g}", net.embedding.distortion())));
  return lines;
}

Json json_of_stretch(const Stretch& stretch) {
  return {{"least_ratio", json_of_number(stretch.least)},
          {"most_ratio", json_of_number(stretch.most)},
          {"distortion", json_of_number(stretch.distortion())}};
}

}  // namespace

Document net_document(const EmbeddedNet& net, const MetricChoice& metric,
                      const Invocation& invocation) {
  Table more;
  more.add("origin", net.trees.size(),
           [&](std::size_t tree) { return std::string(tree < net.given ? "given" : "random"); });
  for (std::size_t axis = 0; axis < net.axes.rows(); ++axis)
    more.add(fmt::format("axis{}", axis + 1), Table::Numbers(std::from_range, net.axes.row(axis)));
  const Table table = tree_table(net.trees, more);
  return {.main = Document::Part::kTable,
          .main_table = "net",
          .verdict = on_net(net),
          .tables = {{"net", table}},
          .trees = net.trees,
          .json = [table, metric, paths = net.paths, embedding = net.embedding,
                   provenance = invocation.provenance] {
            Json json = measured_document(provenance, metric, {});
            json["paths"] = json_of_stretch(paths);
            json["embedding"] = json_of_stretch(embedding);
            json["net"] = json_of_table(table);
            return text_of(json);
          }};
}

}  // namespace treeatlas::commands
