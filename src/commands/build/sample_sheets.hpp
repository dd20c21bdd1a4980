#pragma once

// What sample sheets say of the samples in a table of mutations: whose they are, and their roles,
// such as primary or metastasis.

#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "io/sheet.hpp"
#include "load/sheet_columns.hpp"
#include "treeatlas/analysis/build.hpp"

namespace treeatlas {

WantedColumn sample_column(const std::string& given);
WantedColumn patient_column(const std::string& given);

struct TableSample {
  std::string name;
  /// Empty if it is not known.
  std::string patient;
  std::string role;
  /// Its first row in a long table.
  const Sheet::Row* row = nullptr;
};

struct SheetFindings {
  /// The headings that gave the patients and the roles, or nothing.
  std::string patient_heading;
  std::string role_heading;
  /// For each patient, the headings and values of the columns that never differ within a patient.
  std::map<std::string, std::vector<std::pair<std::string, std::string>>> facts;
};

/// Fills in the patients and roles of the `samples` of this `table`, from the `columns.sheets`. A
/// patient that the table gives stands. Warns of samples that are on one side only.
SheetFindings consult_sheets(std::span<TableSample> samples, const Sheet& table,
                             const MutationColumns& columns, const Context& context);

/// One item of --roles: "P", "BM+LN" or "metastasis=BM+LN".
struct RoleChoice {
  explicit RoleChoice(std::string_view item);

  /// Whether it takes a sample that has this role in the sheet.
  bool takes(std::string_view role) const;

  std::string name;
  /// All that follows any "=", and the parts of that between plus signs.
  std::string whole;
  std::vector<std::string> parts;
};

}  // namespace treeatlas
