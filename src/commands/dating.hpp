#pragma once

// The options that give leaves their dates, and so put a tree's heights on a scale of real time.

#include <string_view>
#include <vector>

#include "present/option.hpp"
#include "treeatlas/analysis/summarize.hpp"

namespace treeatlas::commands {

/// --dates and those that say how to read them. `use` starts the help: "Order" by the dates.
std::vector<Option> date_options(DateSource& dates, std::string_view use);

/// Those, with --last-date and --tip-age.
std::vector<Option> dating_options(Dating& dating);

}  // namespace treeatlas::commands
