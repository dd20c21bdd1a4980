#pragma once

// Patients have different samples, so their trees cannot be compared as they are. Taking one sample
// of each role gives a small tree on leaves that all patients have (Zairis, Khiabanian, Blumberg &
// Rabadan 2016). All the ways to do so are a patient's cloud, and its mean stands for the patient,
// so that one who was sampled more does not count for more.

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "stats/signed_rank.hpp"
#include "treeatlas/analysis/build.hpp"
#include "treeatlas/present/figures.hpp"

namespace treeatlas {

/// One patient's samples of one role.
struct RoleSamples {
  std::size_t count = 0;
  /// The mean length of the edge to the role in the patient's cloud.
  double own = 0;
  /// The mean distance between two of them; NA if there is one.
  double within = kNA;
  /// In the tree of all the patient's samples, rooted on the normal. Nothing if there is one.
  std::optional<bool> are_clade;
};

struct PatientRoles {
  std::size_t subtrees = 0;
  /// The mean length of the edge to the normal; NA without one.
  double shared = kNA;
  std::vector<RoleSamples> roles;
};

struct RoleCohort {
  /// But for the normal.
  std::vector<std::string> roles;
  bool has_normal = true;
  /// For each patient who has every role, the mean of the cloud, and what else was found.
  TreeSet means;
  std::vector<PatientRoles> patients;
  /// The subtrees of each of those in turn, and the samples on the roles of each.
  TreeSet clouds;
  std::vector<std::string> samples;
  /// The other patients, and the roles that each lacks.
  std::vector<std::pair<std::string, std::string>> left_out;
  /// The samples' roles that were not asked for, among which a misspelt one would be.
  std::vector<std::string> other_roles;
  /// Whether some cloud is a sample.
  bool is_sampled = false;

  /// With two roles and a normal, the edges are exact counts of mutations.
  bool has_counts() const { return has_normal && roles.size() == 2; }
};

/// A patient with more ways to choose has a random sample of so many.
inline constexpr std::size_t kMostSubtreesOfPatient = 1000;

/// `whole` has a tree for each piece of evidence, and `roles` are the items of --roles. Throws
/// `InputError` for a role that no sample has, and if no patient has them all.
RoleCohort compare_roles(std::span<const Evidence> evidence, const Built& whole,
                         std::span<const std::string> roles, const Context& context);

/// For each role that some sample has, the number of patients with it, the commonest first.
std::vector<std::pair<std::string, std::size_t>> role_census(std::span<const Evidence> evidence);

/// Lines on the trees of patients, for a run without --roles.
std::vector<std::string> on_patients(std::span<const Evidence> evidence, bool are_rooted);

std::vector<std::string> verdict(const RoleCohort& cohort);
/// "patients" and "clouds".
std::vector<NamedTable> tables(const RoleCohort& cohort);
std::string to_json(const RoleCohort& cohort, const Provenance& provenance);
/// The first is "edges".
std::vector<Figure> figures(const RoleCohort& cohort);

/// The first role less the second, in each patient for whom both have this value.
SignedRanks contrast_of_roles(const RoleCohort& cohort, double RoleSamples::* value);

}  // namespace treeatlas
