// Mutations by sample: a row for each that was seen (long), or a column for each sample (wide).

#include <algorithm>
#include <map>
#include <set>

#include "sheet_columns.hpp"
#include "treeatlas/analysis/build.hpp"
#include "treeatlas/base/memory.hpp"

namespace treeatlas {
namespace {

/// One patient's calls: '1' for present, '0' for absent and '?' for unknown.
struct Calls {
  std::vector<std::string> samples;
  std::vector<std::size_t> lines;
  std::vector<std::string> rows;
  std::size_t mutations = 0;
};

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

bool is_unknown(const std::string& cell) { return cell == "." || is_missing(cell); }

bool is_total(const std::string& text) {
  return is_among(text, {"total", "totals", "grand total", "sum"});
}

bool is_normal(const std::string& sample) {
  const std::string plain = plain_form(sample);
  return is_among(sample, {"control", "blood"}) ||
         std::ranges::any_of(split(plain, " -."), [](std::string_view word) {
           return word == "normal" || word == "germline";
         });
}

class MutationTable {
 public:
  MutationTable(const std::string& path, const MutationColumns& columns, const Context& context)
      : columns_(&columns) {
    const WantedColumn sample{
        "--sample", columns.sample, {"sample", "sample id", "tumor sample barcode", "region"}};
    const WantedColumn patient{"--patient",
                               columns.patient,
                               {"patient", "patient id", "case", "case id", "subject", "subject id",
                                "donor", "donor id", "individual"}};
    const WantedColumn mutation{
        "--mutation", "", {"mutation", "mutation id", "variant", "variant id"}};
    std::vector<std::string> expected = columns.mutation;
    for (const WantedColumn* each : {&sample, &patient, &mutation})
      std::ranges::copy(each->headings(), std::back_inserter(expected));
    sheet_ = read_sheet(path, expected, context);
    if (sheet_.rows.empty())
      throw InputError({sheet_.file}, "there are no mutations below the header");
    sample_ = sample.find(sheet_);
    patient_ = patient.find(sheet_);
    find_keys(mutation);
    find_value();
    drop_totals(context);
    if (sample_) context.notice(at({sheet_.file}, reading()));
  }

  std::vector<Evidence> evidence(const Context& context) const {
    Levels patients;
    std::map<Index, std::vector<const Sheet::Row*>> rows_of;
    for (const Sheet::Row& row : sheet_.rows)
      rows_of[patient_ ? patients.of(sheet_, row, *patient_) : 0].push_back(&row);
    const std::vector<std::size_t> samples =
        sample_ ? std::vector<std::size_t>() : sample_columns(context);
    std::vector<Evidence> all;
    std::vector<std::string> alone;
    for (const auto& [patient, rows] : rows_of) {
      Calls calls = sample_ ? read_long(rows) : read_wide(rows, samples);
      if (columns_->with_normal && std::ranges::none_of(calls.samples, is_normal)) {
        calls.samples.insert(calls.samples.begin(), "normal");
        calls.lines.insert(calls.lines.begin(), rows.front()->line);
        calls.rows.insert(calls.rows.begin(), std::string(calls.mutations, '0'));
      }
      if (calls.samples.empty())
        throw InputError({sheet_.file, rows.front()->line},
                         "no sample has a call here; delete these rows");
      if (calls.samples.size() == 1 && rows_of.size() > 1) {
        alone.push_back(patients.names[patient]);
        continue;
      }
      all.push_back(evidence_of({sheet_.file, calls.samples, calls.lines, calls.rows},
                                Substitution::kHamming, context));
      all.back().unit = "mutation";
      if (patient_) all.back().name = patients.names[patient];
    }
    if (all.empty())
      throw InputError({sheet_.file},
                       "every patient has one sample, and a tree needs two leaves or more");
    if (!alone.empty()) context.warn("patients with one sample have no tree: " + listed(alone, 10));
    return all;
  }

 private:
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

  void find_value() {
    value_ = WantedColumn{"--value",
                          columns_->value,
                          {"present", "vaf", "af", "tumor f", "ccf", "t alt count", "alt count"}}
                 .find(sheet_);
    const auto lacks_value = [&](const Sheet::Row& row) { return is_unknown(row.cells[*value_]); };
    // MAF has its columns whether or not they are filled.
    if (value_ && columns_->value.empty() && std::ranges::all_of(sheet_.rows, lacks_value))
      value_.reset();
    if (!sample_ && !columns_->value.empty())
      throw InputError({sheet_.file}, "--value needs a column of samples; name it with --sample");
    if (sample_ && !value_ && columns_->least_value > 0)
      throw InputError({sheet_.file}, "--min-value needs a column of values; name it with --value");
  }

  void drop_totals(const Context& context) {
    const auto sums = [&](const Sheet::Row& row) { return is_total(row.cells.front()); };
    if (sheet_.rows.size() < 2 || !sums(sheet_.rows.back())) return;
    context.notice(at({sheet_.file, sheet_.rows.back().line}, "the row of totals is left out"));
    sheet_.rows.pop_back();
  }

  /// How a long table is understood.
  std::string reading() const {
    std::vector<std::string> keys;
    keys.reserve(keys_.size());
    for (const std::size_t column : keys_) keys.push_back(sheet_.columns[column]);
    return fmt::format("a mutation is named by {}; {}; {}", listed(keys, 10),
                       value_ ? fmt::format("it is present if {} is above {}",
                                            sheet_.columns[*value_], columns_->least_value)
                              : "with no --value, every row counts as present",
                       patient_ ? "there is a tree for each " + sheet_.columns[*patient_]
                                : "with no --patient, there is one tree");
  }

  /// '\0' if the cell is no call.
  char call_in(const Sheet::Row& row, std::size_t column) const {
    const std::string& cell = row.cells[column];
    if (is_among(cell, {"yes", "true", "present", "y", "x", "+"})) return '1';
    if (cell.empty() || is_among(cell, {"no", "false", "absent", "n", "-"})) return '0';
    if (is_unknown(cell)) return '?';
    const bool is_percent = cell.ends_with('%');
    const std::optional<double> value = sheet_.number(
        row, trim(std::string_view(cell).substr(0, cell.size() - (is_percent ? 1 : 0))));
    if (!value || *value < 0) return '\0';
    return *value / (is_percent ? 100 : 1) > columns_->least_value ? '1' : '0';
  }

  char call_at(const Sheet::Row& row, std::size_t column) const {
    if (const char call = call_in(row, column); call != '\0') return call;
    throw InputError({sheet_.file, row.line},
                     fmt::format("{} under {} is no call; write 1 or 0, a frequency, or NA",
                                 excerpt(row.cells[column]), excerpt(sheet_.columns[column])));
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
          is_among(heading, {"", "end", "end position", "id", "depth", "qual"})) {
        continue;
      }
      std::ptrdiff_t lead = 0;
      for (const Sheet::Row& row : sheet_.rows)
        lead += row.cells[column].empty() ? 0 : (call_in(row, column) == '\0' ? -1 : 1);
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
    context.notice(at({sheet_.file}, "the samples are the columns " + listed(names, 20)));
    return found;
  }

  Calls read_wide(std::span<const Sheet::Row* const> rows,
                  std::span<const std::size_t> samples) const {
    Calls calls{.mutations = rows.size()};
    for (const std::size_t column : samples) {
      // Another patient's sample.
      if (std::ranges::all_of(
              rows, [&](const Sheet::Row* row) { return is_unknown(row->cells[column]); }))
        continue;
      calls.samples.push_back(sheet_.columns[column]);
      calls.lines.push_back(rows.front()->line);
      std::string& own = calls.rows.emplace_back();
      for (const Sheet::Row* const row : rows) own += call_at(*row, column);
    }
    return calls;
  }

  Calls read_long(std::span<const Sheet::Row* const> rows) const {
    Levels samples;
    std::map<std::u32string, std::size_t> mutations;
    std::vector<std::string> calls;
    double checked_bytes = 0;
    for (const Sheet::Row* const row : rows) {
      const Index sample = samples.of(sheet_, *row, *sample_);
      calls.resize(samples.names.size());
      std::string key;
      for (const std::size_t column : keys_) key += row->cells[column] + '\t';
      // The row only says that the sample exists.
      if (std::ranges::all_of(keys_,
                              [&](std::size_t column) { return is_unknown(row->cells[column]); }))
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
      const char call =
          !value_ ? '1' : (row->cells[*value_].empty() ? '?' : call_at(*row, *value_));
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
      std::ranges::replace(own, ' ', '0');
    }
    return {samples.names, samples.lines, std::move(calls), mutations.size()};
  }

  const MutationColumns* columns_;
  Sheet sheet_;
  std::optional<std::size_t> sample_;
  std::optional<std::size_t> patient_;
  std::optional<std::size_t> value_;
  std::vector<std::size_t> keys_;
};

}  // namespace

std::vector<Evidence> read_mutations(const std::string& path, const MutationColumns& columns,
                                     const Context& context) {
  return MutationTable(path, columns, context).evidence(context);
}

}  // namespace treeatlas
