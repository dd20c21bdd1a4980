#include "commands/build/sample_sheets.hpp"

#include <algorithm>
#include <set>

#include "commands/build/mutation_calls.hpp"
#include "load/tree_keys.hpp"

namespace treeatlas {
namespace {

/// Those of MesKit, cBioPortal and the GDC among others, the surest first.
std::vector<std::string> role_headings() {
  return {"role",      "sample type", "timepoint", "time point",  "tumor id",
          "tumour id", "lesion",      "tissue",    "tissue type", "site"};
}

/// A sheet, with its row for each of the table's samples, or null.
struct JoinedSheet {
  const Sheet* sheet = nullptr;
  /// It has no column of samples if it has a row for each patient.
  std::optional<std::size_t> sample;
  std::optional<std::size_t> patient;
  std::vector<const Sheet::Row*> rows;

  std::string cell(std::size_t of_sample, std::size_t column) const {
    const Sheet::Row* const row = rows[of_sample];
    return row == nullptr || row->is_missing(column) ? "" : row->cells[column];
  }
};

/// The column that names the most samples. One with an unusual heading must name half of them.
std::optional<std::size_t> column_of_samples(const JoinedSheet& joined,
                                             std::span<const TableSample> samples) {
  const Sheet& sheet = *joined.sheet;
  std::set<std::string> names;
  for (const TableSample& sample : samples) names.insert(identifier_form(sample.name));
  const std::optional<std::size_t> usual = sample_column("").find(sheet);
  std::optional<std::size_t> best;
  std::size_t most = 0;
  for (std::size_t column = 0; column < sheet.columns.size(); ++column) {
    std::set<std::string> named;
    for (const Sheet::Row& row : sheet.rows) {
      if (std::string name = identifier_form(row.cells[column]); names.contains(name))
        named.insert(std::move(name));
    }
    const bool is_fit =
        column == usual || (column != joined.patient && 2 * named.size() >= names.size());
    if (!is_fit || named.size() + (column == usual && most > 0 ? 1 : 0) <= most) continue;
    best = column;
    most = named.size();
  }
  if (!best && (usual || !joined.patient)) {
    throw InputError({sheet.file},
                     fmt::format("no column names the samples, such as {}; add one that spells "
                                 "them as the table of mutations does",
                                 excerpt(samples.front().name)));
  }
  return best;
}

/// Rows that speak of one sample or patient must say the same.
const Sheet::Row* agreed_row(std::span<const Sheet::Row* const> rows, const Sheet& sheet,
                             const std::string& name) {
  for (const Sheet::Row* const row : rows) {
    if (std::ranges::equal(row->cells, rows.front()->cells, {}, plain_form, plain_form)) continue;
    throw InputError({sheet.file, row->line},
                     fmt::format("{} has another row on line {}; keep one, or if patients share a "
                                 "sample's name, give both tables a column of patients",
                                 excerpt(name), rows.front()->line));
  }
  return rows.empty() ? nullptr : rows.front();
}

void join_rows(JoinedSheet& joined, std::span<const TableSample> samples) {
  const Sheet& sheet = *joined.sheet;
  std::map<std::string, std::vector<const Sheet::Row*>> rows_of;
  for (const Sheet::Row& row : sheet.rows)
    rows_of[identifier_form(row.cells[joined.sample.value_or(joined.patient.value_or(0))])]
        .push_back(&row);
  std::map<std::string, std::size_t> uses;
  for (const TableSample& sample : samples) ++uses[identifier_form(sample.name)];
  for (const TableSample& sample : samples) {
    const std::string& name = joined.sample ? sample.name : sample.patient;
    std::vector<const Sheet::Row*> rows;
    if (!name.empty()) rows = rows_of[identifier_form(name)];
    // Every patient may have a sample R1.
    if (joined.patient && !sample.patient.empty() &&
        (rows.size() > 1 || uses[identifier_form(sample.name)] > 1)) {
      std::erase_if(rows, [&](const Sheet::Row* row) {
        return identifier_form(row->cells[*joined.patient]) != identifier_form(sample.patient);
      });
    }
    joined.rows.push_back(agreed_row(rows, sheet, name));
  }
  if (std::ranges::all_of(joined.rows, std::logical_not())) {
    throw InputError({sheet.file},
                     "no row names a sample or a patient of the table of mutations; spell them "
                     "alike in both");
  }
}

/// Patients are spelled as they first were.
void take_patients(const JoinedSheet& joined, std::span<TableSample> samples, Levels& patients) {
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (!samples[i].patient.empty() || joined.cell(i, *joined.patient).empty()) continue;
    samples[i].patient =
        patients.names[patients.of(*joined.sheet, *joined.rows[i], *joined.patient)];
  }
}

struct RoleColumn {
  const JoinedSheet* joined = nullptr;
  std::size_t column = 0;
};

/// How many of the roles that are asked for are in the column.
std::size_t roles_held(RoleColumn roles, std::span<const std::string> wanted) {
  const auto is_held = [&](const std::string& item) {
    const RoleChoice choice(item);
    return std::ranges::any_of(all_indices(roles.joined->rows.size()), [&](Index sample) {
      return choice.takes(roles.joined->cell(sample, roles.column));
    });
  };
  return static_cast<std::size_t>(std::ranges::count_if(wanted, is_held));
}

/// The column that is named; or else the one with the most of the roles that are asked for, and of
/// equals the one with the surest heading. The last of the `sheets` is the table of mutations,
/// whose columns count only under such a heading and only if roles are asked for.
RoleColumn find_roles(std::span<const JoinedSheet> sheets, const MutationColumns& columns) {
  const WantedColumn wanted{"--role-column", columns.role, role_headings()};
  std::vector<RoleColumn> found;
  for (const std::string& heading : wanted.headings()) {
    for (const JoinedSheet& joined : sheets) {
      const auto column = find_column(joined.sheet->columns, heading);
      const bool is_unasked = &joined == &sheets.back() && columns.roles.empty();
      if (column && (!is_unasked || !columns.role.empty())) found.push_back({&joined, *column});
    }
  }
  if (!columns.role.empty())
    return found.empty() ? RoleColumn{sheets.data(), wanted.require(*sheets[0].sheet)} : found[0];
  const std::size_t usual = found.size();
  for (const JoinedSheet& joined : sheets.first(sheets.size() - 1)) {
    for (std::size_t column = 0; joined.sample && column < joined.sheet->columns.size(); ++column)
      found.push_back({&joined, column});
  }
  const auto held = [&](RoleColumn each) { return roles_held(each, columns.roles); };
  const auto best = std::ranges::max_element(found, {}, held);
  return best != found.end() && (usual > 0 || held(*best) > 0) ? *best : RoleColumn();
}

/// A role that is typed in several ways takes the commonest.
void take_roles(RoleColumn roles, std::span<TableSample> samples) {
  const JoinedSheet& joined = *roles.joined;
  Levels levels;
  std::map<Index, std::vector<std::size_t>> samples_of_role;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (!joined.cell(i, roles.column).empty())
      samples_of_role[levels.of(*joined.sheet, *joined.rows[i], roles.column)].push_back(i);
  }
  for (const auto& [role, members] : samples_of_role) {
    std::map<std::string, std::size_t> uses;
    for (const std::size_t i : members) ++uses[joined.cell(i, roles.column)];
    const auto commonest =
        std::ranges::max_element(uses, {}, [](const auto& each) { return each.second; });
    for (const std::size_t i : members) samples[i].role = commonest->first;
  }
}

/// A sample with no mutation has no row in a long table, and nor has one that was never sequenced.
void warn_of_absent_samples(const JoinedSheet& joined, RoleColumn roles, const Context& context) {
  std::set<std::vector<std::string>> used;
  for (const Sheet::Row* const row : joined.rows) {
    if (row != nullptr) used.insert(row->cells);
  }
  std::vector<std::string> absent;
  for (const Sheet::Row& row : joined.sheet->rows) {
    const std::string& name = row.cells[joined.sample.value_or(0)];
    const bool is_normal = is_named_normal(name) ||
                           (roles.joined == &joined && may_be_normal_role(row.cells[roles.column]));
    if (!name.empty() && !is_normal && !row.cells[0].starts_with('#') && !used.contains(row.cells))
      absent.push_back(name);
  }
  if (absent.empty()) return;
  context.warn(at({joined.sheet->file},
                  fmt::format("left out {} that the table of mutations does not have: {}",
                              counted(absent.size(), "sample"), listed(absent, 10))));
}

void warn_of_unplaced_samples(std::span<const TableSample> samples, const Sheet& table,
                              const SheetFindings& findings, const Context& context) {
  std::vector<std::string> without_patient;
  std::vector<std::string> without_role;
  for (const TableSample& sample : samples) {
    if (sample.patient.empty() && !findings.patient_heading.empty()) {
      without_patient.push_back(sample.name);
    } else if (sample.role.empty() && !findings.role_heading.empty() &&
               !is_named_normal(sample.name)) {
      without_role.push_back(sample.name);
    }
  }
  if (without_patient.size() == samples.size())
    throw InputError({table.file}, "no sample has a patient in the sheet; fill that column in");
  if (!without_patient.empty()) {
    context.warn(at({table.file}, fmt::format("left out {} with no patient in the sheet: {}",
                                              counted(without_patient.size(), "sample"),
                                              listed(without_patient, 10))));
  }
  if (!without_role.empty())
    context.warn(at({table.file}, "these samples have no role: " + listed(without_role, 10)));
}

/// Each patient's value in the column, or nothing if it differs within a patient or is empty.
std::map<std::string, std::string> values_by_patient(const JoinedSheet& joined, std::size_t column,
                                                     std::span<const TableSample> samples) {
  std::map<std::string, std::string> values;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const std::string cell = joined.cell(i, column);
    if (cell.empty() || samples[i].patient.empty()) continue;
    if (plain_form(values.try_emplace(samples[i].patient, cell).first->second) != plain_form(cell))
      return {};
  }
  return values;
}

void add_facts(SheetFindings& findings, const JoinedSheet& joined,
               std::span<const TableSample> samples) {
  for (std::size_t column = 0; column < joined.sheet->columns.size(); ++column) {
    const std::string& heading = joined.sheet->columns[column];
    if (column == joined.sample || column == joined.patient || heading.empty()) continue;
    std::map<std::string, std::string> values = values_by_patient(joined, column, samples);
    if (values.empty()) continue;
    for (auto& [patient, facts] : findings.facts) facts.emplace_back(heading, values[patient]);
  }
}

/// The sheets of samples come first, since they may give the patients by which the others join.
std::vector<JoinedSheet> join_sheets(std::span<const Sheet> sheets, std::span<TableSample> samples,
                                     const MutationColumns& columns, SheetFindings& findings) {
  std::vector<JoinedSheet> all;
  for (const Sheet& sheet : sheets) {
    JoinedSheet& joined = all.emplace_back(&sheet);
    joined.patient = find_column(sheet.columns, columns.patient);
    if (columns.patient.empty() || !joined.patient) joined.patient = patient_column("").find(sheet);
    joined.sample = column_of_samples(joined, samples);
  }
  std::ranges::stable_partition(all,
                                [](const JoinedSheet& each) { return each.sample.has_value(); });
  const bool has_patients = !samples.front().patient.empty();
  Levels patients;
  for (JoinedSheet& joined : all) {
    join_rows(joined, samples);
    if (has_patients || !joined.sample || !joined.patient) continue;
    take_patients(joined, samples, patients);
    findings.patient_heading = joined.sheet->columns[*joined.patient];
  }
  return all;
}

}  // namespace

WantedColumn sample_column(const std::string& given) {
  return {"--sample", given, {"sample", "sample id", "tumor sample barcode", "region"}};
}

WantedColumn patient_column(const std::string& given) {
  return {"--patient",
          given,
          {"patient", "patient id", "case", "case id", "subject", "subject id", "donor", "donor id",
           "individual"}};
}

RoleChoice::RoleChoice(std::string_view item)
    : name(trim(item.substr(0, item.find('=')))), whole(trim(item.substr(item.find('=') + 1))) {
  for (const std::string_view part : split(whole, "+")) parts.emplace_back(trim(part));
  // The plus sign of ER+ joins nothing.
  if (std::ranges::contains(parts, "")) parts = {whole};
}

bool RoleChoice::takes(std::string_view role) const {
  const std::string form = identifier_form(role);
  return !form.empty() &&
         (form == identifier_form(whole) || std::ranges::contains(parts, form, identifier_form));
}

SheetFindings consult_sheets(std::span<TableSample> samples, const Sheet& table,
                             const MutationColumns& columns, const Context& context) {
  std::vector<std::string> expected{columns.patient, columns.role};
  std::erase(expected, "");
  for (const WantedColumn& each : {sample_column(""), patient_column("")})
    expected.append_range(each.usual);
  std::vector<Sheet> sheets;
  for (const std::string& path : columns.sheets)
    sheets.push_back(read_sheet(path, expected, context));
  SheetFindings findings;
  std::vector<JoinedSheet> all = join_sheets(sheets, samples, columns, findings);
  if (!columns.patient.empty() && !find_column(table.columns, columns.patient) &&
      plain_form(findings.patient_heading) != plain_form(columns.patient))
    patient_column(columns.patient).require(all.empty() ? table : *all.front().sheet);

  JoinedSheet& own = all.emplace_back(&table);
  for (const TableSample& sample : samples) own.rows.push_back(sample.row);
  const RoleColumn roles = find_roles(all, columns);
  if (roles.joined != nullptr) {
    take_roles(roles, samples);
    findings.role_heading = roles.joined->sheet->columns[roles.column];
  }
  warn_of_unplaced_samples(samples, table, findings, context);
  for (const TableSample& sample : samples) findings.facts.try_emplace(sample.patient);
  for (const JoinedSheet& joined : std::span(all).first(sheets.size())) {
    if (joined.sample) warn_of_absent_samples(joined, roles, context);
    add_facts(findings, joined, samples);
  }
  return findings;
}

}  // namespace treeatlas
