// The tables, JSON and figures of a cohort's roles.

#include <fmt/core.h>

#include <algorithm>

#include "commands/build/roles.hpp"
#include "present/figure_parts.hpp"
#include "present/json_parts.hpp"
#include "present/tiny_figures.hpp"
#include "present/tree_table.hpp"

namespace treeatlas {
namespace {

Table columns_of_patients(const RoleCohort& cohort) {
  Table table;
  table.add_each("subtrees", cohort.patients, &PatientRoles::subtrees);
  if (cohort.has_normal) table.add_each("shared", cohort.patients, &PatientRoles::shared);
  const auto add = [&](std::string_view what, const auto& value) {
    for (std::size_t role = 0; role < cohort.roles.size(); ++role) {
      table.add_each(
          fmt::format("{}_{}", what, cohort.roles[role]), cohort.patients,
          [&](const PatientRoles& each) { return std::invoke(value, each.roles[role]); });
    }
  };
  add("private", &RoleSamples::own);
  add("samples", &RoleSamples::count);
  add("within", &RoleSamples::within);
  add("clade",
      [](const RoleSamples& role) { return role.are_clade ? *role.are_clade * 1.0 : kNA; });
  return table;
}

Json json_of_contrast(const SignedRanks& found) {
  return {{"patients", found.pairs},
          {"first_greater", found.above},
          {"second_greater", found.below},
          {"p_value", json_of_number(found.p_value)}};
}

/// A bar for each patient, of the edges to the normal and to each role, one upon another.
Figure edges_figure(const RoleCohort& cohort) {
  // The names of more would run into one another.
  constexpr std::size_t kMostNamed = 12;
  const std::size_t count = cohort.patients.size();
  Figure figure{"edges", "Each patient's shared and private mutations",
                "A bar is the mean over the ways to take one sample of each role. The patients are "
                "in the order of the table.",
                "Patient", "Mutations"};
  std::vector<double> tops(count);
  const auto add_layer = [&](std::string name, int colour, const auto& height) {
    Series layer{std::move(name), Kind::kArea, colour, 0.9};
    for (std::size_t i = 0; i < count; ++i) {
      const double middle = static_cast<double>(i + 1);
      const double bottom = std::exchange(tops[i], tops[i] + height(cohort.patients[i]));
      layer.x.insert(layer.x.end(), {middle - 0.4, middle - 0.4, middle + 0.4, middle + 0.4, kNA});
      layer.y.insert(layer.y.end(), {bottom, tops[i], tops[i], bottom, kNA});
    }
    figure.series.push_back(std::move(layer));
  };
  if (cohort.has_normal)
    add_layer("shared", Series::kGrey, [](const PatientRoles& patient) { return patient.shared; });
  for (std::size_t role = 0; role < cohort.roles.size(); ++role) {
    add_layer("private to " + cohort.roles[role], static_cast<int>(role + 1),
              [&](const PatientRoles& patient) { return patient.roles[role].own; });
  }
  for (std::size_t i = 0; i < count && count <= kMostNamed; ++i)
    figure.notes.push_back({static_cast<double>(i + 1), tops[i], cohort.means.info(i).name, true});
  return figure;
}

}  // namespace

std::vector<NamedTable> tables(const RoleCohort& cohort) {
  Table samples;
  samples.add("samples", cohort.samples);
  return {{"patients", tree_table(cohort.means, columns_of_patients(cohort))},
          {"clouds", tree_table(cohort.clouds, samples)}};
}

std::string to_json(const RoleCohort& cohort, const Provenance& provenance) {
  Json json = document(provenance);
  json["verdict"] = verdict(cohort);
  json["roles"] = cohort.roles;
  json["names"] = cohort.means.names();
  json["newick"] = json_of_newicks(cohort.means);
  json["left_out"] = array_of(cohort.left_out, [](const auto& each) {
    return Json{{"patient", each.first}, {"lacks", each.second}};
  });
  if (cohort.has_counts())
    json["private"] = json_of_contrast(contrast_of_roles(cohort, &RoleSamples::own));
  if (cohort.roles.size() == 2)
    json["within"] = json_of_contrast(contrast_of_roles(cohort, &RoleSamples::within));
  for (const auto& [name, table] : tables(cohort)) json[name] = json_of_table(table);
  return text_of(json);
}

std::vector<Figure> figures(const RoleCohort& cohort) {
  // More patients would not have a symbol and a colour each.
  constexpr std::size_t kMostColoured = 3 * kPalette.size();
  const std::size_t count = cohort.patients.size();
  const ColouredTrees means{cohort.means, {"bhv"}, {"patients"}, std::vector<Index>(count)};
  ColouredTrees clouds{cohort.clouds, {"bhv"}, cohort.means.names()};
  for (Index patient = 0; patient < count; ++patient) {
    clouds.groups.insert(clouds.groups.end(), cohort.patients[patient].subtrees, patient);
    if (cohort.clouds.size() > count) clouds.centres.push_back(cohort.means[patient]);
  }
  const ColouredTrees& drawn = count <= kMostColoured ? clouds : means;
  std::vector<Figure> all{edges_figure(cohort)};
  for (std::optional<Figure> figure : {shape_figure(drawn), tetrahedron_figure(drawn)}) {
    if (figure) all.push_back(*std::move(figure));
  }
  if (!cohort.has_counts()) return all;
  Figure& triangle = all.back();
  triangle.title = "The shares of shared and private mutations";
  for (Figure::Note& corner : triangle.notes)
    corner.text = corner.above ? "shared" : "private to " + corner.text;
  for (Figure& histogram : private_mutation_figures(means)) {
    histogram.y_title = "Patients";
    all.push_back(std::move(histogram));
  }
  return all;
}

}  // namespace treeatlas
