// What people type in a cell, a name or an option: dates, numbers, burn-ins, positions, supports,
// thresholds, ranked trees and annotations. A text is a list of them, one to a line.

#include "commands/subtrees/parts.hpp"
#include "fuzz.hpp"
#include "io/dates.hpp"
#include "treeatlas/analysis/input.hpp"
#include "treeatlas/analysis/ranked.hpp"
#include "treeatlas/analysis/summarize.hpp"
#include "treeatlas/base/text.hpp"
#include "treeatlas/ranked/genealogy.hpp"
#include "treeatlas/tree/tree.hpp"

namespace treeatlas::fuzz {
namespace {

void read_dates(std::span<const WrittenDate> written) {
  const auto dates = unless_refused([&] { return parse_dates(written); });
  for (const Date& date : dates.value_or(std::vector<Date>())) {
    require(date.earliest <= date.latest && date.latest < date.earliest + 1, "within a year");
    date.season(1 + written.size() % 12);
  }
}

void read_options(std::string_view text) {
  constexpr std::size_t kTrees = 20;
  if (const auto burnin = unless_refused([&] { return Burnin::parse(text); }))
    require(burnin->amount >= 0, "a burn-in is not negative");
  if (const auto support = unless_refused([&] { return SupportThreshold::parse(text); }))
    require(support->share >= 0 && support->share <= 1, "a support is a share");
  if (const auto positions = unless_refused([&] { return parse_positions(text, kTrees); })) {
    for (const Index position : *positions) require(position < kTrees, "a position is a tree's");
  }
  if (const auto code = unless_refused([&] { return ranked::parse_code(text); }))
    require(ranked::parse_code(ranked::to_text(*code)) == *code, "a code comes back");
  if (const auto share = unless_refused([&] { return parse_threshold(text); }))
    require(*share >= 0 && *share <= 1, "a threshold is a share");
  const std::vector<std::string> texts{std::string(text)};
  if (const auto trees = unless_refused([&] { return decode_ranked(texts); }))
    require((*trees)[0].nodes().size() + 1 == 2 * (*trees)[0].leaf_count(), "a shape is binary");
  const std::vector<std::string> names{"A/Perth/16|2009-04-07"};
  unless_refused(
      [&] { return date_names(names, std::vector<Location>(1), {.field = texts[0]}, {}); });
}

void read_value(std::string_view text) {
  if (const auto number = parse_decimal(text)) {
    std::string written;
    append_number(written, *number);
    require(parse_number(written) == number, "a number comes back");
  }
  std::vector<Annotation> annotations;
  read_annotations(text, annotations);
  support_in_label(text);
  parse_season(text);
  if (const auto date = unless_refused([&] {
        return dates_in_names(std::vector{std::string(text)}, std::vector<Location>(1)).front();
      }))
    read_dates(std::vector<WrittenDate>{{*date}});
  read_options(text);
}

}  // namespace
}  // namespace treeatlas::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace treeatlas::fuzz;
  const std::string text = text_of(data, size);
  std::vector<treeatlas::WrittenDate> dates;
  for (const std::string_view line : treeatlas::split(text, "\n")) {
    read_value(line);
    dates.push_back({std::string(line)});
  }
  read_dates(dates);
  return 0;
}
