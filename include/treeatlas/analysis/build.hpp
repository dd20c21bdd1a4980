#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "treeatlas/genealogy/reconstruction.hpp"
#include "treeatlas/io/alignment.hpp"
#include "treeatlas/io/read_matrix.hpp"
#include "treeatlas/present/json.hpp"

namespace treeatlas {

/// What one tree is built from.
struct Evidence {
  /// The patient, or empty.
  std::string name;
  /// Of all the units; some may be NA or infinite.
  NamedMatrix matrix;
  /// "site", "mutation" or "meaning"; empty for a ready matrix, which cannot be resampled.
  std::string unit;
  std::size_t units = 0;
  /// The distances over these units, which may repeat. Thread-safe.
  std::function<Matrix(std::span<const Index> units, const Context&)> resampled;

  /// The rest are of mutations: the row of the normal sample, if there is one, and each row's role,
  /// which may be empty.
  Index normal = kNone;
  std::vector<std::string> roles;
  /// What sheets say of the patient as a whole, under the same headings for every patient.
  std::vector<std::pair<std::string, std::string>> facts;
  /// Only if some calls are unknown: the distances among these rows, over the mutations that are
  /// known in all of them.
  std::function<Matrix(std::span<const Index> rows)> known_in_all;
};

Evidence evidence_of(const Alignment& alignment, Substitution model,
                     const Context& context = default_context());

/// An empty name asks for the column's usual headings.
struct WordColumns {
  std::string language;
  std::string meaning;
  std::string form;
  /// Capitals are other letters.
  bool keep_case = false;
};

struct MutationColumns {
  std::string patient;
  std::string sample;
  /// Those that together name a mutation.
  std::vector<std::string> mutation;
  /// If there is one, a mutation is present where it is above `least_value`, or else 0.
  std::string value;
  std::optional<double> least_value;
  /// The reads with the variant, and the fewest that show presence; 0 asks for the usual 3.
  std::string reads;
  std::size_t least_reads = 0;
  /// Add a leaf "normal" with no mutation, unless a sample has such a name.
  bool with_normal = true;
  /// The name or the role of the normal samples, if it is not a usual one.
  std::string normal;
  /// Tables with a row for each sample or each patient, which may hold the `patient` and the
  /// `role`.
  std::vector<std::string> sheets;
  std::string role;
  /// The roles that will be asked for. They show which column has them, if that is not named.
  std::vector<std::string> roles;
};

Evidence read_word_list(const std::string& path, const WordColumns& columns,
                        const Context& context = default_context());
/// One for each patient.
std::vector<Evidence> read_mutations(const std::string& path, const MutationColumns& columns,
                                     const Context& context = default_context());

struct BuildInput {
  enum class Kind : std::uint8_t { kSequencesOrMatrix, kWords, kMutations };

  std::string path;
  /// Naming any column of words or mutations chooses those too.
  Kind kind = Kind::kSequencesOrMatrix;
  /// For an alignment; Jukes-Cantor if not given.
  std::optional<Substitution> model;
  /// For a matrix.
  MatrixValues values = MatrixValues::kUnstated;
  WordColumns words;
  MutationColumns mutations;
};

/// Throws `InputError` for a repeated name, and for a distance that is NA or infinite.
std::vector<Evidence> load_evidence(const BuildInput& input,
                                    const Context& context = default_context());
void check_evidence(const Evidence& evidence);

struct BuildOptions {
  enum class Method : std::uint8_t { kNeighbourJoining, kUpgma };

  Method method = Method::kNeighbourJoining;
  std::size_t replicates = 0;
  std::uint64_t seed = kDefaultSeed;
};

struct Built {
  BuildOptions options;
  /// One for each piece of evidence, labelled with its support if there are replicates.
  /// Neighbour joining's is rooted at the normal sample, if there is one. No internal edge has
  /// length 0, and the order of the evidence's rows changes nothing.
  TreeSet trees;
  TreeSet replicates;
  std::vector<AttesonCondition> conditions;
  std::vector<std::string> caveats;
};

Built build_trees(const std::vector<Evidence>& evidence, const BuildOptions& options,
                  const Context& context = default_context());

std::vector<std::string> verdict(const Built& result);
/// For trees of patients: a row for each, with its facts and its Newick. Otherwise none.
std::optional<Table> patient_table(const TreeSet& trees);
std::string to_json(const Built& result, const Provenance& provenance);

}  // namespace treeatlas
