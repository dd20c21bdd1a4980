#include "commands/build/mutation_calls.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>

#include "base/quoting.hpp"
#include "load/sheet_columns.hpp"

namespace treeatlas {
namespace {

using Headings = std::span<const std::string_view>;

/// Errors of sequencing put one or two reads with the variant at many sites.
constexpr std::size_t kUsualLeastReads = 3;

// The headings of MAF, CONIPHER, PyClone, MesKit, ICGC and others, in `heading_words` form.
constexpr auto kVariantReadHeadings = std::to_array<std::string_view>({"t alt count",
                                                                       "alt count",
                                                                       "alt counts",
                                                                       "var count",
                                                                       "var counts",
                                                                       "alt allele depth",
                                                                       "alt reads",
                                                                       "var reads",
                                                                       "variant reads",
                                                                       "variant count",
                                                                       "mut count",
                                                                       "mut reads",
                                                                       "mutant reads",
                                                                       "alt depth",
                                                                       "alt ad",
                                                                       "ad alt",
                                                                       "t alt",
                                                                       "tumor alt count",
                                                                       "tumour alt count",
                                                                       "tumor var count",
                                                                       "tumor reads2",
                                                                       "mutant allele read count"});
constexpr auto kReferenceReadHeadings = std::to_array<std::string_view>(
    {"t ref count", "ref count", "ref counts", "ref allele depth", "ref reads", "ref depth",
     "ref ad", "ad ref", "t ref", "tumor ref count", "tumour ref count", "tumor reads1"});
constexpr auto kDepthHeadings = std::to_array<std::string_view>(
    {"t depth", "depth", "dp", "total depth", "read depth", "total reads", "total count",
     "total counts", "total read count", "coverage", "tumor depth", "tumour depth"});
constexpr auto kFrequencyHeadings = std::to_array<std::string_view>(
    {"vaf", "t vaf", "tumor vaf", "tumour vaf", "tumor f", "i tumor f", "tumor af", "tumour af",
     "t af", "variant allele frequency", "variant allele fraction"});
constexpr auto kCellFractionHeadings = std::to_array<std::string_view>(
    {"ccf", "ccf phylo", "ccf obs", "cancer cell fraction", "cellular prevalence"});
constexpr auto kReadyCallHeadings = std::to_array<std::string_view>({"present"});
constexpr auto kBareFrequencyHeadings = std::to_array<std::string_view>({"af"});
/// Only tables that have been through an annotation program have these.
constexpr auto kAnnotatedHeadings = std::to_array<std::string_view>(
    {"tumor sample barcode", "hugo symbol", "existing variation", "func refgene"});

/// In small letters, with a space for each of the marks that programs put between words.
std::string heading_words(const std::string& heading) {
  std::string words = plain_form(heading);
  std::ranges::replace_if(words, [](char c) { return c == '.' || c == '-'; }, ' ');
  return words;
}

bool is_headed(const std::string& heading, Headings headings) {
  return std::ranges::find(headings, heading_words(heading)) != headings.end();
}

/// The column with the first of these headings that is there. MAF has its columns whether or not
/// they are filled, so one with no value does not count.
std::optional<std::size_t> filled_column(const Sheet& sheet, Headings headings) {
  std::vector<std::string> own(sheet.columns.size());
  std::ranges::transform(sheet.columns, own.begin(), heading_words);
  for (const std::string_view heading : headings) {
    const auto column = static_cast<std::size_t>(std::ranges::find(own, heading) - own.begin());
    const auto is_filled = [&](const Sheet::Row& row) {
      return !is_unknown_cell(row.cells[column]) && row.cells[column] != "-1";
    };
    if (column < own.size() && std::ranges::any_of(sheet.rows, is_filled)) return column;
  }
  return std::nullopt;
}

bool names_a_population(const std::string& heading) {
  constexpr auto kSources =
      std::to_array<std::string_view>({"gnomad", "exac", "1000g", "esp6500", "topmed", "popmax"});
  constexpr auto kWhole =
      std::to_array<std::string_view>({"afr af", "amr af", "asn af", "eas af", "eur af", "sas af",
                                       "aa af", "ea af", "max af", "pop af", "popaf", "gmaf"});
  const std::string words = heading_words(heading);
  return is_headed(heading, kWhole) || std::ranges::any_of(kSources, [&](std::string_view source) {
           return words.find(source) != std::string::npos;
         });
}

/// A population's frequency is the same in every sample, and is missing for most somatic mutations.
bool behaves_as_population_frequency(const Sheet& sheet, std::size_t column,
                                     std::span<const std::size_t> keys) {
  constexpr std::size_t kTellingRepeats = 3;
  std::unordered_map<std::string, std::string_view> value_of;
  bool has_gaps = false;
  for (const Sheet::Row& row : sheet.rows) {
    std::string key;
    for (const std::size_t each : keys) key += row.cells[each] + '\t';
    const std::string& cell = row.cells[column];
    if (value_of.try_emplace(std::move(key), cell).first->second != cell) return false;
    has_gaps = has_gaps || is_unknown_cell(cell);
  }
  return has_gaps || sheet.rows.size() >= value_of.size() + kTellingRepeats;
}

/// A percentage becomes a share.
std::optional<double> share_in(const Sheet& sheet, const Sheet::Row& row, std::string_view cell) {
  const bool is_percent = cell.ends_with('%');
  const std::optional<double> value =
      sheet.number(row, trim(cell.substr(0, cell.size() - (is_percent ? 1 : 0))));
  return value && is_percent ? *value / 100 : value;
}

}  // namespace

bool is_unknown_cell(const std::string& cell) { return cell == "." || is_missing(cell); }

std::optional<char> call_in(const Sheet& sheet, const Sheet::Row& row, std::size_t column,
                            double least) {
  constexpr auto kYes = std::to_array<std::string_view>({"yes", "true", "present", "y", "x", "+"});
  constexpr auto kNo = std::to_array<std::string_view>({"", "no", "false", "absent", "n", "-"});
  const std::string& cell = row.cells[column];
  const std::string plain = plain_form(cell);
  if (std::ranges::count(kYes, plain) > 0) return kPresent;
  if (std::ranges::count(kNo, plain) > 0) return kAbsent;
  if (is_unknown_cell(cell)) return kUnknownCall;
  const std::optional<double> value = share_in(sheet, row, cell);
  if (!value || *value < 0) return std::nullopt;
  return *value > least ? kPresent : kAbsent;
}

char call_at(const Sheet& sheet, const Sheet::Row& row, std::size_t column, double least) {
  if (const std::optional<char> call = call_in(sheet, row, column, least)) return *call;
  throw InputError({sheet.file, row.line},
                   fmt::format("{} under {} is no call; write 1 or 0, a frequency, or NA",
                               excerpt(row.cells[column]), excerpt(sheet.columns[column])));
}

bool says_normal(const std::string& text) {
  const std::string plain = plain_form(text);
  return std::ranges::any_of(split(plain, " -."), [](std::string_view word) {
    return word == "normal" || word == "germline";
  });
}

bool is_named_normal(const std::string& sample) {
  return says_normal(sample) || plain_form(sample) == "control" || plain_form(sample) == "blood";
}

bool may_be_normal_role(const std::string& role) {
  return is_named_normal(role) || plain_form(role) == "n";
}

bool is_population_frequency(const Sheet& sheet, std::size_t column) {
  if (!is_headed(sheet.columns[column], kBareFrequencyHeadings))
    return names_a_population(sheet.columns[column]);
  return std::ranges::any_of(sheet.columns, [](const std::string& heading) {
    return is_headed(heading, kAnnotatedHeadings) || names_a_population(heading);
  });
}

bool counts_reads(const std::string& heading) {
  const std::string words = ' ' + heading_words(heading);
  const auto ends_heading = [&](std::string_view end) {
    return words.ends_with(fmt::format(" {}", end));
  };
  return std::ranges::any_of(kVariantReadHeadings, ends_heading) ||
         std::ranges::any_of(kReferenceReadHeadings, ends_heading);
}

PresenceRule::PresenceRule(const Sheet& sheet, const MutationColumns& columns,
                           std::span<const std::size_t> keys)
    : sheet_(&sheet),
      least_value_(columns.least_value.value_or(0)),
      least_reads_(columns.least_reads > 0 ? columns.least_reads : kUsualLeastReads) {
  find_value(columns, keys);
  find_reads(columns);
  if (!value_ && least_value_ > 0)
    throw InputError({sheet.file}, "--min-value needs a column of values; name it with --value");
  if (!has_reads() && columns.least_reads > 0)
    throw InputError({sheet.file},
                     "--min-reads needs a column of the variant's reads; name it with --reads");
  // A MAF has a row because a caller found the mutation, unless it also lists what was not found.
  const auto shows_nothing = [&](const Sheet::Row& row) {
    return number_at(row, reads_) == 0.0 ||
           (value_ && !row.cells[*value_].empty() && call_in(sheet, row, *value_, 0) == kAbsent);
  };
  lists_only_calls_ = !takes_every_row() && columns.value.empty() && least_value_ == 0 &&
                      find_column(sheet.columns, "tumor sample barcode") &&
                      std::ranges::none_of(sheet.rows, shows_nothing);
}

void PresenceRule::find_value(const MutationColumns& columns, std::span<const std::size_t> keys) {
  if (!columns.value.empty()) {
    value_ = WantedColumn{"--value", columns.value}.require(*sheet_);
    return;
  }
  value_ = filled_column(*sheet_, kReadyCallHeadings);
  if (!value_) value_ = filled_column(*sheet_, kFrequencyHeadings);
  if (const auto bare = value_ ? std::nullopt : filled_column(*sheet_, kBareFrequencyHeadings)) {
    const bool is_of_population = is_population_frequency(*sheet_, *bare) ||
                                  behaves_as_population_frequency(*sheet_, *bare, keys);
    (is_of_population ? population_ : value_) = bare;
  }
  if (!value_) value_ = filled_column(*sheet_, kCellFractionHeadings);
}

void PresenceRule::find_reads(const MutationColumns& columns) {
  const Sheet& sheet = *sheet_;
  reads_ = columns.reads.empty() ? filled_column(sheet, kVariantReadHeadings)
                                 : WantedColumn{"--reads", columns.reads}.require(sheet);
  depth_ = filled_column(sheet, kDepthHeadings);
  if (!value_ && least_value_ > 0) value_ = reads_;
  if (!value_) return;
  const std::string& heading = sheet.columns[*value_];
  if (columns.reads.empty() && counts_reads(heading)) reads_ = value_;
  const bool is_frequency =
      is_headed(heading, kFrequencyHeadings) || is_headed(heading, kBareFrequencyHeadings);
  // A ready call, or the user's own threshold on the reads, is not second-guessed.
  const bool is_final = value_ == reads_
                            ? columns.least_value.has_value()
                            : !is_frequency && !is_headed(heading, kCellFractionHeadings);
  if (is_final && columns.reads.empty() && columns.least_reads == 0) {
    reads_.reset();
    return;
  }
  if (value_ == reads_ && least_value_ == 0) value_.reset();
  estimates_reads_ = !reads_ && depth_ && is_frequency;
  frequency_in_percent_ =
      estimates_reads_ && std::ranges::any_of(sheet.rows, [&](const Sheet::Row& row) {
        return number_at(row, value_) > 1.0;
      });
}

/// Nothing for a cell that is no count or share, such as the -1 that cBioPortal has for unknown.
std::optional<double> PresenceRule::number_at(const Sheet::Row& row,
                                              std::optional<std::size_t> column) const {
  if (!column) return std::nullopt;
  const std::optional<double> number = share_in(*sheet_, row, row.cells[*column]);
  return number >= 0.0 ? number : std::nullopt;
}

std::optional<double> PresenceRule::variant_reads(const Sheet::Row& row) const {
  if (reads_) {
    const std::string& cell = row.cells[*reads_];
    const std::optional<double> reads = number_at(row, reads_);
    if (reads || is_unknown_cell(cell) || cell == "-1" || cell == "-") return reads;
    throw InputError({sheet_->file, row.line},
                     fmt::format("{} under {} is no number of reads; write one, or NA",
                                 excerpt(cell), excerpt(sheet_->columns[*reads_])));
  }
  if (!estimates_reads_) return std::nullopt;
  const std::optional<double> frequency = number_at(row, value_);
  const std::optional<double> depth = number_at(row, depth_);
  if (!frequency || !depth) return std::nullopt;
  return std::round(*frequency * *depth / (frequency_in_percent_ ? 100 : 1));
}

char PresenceRule::call_by_evidence(const Sheet::Row& row) const {
  const std::optional<double> reads = variant_reads(row);
  if (reads && *reads < static_cast<double>(least_reads_)) return kAbsent;
  if (value_ && !is_unknown_cell(row.cells[*value_]))
    return call_at(*sheet_, row, *value_, least_value_);
  return reads && least_value_ == 0 ? kPresent : kUnknownCall;
}

char PresenceRule::call(const Sheet::Row& row) const {
  if (takes_every_row()) return kPresent;
  const char found = call_by_evidence(row);
  return found == kUnknownCall && lists_only_calls_ ? kPresent : found;
}

std::string PresenceRule::description() const {
  const auto heading = [&](std::optional<std::size_t> column) {
    return column ? apart_from_options(sheet_->columns[*column]) : "";
  };
  std::vector<std::string> tests;
  if (has_reads()) {
    tests.push_back(fmt::format(
        "{} is {} or more (--min-reads)",
        reads_ ? heading(reads_) : heading(value_) + " times " + heading(depth_), least_reads_));
  }
  if (value_) tests.push_back(fmt::format("{} is above {}", heading(value_), least_value_));
  std::string text = tests.empty() ? "with no --value or --reads, every row counts as present"
                                   : "it is present if " + tests.front();
  if (tests.size() == 2) text += " and " + tests.back();
  const auto is_bare = [&](const Sheet::Row& row) { return call_by_evidence(row) == kUnknownCall; };
  if (lists_only_calls_ && std::ranges::any_of(sheet_->rows, is_bare))
    text += ", or if it is listed with no numbers";
  if (population_)
    text += fmt::format("; {} is taken for a population's frequency, and not used",
                        heading(population_));
  return text;
}

}  // namespace treeatlas
