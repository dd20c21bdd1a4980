#include "commands/dating.hpp"

namespace treeatlas::commands {

std::vector<Option> date_options(DateSource& dates, std::string_view use) {
  return {
      input_file(
          "--dates", Option::Reads::kTable, dates.table,
          std::string(use) + " by the dates in this table, or with 'names' by those in the names")
          .with(&Option::keyword, "names"),
      text("--date-column", "NAME", dates.column, "Its column of dates").by_default("date or year"),
      text("--date-field", "SEP:N", dates.field,
           "The part of each name that is its date: |:2 is the second between bars, and /:-1 the "
           "last between slashes")
          .by_default("found in each name"),
      one_of("--date-order", dates.order, {"dmy", "mdy"}, "How to read 03/04/2009")};
}

std::vector<Option> dating_options(Dating& dating) {
  std::vector<Option> options = date_options(dating.dates, "Date the nodes");
  for (Option& option : options) {
    if (option.names == "--date-column")
      option = option.only_for({"--dates FILE", [&dating] { return !dating.dates.table.empty(); }});
  }
  options.push_back(
      text("--last-date", "DATE", dating.last_date,
           "The date of the youngest tip, such as 2009-04-26 or 2009.32, if lengths are years")
          .with(&Option::type, Option::Type::kNumberOrText));
  options.push_back(
      text("--tip-age", "TAXON=AGE", dating.tip_age,
           "A tip of fixed age from which all ages follow, for trees with no living tip"));
  return options;
}

}  // namespace treeatlas::commands
