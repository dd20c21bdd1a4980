// Mutations by sample: a row for each that was seen (long), or a column for each sample (wide).

#include <algorithm>
#include <map>
#include <set>

#include "commands/build/mutation_calls.hpp"
#include "commands/build/patient_calls.hpp"
#include "commands/build/sample_sheets.hpp"
#include "treeatlas/analysis/build.hpp"
#include "treeatlas/base/matrix.hpp"

namespace treeatlas {
namespace {

bool is_among(const std::string& text, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, plain_form(text)) != words.end();
}

bool is_position(const std::string& heading) {
  return is_among(heading, {"start position", "position", "pos", "start"});
}

bool is_place(const std::string& heading) {
  return is_position(heading) ||
         is_among(heading, {"chromosome", "chrom", "#chrom", "chr", "reference allele", "ref",
                            "tumor seq allele2", "alt"});
}

bool is_total(const std::string& text) {
  return is_among(text, {"total", "totals", "grand total", "sum"});
}

/// A patient's part of the table.
struct PatientRows {
  std::string name;
  std::vector<const Sheet::Row*> rows;
  /// In a wide table, those of the patient's samples.
  std::vector<std::size_t> columns;
  /// By the samples' names.
  std::map<std::string, std::string> roles;
};

class MutationTable {
 public:
  MutationTable(const std::string& path, const MutationColumns& columns, const Context& context)
      : columns_(&columns) {
    const WantedColumn sample = sample_column(columns.sample);
    const WantedColumn patient = patient_column(columns.patient);
    const WantedColumn mutation{
        "--mutation", "", {"mutation", "mutation id", "variant", "variant id"}};
    std::vector<std::string> expected = columns.mutation;
    for (const WantedColumn* each : {&sample, &patient, &mutation})
      std::ranges::copy(each->headings(), std::back_inserter(expected));
    sheet_ = read_sheet(path, expected, context);
    if (sheet_.rows.empty())
      throw InputError({sheet_.file}, "there are no mutations below the header");
    sample_ = sample.find(sheet_);
    // A column of patients that is named may be a sheet's.
    patient_ = columns.sheets.empty() ? patient.find(sheet_)
                                      : find_any_column(sheet_.columns, patient.headings());
    find_keys(mutation);
    drop_totals(context);
    if (sample_) {
      rule_.emplace(sheet_, columns, keys_);
    } else {
      require_wide_layout();
    }
  }
  /// The rule points into the sheet.
  MutationTable(const MutationTable&) = delete;
  MutationTable& operator=(const MutationTable&) = delete;

  std::vector<Evidence> evidence(const Context& context) const {
    SheetFindings findings;
    const std::vector<PatientRows> patients = rows_by_patient(findings, context);
    std::vector<Calls> calls;
    calls.reserve(patients.size());
    for (const PatientRows& patient : patients) calls.push_back(calls_of(patient));
    check_calls(calls, context);
    require_named_normal(calls);
    std::vector<Evidence> all;
    std::vector<std::string> alone;
    std::vector<std::string> unknown;
    for (std::size_t i = 0; i < patients.size(); ++i) {
      Calls& own = calls[i];
      const std::size_t line = patients[i].rows.front()->line;
      settle_normal(own, *columns_, line);
      if (own.samples.empty())
        throw InputError({sheet_.file, line}, "no sample has a call here; delete these rows");
      if (patients.size() > 1 && (own.samples.size() == 1 || own.are_nearly_all_unknown())) {
        (own.samples.size() == 1 ? alone : unknown).push_back(patients[i].name);
        continue;
      }
      all.push_back(evidence_of_calls(std::move(own), sheet_.file, context));
      all.back().name = patients[i].name;
      all.back().facts = findings.facts[patients[i].name];
    }
    if (!unknown.empty())
      context.warn("patients whose calls are nearly all unknown have no tree: " +
                   listed(unknown, 10));
    if (all.empty())
      throw InputError({sheet_.file},
                       "every patient has one sample, and a tree needs two leaves or more");
    if (!alone.empty()) context.warn("patients with one sample have no tree: " + listed(alone, 10));
    return all;
  }

 private:
  /// By the table's own column of patients; without one, all the rows are of one.
  std::vector<PatientRows> own_patients(const Context& context) const {
    const std::vector<std::size_t> columns =
        sample_ ? std::vector<std::size_t>() : sample_columns(context);
    Levels names;
    std::vector<PatientRows> patients;
    for (const Sheet::Row& row : sheet_.rows) {
      const Index patient = patient_ ? names.of(sheet_, row, *patient_) : 0;
      if (patient == patients.size())
        patients.push_back({.name = patient_ ? names.names.back() : "", .columns = columns});
      patients[patient].rows.push_back(&row);
    }
    return patients;
  }

  std::vector<TableSample> samples_of(std::span<const PatientRows> patients) const {
    std::vector<TableSample> samples;
    for (const PatientRows& patient : patients) {
      for (const std::size_t column : patient.columns)
        samples.push_back({sheet_.columns[column], patient.name});
      Levels names;
      for (std::size_t i = 0; sample_ && i < patient.rows.size(); ++i) {
        const std::size_t before = names.names.size();
        if (names.of(sheet_, *patient.rows[i], *sample_) == before)
          samples.push_back({names.names.back(), patient.name, "", patient.rows[i]});
      }
    }
    return samples;
  }

  /// Deals the rows of a long table, or the columns of a wide one, to the `samples`' patients.
  std::vector<PatientRows> dealt_to_patients(const PatientRows& all,
                                             std::span<const TableSample> samples) const {
    std::vector<PatientRows> patients;
    std::map<std::string, std::size_t> places;
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const std::string& name = samples[i].patient;
      if (name.empty()) continue;
      if (places.try_emplace(name, patients.size()).second)
        patients.push_back({name, sample_ ? decltype(all.rows)() : all.rows});
      if (!sample_) patients[places[name]].columns.push_back(all.columns[i]);
    }
    Levels names;
    for (std::size_t i = 0; sample_ && i < all.rows.size(); ++i) {
      const std::string& name = samples[names.of(sheet_, *all.rows[i], *sample_)].patient;
      if (!name.empty()) patients[places[name]].rows.push_back(all.rows[i]);
    }
    return patients;
  }

  std::vector<PatientRows> rows_by_patient(SheetFindings& findings, const Context& context) const {
    std::vector<PatientRows> patients = own_patients(context);
    std::vector<TableSample> samples = samples_of(patients);
    findings = consult_sheets(samples, sheet_, *columns_, context);
    if (!findings.patient_heading.empty()) patients = dealt_to_patients(patients.front(), samples);
    std::map<std::string, std::map<std::string, std::string>> roles;
    for (const TableSample& sample : samples) roles[sample.patient][sample.name] = sample.role;
    for (PatientRows& patient : patients) patient.roles = std::move(roles[patient.name]);
    if (rule_ || !columns_->sheets.empty()) context.notice(at({sheet_.file}, reading(findings)));
    return patients;
  }

  Calls calls_of(const PatientRows& patient) const {
    Calls calls = sample_ ? read_long(patient.rows) : read_wide(patient.rows, patient.columns);
    for (const std::string& sample : calls.samples) calls.roles.push_back(patient.roles.at(sample));
    return calls;
  }

  void require_named_normal(std::span<const Calls> patients) const {
    const std::string wanted = plain_form(columns_->normal);
    const auto has_it = [&](const Calls& calls) {
      return std::ranges::contains(calls.samples, wanted, plain_form) ||
             std::ranges::contains(calls.roles, wanted, plain_form);
    };
    if (wanted.empty() || std::ranges::any_of(patients, has_it)) return;
    throw InputError(
        {sheet_.file},
        fmt::format("no sample here has the name or the role {}; if the normal samples "
                    "have no rows, leave out --normal",
                    excerpt(columns_->normal)));
  }

  /// Refuses calls that can give no true tree, and counts the unknown ones.
  void check_calls(std::span<const Calls> patients, const Context& context) const {
    std::size_t stated = 0;
    std::size_t unknown = 0;
    for (const Calls& calls : patients) {
      stated += calls.stated;
      unknown += calls.count(kUnknownCall);
    }
    if (are_nearly_all(unknown, stated)) {
      throw InputError({sheet_.file},
                       fmt::format("{} of the {} are unknown, so a tree would rest on almost "
                                   "nothing; {}, and write 0 where a mutation is absent",
                                   unknown, counted(stated, "call"),
                                   sample_ ? "name a fuller column with --value or --reads"
                                           : "leave out the emptiest samples"));
    }
    if (unknown > 0) {
      context.notice(
          at({sheet_.file}, fmt::format("unknown calls, {} of {}, are left out pair by pair, which "
                                        "shortens the distances",
                                        unknown, stated)));
    }
    const auto is_full = [](const Calls& calls) { return calls.count(kAbsent) == 0; };
    const auto has_pairs = [](const Calls& calls) { return calls.samples.size() > 1; };
    if (rule_ && rule_->takes_every_row() && std::ranges::all_of(patients, is_full) &&
        std::ranges::any_of(patients, has_pairs))
      refuse_unread_numbers();
  }

  /// A table with a row for every mutation in every sample tells absence by some column.
  void refuse_unread_numbers() const {
    std::vector<std::string> unread;
    for (std::size_t column = 0; column < sheet_.columns.size(); ++column) {
      const auto has_call = [&](const Sheet::Row& row) {
        return !row.cells[column].empty() &&
               (is_digit(row.cells[column].front()) || call_in(sheet_, row, column, 0) == kAbsent);
      };
      if (column != sample_ && column != patient_ && std::ranges::count(keys_, column) == 0 &&
          std::ranges::any_of(sheet_.rows, has_call))
        unread.push_back(sheet_.columns[column]);
    }
    if (unread.empty()) return;
    throw InputError({sheet_.file},
                     "every sample has a row for every mutation, so the rows do not show which has "
                     "it; choose with --reads or --value among " +
                         listed(unread, 20));
  }

  void find_keys(const WantedColumn& mutation) {
    for (const std::string& name : columns_->mutation)
      keys_.push_back(WantedColumn{"--mutation", name}.require(sheet_));
    if (!keys_.empty()) return;
    const std::optional<std::size_t> named = mutation.find(sheet_);
    if (named) keys_.push_back(*named);
    // A name such as G12D or "missense" needs its place, or else its gene.
    if (std::ranges::any_of(sheet_.columns, is_position)) {
      for (std::size_t column = 0; column < sheet_.columns.size(); ++column) {
        if (is_place(sheet_.columns[column])) keys_.push_back(column);
      }
    } else if (named) {
      if (const auto gene = WantedColumn{"", "", {"gene", "hugo symbol"}}.find(sheet_))
        keys_.push_back(*gene);
    } else if (sample_) {
      throw InputError(
          {sheet_.file},
          fmt::format("no column is headed 'mutation' or 'position'; choose with --mutation among "
                      "{}, or if those are mutations, give each a row and each sample a column",
                      listed(sheet_.columns, 20)));
    } else {
      const std::size_t first = patient_ == 0U ? 1 : 0;
      const auto has_call = [&](const Sheet::Row& row) {
        return is_among(row.cells[first], {"0", "1"});
      };
      if (!std::ranges::all_of(sheet_.rows, has_call)) keys_.push_back(first);
    }
  }

  void require_wide_layout() const {
    if (!(columns_->value + columns_->reads).empty() || columns_->least_reads > 0)
      throw InputError(
          {sheet_.file},
          "--value, --reads and --min-reads need a column of samples; name it with --sample");
    const auto counts = std::ranges::find_if(sheet_.columns, counts_reads);
    if (counts == sheet_.columns.end()) return;
    throw InputError({sheet_.file},
                     fmt::format("the column {} counts reads, so the columns are not samples; give "
                                 "a row for each mutation in each sample, and name the column of "
                                 "samples with --sample",
                                 excerpt(*counts)));
  }

  double least_value() const { return columns_->least_value.value_or(0); }

  void drop_totals(const Context& context) {
    const auto sums = [&](const Sheet::Row& row) { return is_total(row.cells.front()); };
    if (sheet_.rows.size() < 2 || !sums(sheet_.rows.back())) return;
    context.notice(at({sheet_.file, sheet_.rows.back().line}, "the row of totals is left out"));
    sheet_.rows.pop_back();
  }

  /// How the table is understood.
  std::string reading(const SheetFindings& findings) const {
    std::vector<std::string> keys;
    keys.reserve(keys_.size());
    for (const std::size_t column : keys_) keys.push_back(sheet_.columns[column]);
    const std::string& patient = patient_ ? sheet_.columns[*patient_] : findings.patient_heading;
    return fmt::format(
        "{}{}{}",
        rule_
            ? fmt::format("a mutation is named by {}; {}; ", listed(keys, 10), rule_->description())
            : "",
        patient.empty() ? "with no --patient, there is one tree"
                        : "there is a tree for each " + patient,
        findings.role_heading.empty() ? "" : "; the roles are under " + findings.role_heading);
  }

  /// Those that do not name the mutation, and whose filled cells are mostly calls.
  std::vector<std::size_t> sample_columns(const Context& context) const {
    std::vector<std::size_t> found;
    std::vector<std::string> names;
    std::set<std::string_view> seen;
    const std::set<std::size_t> keys(keys_.begin(), keys_.end());
    for (std::size_t column = 0; column < sheet_.columns.size(); ++column) {
      const std::string& heading = sheet_.columns[column];
      if (column == patient_ || keys.contains(column) || is_place(heading) || is_total(heading) ||
          is_population_frequency(sheet_, column) ||
          is_among(heading, {"", "end", "end position", "id", "depth", "qual"})) {
        continue;
      }
      std::ptrdiff_t lead = 0;
      for (const Sheet::Row& row : sheet_.rows)
        lead += row.cells[column].empty() ? 0 : (call_in(sheet_, row, column, 0) ? 1 : -1);
      if (lead <= 0) continue;
      if (!seen.insert(heading).second)
        throw InputError({sheet_.file},
                         fmt::format("two columns are headed {}; give each sample its own name",
                                     excerpt(heading)));
      found.push_back(column);
      names.push_back(heading);
    }
    if (found.empty())
      throw InputError({sheet_.file},
                       "no column has a sample's calls; name the column of samples with --sample");
    context.notice(at({sheet_.file},
                      fmt::format("the samples are the columns {}; a number above {} is presence",
                                  listed(names, 20), least_value())));
    return found;
  }

  Calls read_wide(std::span<const Sheet::Row* const> rows,
                  std::span<const std::size_t> samples) const {
    Calls calls{.mutations = rows.size()};
    for (const std::size_t column : samples) {
      // Another patient's sample.
      if (std::ranges::all_of(
              rows, [&](const Sheet::Row* row) { return is_unknown_cell(row->cells[column]); }))
        continue;
      calls.samples.push_back(sheet_.columns[column]);
      calls.lines.push_back(rows.front()->line);
      std::string& own = calls.rows.emplace_back();
      for (const Sheet::Row* const row : rows) own += call_at(sheet_, *row, column, least_value());
      calls.stated += rows.size();
    }
    return calls;
  }

  Calls read_long(std::span<const Sheet::Row* const> rows) const {
    Levels samples;
    std::map<std::u32string, std::size_t> mutations;
    std::vector<std::string> calls;
    double checked_bytes = 0;
    std::size_t stated = 0;
    for (const Sheet::Row* const row : rows) {
      const Index sample = samples.of(sheet_, *row, *sample_);
      calls.resize(samples.names.size());
      std::string key;
      for (const std::size_t column : keys_) key += row->cells[column] + '\t';
      // The row only says that the sample exists.
      if (std::ranges::all_of(
              keys_, [&](std::size_t column) { return is_unknown_cell(row->cells[column]); }))
        continue;
      const std::size_t mutation =
          mutations.try_emplace(letters_of(key), mutations.size()).first->second;
      // Each call is held three times over, and each pair of samples has a distance.
      const auto count = static_cast<double>(calls.size());
      if (const double bytes = count * (3 * static_cast<double>(mutations.size()) + 8 * count);
          bytes > 2 * checked_bytes) {
        require_memory(checked_bytes = bytes, "the table in " + sheet_.file,
                       "name the column of patients with --patient, or give fewer samples");
      }
      std::string& own = calls[sample];
      own.resize(std::max(own.size(), mutation + 1), ' ');
      const char call = rule_ ? rule_->call(*row) : kPresent;
      stated += own[mutation] == ' ' ? 1 : 0;
      if (own[mutation] != ' ' && own[mutation] != call) {
        throw InputError(
            {sheet_.file, row->line},
            fmt::format(
                "{} has another call for {} above; keep one, or name more columns with --mutation",
                excerpt(samples.names[sample]), excerpt(trim(key))));
      }
      own[mutation] = call;
    }
    for (std::string& own : calls) {
      own.resize(mutations.size(), ' ');
      std::ranges::replace(own, ' ', kAbsent);
    }
    return {samples.names, samples.lines, std::move(calls), mutations.size(), stated};
  }

  const MutationColumns* columns_;
  Sheet sheet_;
  std::optional<std::size_t> sample_;
  std::optional<std::size_t> patient_;
  /// Of a long table.
  std::optional<PresenceRule> rule_;
  std::vector<std::size_t> keys_;
};

}  // namespace

std::vector<Evidence> read_mutations(const std::string& path, const MutationColumns& columns,
                                     const Context& context) {
  return MutationTable(path, columns, context).evidence(context);
}

}  // namespace treeatlas
