// Mutations by sample: a row for each that was seen (long), or a column for each sample (wide).

#include <algorithm>
#include <array>
#include <map>

#include "sheet_columns.hpp"
#include "treeatlas/analysis/build.hpp"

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

bool is_place(const std::string& heading) {
  return is_among(heading, {"chromosome", "chrom", "#chrom", "chr", "start position", "position",
                            "pos", "start", "reference allele", "ref", "tumor seq allele2", "alt"});
}

class MutationTable {
 public:
  MutationTable(const std::string& path, const MutationColumns& columns, const Context& context)
      : columns_(&columns) {
    const WantedColumn sample{
        "--sample", columns.sample, {"sample", "sample id", "tumor sample barcode", "region"}};
    const WantedColumn patient{
        "--patient", columns.patient, {"patient", "patient id", "case", "case id"}};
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
    value_ =
        WantedColumn{
            "--value", columns.value, {"present", "vaf", "ccf", "t alt count", "alt count"}}
            .find(sheet_);
    for (const std::string& name : columns.mutation)
      keys_.push_back(WantedColumn{"--mutation", name}.require(sheet_));
    if (keys_.empty() && mutation.find(sheet_)) keys_.push_back(mutation.require(sheet_));
    if (!keys_.empty()) return;
    for (std::size_t column = 0; column < sheet_.columns.size(); ++column) {
      if (is_place(sheet_.columns[column])) keys_.push_back(column);
    }
    if (keys_.empty())
      keys_.push_back(sample_ ? mutation.require(sheet_) : (patient_ == 0U ? 1 : 0));
  }

  std::vector<Evidence> evidence(const Context& context) const {
    Levels patients;
    std::map<Index, std::vector<const Sheet::Row*>> rows_of;
    for (const Sheet::Row& row : sheet_.rows)
      rows_of[patient_ ? patients.of(sheet_, row, *patient_) : 0].push_back(&row);
    const std::vector<std::size_t> samples =
        sample_ ? std::vector<std::size_t>() : sample_columns(context);
    std::vector<Evidence> all;
    for (const auto& [patient, rows] : rows_of) {
      Calls calls = sample_ ? read_long(rows) : read_wide(rows, samples);
      const auto is_normal = [](const std::string& name) {
        return is_among(name, {"normal", "germline", "control", "blood"});
      };
      if (columns_->with_normal && std::ranges::none_of(calls.samples, is_normal)) {
        calls.samples.insert(calls.samples.begin(), "normal");
        calls.lines.insert(calls.lines.begin(), rows.front()->line);
        calls.rows.insert(calls.rows.begin(), std::string(calls.mutations, '0'));
      }
      if (calls.samples.empty())
        throw InputError({sheet_.file, rows.front()->line},
                         "no sample has a call here; delete these rows");
      all.push_back(evidence_of({sheet_.file, calls.samples, calls.lines, calls.rows},
                                Substitution::kHamming, context));
      all.back().unit = "mutation";
      if (patient_) all.back().name = patients.names[patient];
    }
    return all;
  }

 private:
  /// '\0' if the cell is no call.
  char call_in(const std::string& cell) const {
    if (is_among(cell, {"yes", "true", "present", "y", "x", "+"})) return '1';
    if (cell.empty() || is_among(cell, {"no", "false", "absent", "n", "-"})) return '0';
    if (is_missing(cell)) return '?';
    const bool is_percent = cell.ends_with('%');
    const std::optional<double> value =
        parse_decimal(trim(std::string_view(cell).substr(0, cell.size() - (is_percent ? 1 : 0))));
    if (!value || *value < 0) return '\0';
    return *value / (is_percent ? 100 : 1) > columns_->least_value ? '1' : '0';
  }

  char call_at(const Sheet::Row& row, std::size_t column) const {
    if (const char call = call_in(row.cells[column]); call != '\0') return call;
    throw InputError({sheet_.file, row.line},
                     fmt::format("{} under {} is no call; write 1 or 0, a frequency, or NA",
                                 excerpt(row.cells[column]), excerpt(sheet_.columns[column])));
  }

  /// Those that do not name the mutation, and whose filled cells are mostly calls.
  std::vector<std::size_t> sample_columns(const Context& context) const {
    std::vector<std::size_t> found;
    std::vector<std::string> names;
    for (std::size_t column = 0; column < sheet_.columns.size(); ++column) {
      const std::string& heading = sheet_.columns[column];
      if (column == patient_ || std::ranges::count(keys_, column) > 0 || is_place(heading) ||
          is_among(heading, {"", "end", "end position", "id", "depth", "qual"})) {
        continue;
      }
      std::ptrdiff_t lead = 0;
      for (const Sheet::Row& row : sheet_.rows)
        lead += row.cells[column].empty() ? 0 : (call_in(row.cells[column]) == '\0' ? -1 : 1);
      if (lead <= 0) continue;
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
              rows, [&](const Sheet::Row* row) { return is_missing(row->cells[column]); }))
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
    std::map<std::string, std::size_t> mutations;
    std::vector<std::string> calls;
    for (const Sheet::Row* const row : rows) {
      const Index sample = samples.of(sheet_, *row, *sample_);
      calls.resize(samples.names.size());
      std::string key;
      for (const std::size_t column : keys_) key += row->cells[column] + '\t';
      // The row only says that the sample exists.
      if (is_missing(trim(key))) continue;
      const std::size_t mutation = mutations.try_emplace(key, mutations.size()).first->second;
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
