#pragma once

#include <string>
#include <string_view>

#include "io/output_file.hpp"
#include "treeatlas/base/table.hpp"

namespace treeatlas {

/// Text as one TSV cell: quoted if it holds a tab, a line end or a double quote, and with a
/// single quote in front if a spreadsheet would run it as a formula.
std::string tsv_cell(std::string_view text);

void write_tsv(const Table& table, const TextSink& out);
std::string to_tsv(const Table& table);

}  // namespace treeatlas
