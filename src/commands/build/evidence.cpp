#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "genealogy/characters.hpp"
#include "io/sequences_or_matrix.hpp"
#include "treeatlas/analysis/build.hpp"
#include "treeatlas/base/text.hpp"
#include "treeatlas/io/read_trees.hpp"

namespace treeatlas {

Evidence evidence_of(const Alignment& alignment, Substitution model, const Context& context) {
  const auto characters = std::make_shared<const Characters>(alignment.sequences);
  const std::vector<Index> rows = all_indices(characters->size());
  return {.matrix = {alignment.file, alignment.names, alignment.lines,
                     characters->distances(rows, model, context)},
          .unit = "site",
          .units = characters->sites(),
          .resampled = [=](std::span<const Index> sites, const Context& caller) {
            return characters->at_sites(sites).distances(rows, model, caller);
          }};
}

void check_evidence(const Evidence& evidence) {
  // Sums of larger ones could overflow.
  constexpr double kLargest = 1e100;
  const NamedMatrix& matrix = evidence.matrix;
  if (matrix.names.size() < 2) {
    throw InputError(
        matrix.origin(0),
        fmt::format("{} is alone, and a tree needs two leaves or more", excerpt(matrix.names[0])));
  }
  Taxa taxa;
  for (std::size_t row = 0; row < matrix.names.size(); ++row) {
    const std::string& name = matrix.names[row];
    if (name.empty()) throw InputError(matrix.origin(row), "this row has no name; give it one");
    if (name.size() > kMostLabelBytes) {
      throw InputError(matrix.origin(row),
                       fmt::format("the name {} is over the limit of {} bytes; shorten it",
                                   excerpt(name), kMostLabelBytes));
    }
    if (const TaxonId earlier = taxa.intern(name); earlier < row) {
      throw InputError(matrix.origin(row),
                       fmt::format("the name {} is on line {} too; give each leaf its own",
                                   excerpt(name), matrix.origin(earlier).line));
    }
    const std::span<const double> before = matrix.distances.row(row).first(row);
    const auto bad =
        std::ranges::find_if(before, [](double distance) { return !(distance <= kLargest); });
    if (bad == before.end()) continue;
    const std::string why =
        std::isinf(*bad)
            ? "differ too much for Jukes-Cantor; check the alignment, or use --distance p"
        : *bad > kLargest ? "are over 1e100 apart; use a larger unit"
        : evidence.unit.empty()
            ? "are at NA; fill that in, or leave one out"
            : fmt::format("have no {} that is known in both; leave one out", evidence.unit);
    throw InputError(
        matrix.origin(row),
        fmt::format("{} and {} {}", excerpt(name),
                    excerpt(matrix.names[static_cast<std::size_t>(bad - before.begin())]), why));
  }
}

std::vector<Evidence> load_evidence(const BuildInput& input, const Context& context) {
  const auto& [language, meaning, form, keep_case] = input.words;
  const MutationColumns& columns = input.mutations;
  const bool has_words =
      input.kind == BuildInput::Kind::kWords || !(language + meaning + form).empty() || keep_case;
  const bool has_mutations =
      input.kind == BuildInput::Kind::kMutations || !columns.mutation.empty() ||
      !(columns.patient + columns.sample + columns.value + columns.reads + columns.role +
        columns.normal)
           .empty() ||
      !columns.sheets.empty() || !columns.roles.empty() || !columns.with_normal ||
      columns.least_value > 0.0 || columns.least_reads > 0;
  if (has_words && has_mutations)
    throw InputError("give the options of a word list or of mutations, and not both");
  std::vector<Evidence> all;
  if (has_mutations) {
    all = read_mutations(input.path, columns, context);
  } else if (has_words) {
    all.push_back(read_word_list(input.path, input.words, context));
  } else if (auto read = read_sequences_or_matrix(input.path, context, input.values);
             read.index() == 0) {
    all.push_back(evidence_of(std::get<Alignment>(read),
                              input.model.value_or(Substitution::kJukesCantor), context));
  } else {
    all.push_back({.matrix = std::move(std::get<NamedMatrix>(read))});
  }
  if (input.model && all.front().unit != "site") throw InputError("--distance is for an alignment");
  if (input.values != MatrixValues::kUnstated && !all.front().unit.empty())
    throw InputError(
        "--values is for a matrix; a column of a table of mutations is named by --value");
  for (const Evidence& evidence : all) check_evidence(evidence);
  return all;
}

}  // namespace treeatlas
