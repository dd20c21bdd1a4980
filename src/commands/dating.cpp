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

}  // namespace treeatlas::commands
